package refine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A mock is a model whose accuracy is a function of the numbered shots and rules in its prompt.
// Its noise is that of a small real model: at an accuracy of 35%, one problem's verdict has a variance of 0.14
// over prompts.
type mock struct {
	accuracy func(has []int) float64
	seed     uint64
}

var numbered = regexp.MustCompile(`#(\d+)`)

func partsIn(text string) []int {
	return lists.Map(numbered.FindAllStringSubmatch(text, -1), func(m []string) int { return must(strconv.Atoi(m[1])) })
}

func (m mock) isRight(has []int, problem int) bool {
	key := uint64(problem)
	for _, i := range has {
		key = key*1000003 + uint64(i) + 1
	}
	own := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, m.seed, key, len(has)))))
	if own.Float64() < 0.63 {
		own = rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, m.seed, problem))))
	}
	return own.Float64() < m.accuracy(has)
}

var asked = regexp.MustCompile(`less (\d+)\?`)

func (m mock) model() *run.Model {
	return runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
		problem := must(strconv.Atoi(asked.FindStringSubmatch(r.Prompt[strings.LastIndex(r.Prompt, "What is"):])[1]))
		reply := runtest.Answer(map[bool]string{true: "7", false: "8"}[m.isRight(partsIn(r.Prompt), problem)], 1)
		reply.Usage = model.Usage{Prompt: len(r.Prompt) / 4, Completion: replyTokens}
		return reply, nil
	})
}

const replyTokens = 100

// again returns a new run on the same cache.
func again(m *run.Model, caps replies.Spend) *run.Model {
	r := run.New()
	r.Ledger.Caps, r.Ledger.Price = caps, result.Price{Prompt: 1, Completion: 1}
	cache := runtest.NewCache(m.Cache.Source.Send)
	cache.Store = m.Cache.Store
	return r.Add(&run.Model{Prompter: m.Prompter, Cache: cache, Limit: m.Limit})
}

// shot has about 150 tokens, give or take a third.
func shot(i int) dataset.Problem {
	return dataset.Problem{
		Question: fmt.Sprintf("Shot #%d?", i), Answer: "1", Solution: strings.Repeat("So it goes. ", 35+i*7%31) + "The answer is 1.",
	}
}

func shots(n int) (text string) {
	for i := range n {
		text += "Q: " + shot(i).Question + "\nA: " + shot(i).Solution + "\n\n"
	}
	return strings.TrimSpace(text)
}

var problems = sync.OnceValue(func() []sample.Problem { return runtest.Problems(1500).Problems })

func settings(working, heldOut int) Settings {
	all := sample.Sample{Problems: problems()}
	rest := sample.Sample{Problems: all.Problems[working:]}
	return Settings{Split: sample.Split{Working: all.First(working), HeldOut: rest.First(heldOut)}}
}

func refinement(text, players string, change ...func(*Refinement)) *Refinement {
	d := must(prompt.Parse(text, players))
	r := &Refinement{Settings: settings(500, 1000), Goal: result.Either, MaxLoss: 0.05}
	r.Earlier = &attribute.Study{
		Given: result.DemoOf(prompt.Named{Demo: d}), Rules: attribute.Rules{Demo: d, Reward: reward.Correct, Margin: 0.1},
		Sample: sample.Sample{Problems: problems()},
	}
	r.Earlier.Widen("")
	for _, f := range change {
		f(r)
	}
	return must(r, r.FindParts(nil, "", notice.Ignore))
}

func choice(rows, k int, seed int64) *Choice {
	c := &Choice{Settings: settings(500, 300), Shots: k}
	c.Seed, c.Pool = seed, sample.NewPool(sample.Data{Rows: lists.Map(lists.Indices(rows), shot)})
	c.Candidates = must(c.Pool.Draw(rows, seed, sample.Data{}))
	return must(c, c.FindParts())
}

// additive gives each of n shots an effect with a standard deviation of 2 points.
func additive(n int, seed uint64) (_ mock, effects []float64) {
	random := rand.New(rand.NewPCG(seed, 1))
	effects = lists.Map(lists.Indices(n), func(int) float64 { return 0.02 * random.NormFloat64() })
	floats.AddConst(-stat.Mean(effects, nil), effects)
	return mock{seed: seed, accuracy: func(has []int) float64 {
		return 0.35 + floats.Sum(lists.Map(has, func(i int) float64 { return effects[i] }))
	}}, effects
}

// byCount has the given accuracies for no part, one, two, … and the last of them for any more.
func byCount(seed uint64, accuracies ...float64) mock {
	return mock{seed: seed, accuracy: func(has []int) float64 { return accuracies[min(len(has), len(accuracies)-1)] }}
}
