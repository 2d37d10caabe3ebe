package benchmark

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A timing is one side's run. Loading the model and probing it are left out.
type timing struct {
	seconds              float64
	requests             int
	prompt, cached, made int // tokens
	values               [][]float64
}

func (t *timing) add(other timing) {
	*t = timing{t.seconds + other.seconds, t.requests + other.requests, t.prompt + other.prompt, t.cached + other.cached, t.made + other.made, append(t.values, other.values...)}
}

func (t timing) computed() float64 { return float64(t.prompt - t.cached + t.made) }

func (t timing) log(b *testing.B, name string) {
	b.Logf("%s: %.1f s, %d requests, %d prompt tokens of which %d cached, %d completion tokens", name, t.seconds, t.requests, t.prompt, t.cached, t.made)
}

// ours is the product as it comes: the local server, and an empty cache.
func (j job) ours(b *testing.B, budget int) timing {
	server := must(local.Start(b.Context(), &local.Options{Model: j.model, Engine: "llama.cpp"}))
	defer server.Close()
	return j.attribute(b, salamander.Lab{URL: server.URL, APIKey: server.APIKey}, budget)
}

func (j job) attribute(b *testing.B, lab salamander.Lab, budget int) timing {
	lab.Model, lab.Home = j.model, b.TempDir()
	must(lab.Doctor(b.Context()))
	start := time.Now()
	lab.Absent = "delete"
	a := must(lab.Attribute(b.Context(), j.demo, j.problems, &salamander.AttributeOptions{Reward: j.reward, Budget: budget}))
	t := timing{time.Since(start).Seconds(), a.Usage.Requests, a.Usage.PromptTokens, a.Usage.CachedPromptTokens, a.Usage.CompletionTokens, nil}
	for _, p := range a.Problems {
		t.values = append(t.values, p.Values)
	}
	return t
}

// A plainServer has llama-server's default settings.
type plainServer struct {
	client  *endpoint.Client
	profile endpoint.Profile
}

func newPlainServer(b *testing.B, name string) plainServer {
	url, _ := testenv.Serve(b, name)
	client := must(endpoint.New(endpoint.Config{URL: url, Retries: 2}))
	return plainServer{client, must(client.Probe(b.Context(), must(client.Discover(b.Context(), "")), endpoint.Chat, model.Request{}))}
}

// plain sends Algorithm 1's requests for one problem in the paper's order, with so many in flight.
func (j job) plain(b *testing.B, s plainServer, k, m, inFlight int) (t timing) {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(inFlight)
	p, n, rewards, start := j.problems.Rows[k], len(j.demo.Expressions), map[shapley.Coalition]float64{}, time.Now()
	draws := func() *rand.Rand { return rand.New(rand.NewPCG(uint64(k), 0)) }
	algorithm1(n, m, draws(), func(c shapley.Coalition) float64 {
		group.Go(func() error {
			reply, err := s.client.Send(b.Context(), s.profile, j.request(c, p))
			mu.Lock()
			defer mu.Unlock()
			rewards[c] = j.rewardOf(reply, p)
			t.add(timing{requests: 1, prompt: reply.Usage.Prompt, cached: reply.Usage.CachedPrompt, made: reply.Usage.Completion})
			return err
		})
		return 0
	})
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	t.seconds, t.values = time.Since(start).Seconds(), [][]float64{algorithm1(n, m, draws(), func(c shapley.Coalition) float64 { return rewards[c] })}
	return t
}

// compare runs ours halfway through the plain run, so that a drift in the machine's speed falls on both.
// The concurrent Algorithm 1 repeats every stride-th problem. Its values show the server's own noise.
func (j job) compare(b *testing.B, m, budget, stride int) (plain, ours timing) {
	var concurrent, itsPlain timing
	one, many := newPlainServer(b, j.model), newPlainServer(b, j.model)
	for k := range j.problems.Rows {
		if k == len(j.problems.Rows)/2 {
			ours = j.ours(b, budget)
		}
		t := j.plain(b, one, k, m, 1)
		if plain.add(t); k%stride == 0 {
			itsPlain.add(t)
			concurrent.add(j.plain(b, many, k, m, many.profile.Slots))
		}
	}
	plain.log(b, "plain")
	concurrent.log(b, "concurrent")
	ours.log(b, "ours")
	b.ReportMetric(plain.seconds/ours.seconds, "plain/ours-time")
	b.ReportMetric(itsPlain.seconds/concurrent.seconds, "plain/concurrent-time")
	b.ReportMetric(float64(plain.prompt+plain.made)/float64(ours.prompt+ours.made), "plain/ours-billed-tokens")
	b.ReportMetric(plain.computed()/ours.computed(), "plain/ours-computed-tokens")
	b.ReportMetric(distance(concurrent.values, itsPlain.values), "concurrent-plain-rms")
	return plain, ours
}

func distance(x, y [][]float64) (rms float64) {
	for k := range x {
		rms += squaredError(x[k], y[k]) / float64(len(x))
	}
	return math.Sqrt(rms)
}

// equalError returns Algorithm 1's squared error in the mean values, and the least budget at which paired has no more.
func (g games) equalError() (target float64, budget int) {
	target = g.replay(salama(g.n), 200, 1).ofMean
	return target, g.budgetFor(200, func(s score) bool { return s.ofMean <= target })
}

func BenchmarkServerSampled(b *testing.B) {
	j, g := recordedJob(b), recordedGames(b)
	target, budget := g.equalError()
	var plain, ours timing
	b.Run("algorithm1", func(b *testing.B) {
		plain, ours = j.compare(b, 1, budget, 4)
		b.ReportMetric(float64(budget), "budget")
		b.Logf("error in the mean values: %.5f expected; plain %.5f and ours %.5f in this run", math.Sqrt(target),
			math.Sqrt(squaredError(mean(plain.values), mean(g.exact))), math.Sqrt(squaredError(mean(ours.values), mean(g.exact))))
	})
	b.Run("captum", func(b *testing.B) {
		if ours.requests == 0 {
			ours = j.ours(b, budget)
		}
		captum(b, j, g, target, ours)
	})
}

// The problems are the first six of seed 0's shuffle.
func exactJob(b *testing.B) job {
	return newJob(b, localModel, "confidence", "starter:demos:16", "starter:level2", "313", "347", "364", "421", "474", "493")
}

func BenchmarkServerExact(b *testing.B) {
	j := exactJob(b)
	var plain, ours timing
	b.Run("algorithm1", func(b *testing.B) {
		plain, ours = j.compare(b, math.MaxInt, 16, 2)
		b.ReportMetric(distance(ours.values, plain.values), "ours-plain-rms")
	})
	// Drafts come from earlier replies. They lose their log-probabilities, so right answers are scored again.
	b.Run("speculation", func(b *testing.B) {
		if ours.requests == 0 {
			ours = j.ours(b, 16)
		}
		url, _ := testenv.Serve(b, j.model, "--parallel", "4", "--ctx-size", "16384",
			"--spec-type", "ngram-mod", "--spec-ngram-mod-n-match", "12", "--spec-ngram-mod-n-min", "4", "--spec-ngram-mod-n-max", "16")
		with := j.attribute(b, salamander.Lab{URL: url}, 16)
		with.log(b, "with speculation")
		b.ReportMetric(with.seconds/ours.seconds, "with/without-time")
	})
}
