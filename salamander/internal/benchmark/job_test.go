package benchmark

import (
	"context"
	"encoding/binary"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/catalogue"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

const (
	smallModel = "HuggingFaceTB/SmolLM2-135M-Instruct"
	localModel = "HuggingFaceTB/SmolLM2-360M-Instruct"
)

// A job is an attribution that every side of a comparison makes.
type job struct {
	model, reward string
	demo          *salamander.Demo
	parsed        *prompt.Demo
	problems      salamander.Problems
}

func newJob(tb testing.TB, modelName, rewardName, demo, data string, ids ...string) job {
	var lab salamander.Lab
	j := job{model: modelName, reward: rewardName}
	j.demo = must(lab.LoadDemo(tb.Context(), demo, nil))
	j.parsed = must(prompt.Parse(j.demo.Text, ""))
	j.problems = must(lab.LoadProblems(tb.Context(), data))
	j.problems.Rows = lists.Filter(j.problems.Rows, func(p salamander.Problem) bool { return slices.Contains(ids, p.ID) })
	return j
}

// The problems are the first eight of seed 0's shuffle.
func recordedJob(tb testing.TB) job {
	return newJob(tb, smallModel, reward.Likelihood.Name, "starter:demos:36", "starter:level1",
		"3", "23", "109", "114", "127", "175", "179", "248")
}

// The problems are the first 20 of seed 0's shuffle.
func rightOrWrongJob(tb testing.TB) job {
	const data = "starter:level2"
	rows := must(catalogue.Catalogue{}.Problems(tb.Context(), data))
	first := must(sample.Data{Rows: rows}.Take(sample.Window{Limit: 20}, notice.Ignore))
	return newJob(tb, localModel, reward.Correct.Name, "starter:demos:27", data, sample.IDs(first.Problems)...)
}

// evaluate puts a coalition to a problem as the product does, through chat.
func (j job) evaluate(backend model.Backend, c shapley.Coalition, p salamander.Problem) (float64, error) {
	prompter := run.Prompter{Model: model.Abilities{Chat: true}, Base: model.Request{MaxTokens: model.PlainMaxTokens}}
	absent := c.Set().Xor(shapley.Everyone(len(j.parsed.Players)))
	trial := run.Trial{Demo: j.parsed, Absent: absent, Reward: reward.Named(j.reward)}
	row := dataset.Problem{ID: p.ID, Question: p.Question, Answer: p.Answer, Solution: p.Solution}
	problem := sample.Problem{Problem: row, Gold: must(answer.ParseGold(p.Answer, "", nil))}
	result, err := prompter.Evaluate(context.Background(), backend, trial, &problem)
	return result.Value, err
}

// request is the product's, but its reply is never cut short.
func (j job) request(c shapley.Coalition, p salamander.Problem) (first model.Request) {
	_, _ = j.evaluate(model.Func(func(_ context.Context, r model.Request) (model.Reply, error) {
		first = r
		return model.Reply{}, model.ErrMissing
	}), c, p)
	first.Cut = nil
	return first
}

func (j job) rewardOf(reply model.Reply, p salamander.Problem) float64 {
	replay := model.Func(func(context.Context, model.Request) (model.Reply, error) { return reply, nil })
	value, err := j.evaluate(replay, 0, p)
	if err != nil {
		return math.NaN()
	}
	return value
}

var record = flag.Bool("record", false, "run the benchmarks that take hours, and let BenchmarkRecord replace the recorded games")

// BenchmarkRecord records the likelihoods on the local server, and the verdicts on the recording server.
// It uses the usual cache, so it can be stopped and started again.
func BenchmarkRecord(b *testing.B) {
	if !*record {
		b.Skip("takes hours, and needs -record")
	}
	b.Run("likelihood", func(b *testing.B) { recordedJob(b).record(b, salamander.Lab{}, recordedPath) })
	b.Run("correct", func(b *testing.B) { rightOrWrongJob(b).record(b, cappedLab(b), rightOrWrongPath) })
}

func (j job) record(b *testing.B, lab salamander.Lab, path string) {
	lab.Model, lab.Absent, lab.Progress = j.model, "delete", printProgress(j.reward)
	a := must(lab.Attribute(b.Context(), j.demo, j.problems, &salamander.AttributeOptions{Reward: j.reward, Estimator: "exact"}))
	file := must(store.Open(b.Context(), filepath.Join(must(lab.HomeDir()), "cache.db")))
	defer file.Close()
	cache := replies.Cache{Identity: a.Endpoint.Identity, Store: replies.Disk{File: file, Decode: endpoint.Decode}}
	var rewards []float32
	for _, p := range j.problems.Rows {
		for _, c := range shapley.Exact(a.NoE).Coalitions() {
			rewards = append(rewards, float32(must(j.evaluate(cache.Stored(), c, p))))
		}
	}
	if err := os.WriteFile(path, must(binary.Append(nil, binary.LittleEndian, rewards)), 0o644); err != nil {
		b.Fatal(err)
	}
}
