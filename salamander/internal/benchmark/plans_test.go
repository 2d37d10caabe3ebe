package benchmark

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

var (
	firstMock = flag.Uint64("first-mock", 1000, "the first seed of BenchmarkPlans; the ranges were tuned on those below 1000")
	mocks     = flag.Uint64("mocks", 50, "the number of mocks for each study of BenchmarkPlans")
)

// A plannedStudy is a study of a mock, with options that were drawn at random.
type plannedStudy func(context.Context, salamander.Lab) (salamander.Result, error)

func (s plannedStudy) plan(ctx context.Context, lab salamander.Lab) (*salamander.Plan, error) {
	return lab.Plan(func(lab salamander.Lab) (salamander.Result, error) { return s(ctx, lab) })
}

func plannedAs[O any, R salamander.Result](
	study func(salamander.Lab, context.Context, *salamander.Demo, salamander.Problems, O) (R, error),
	demo *salamander.Demo, problems salamander.Problems, options O,
) plannedStudy {
	return func(ctx context.Context, lab salamander.Lab) (salamander.Result, error) {
		return study(lab, ctx, demo, problems, options)
	}
}

func drawStudy(kind string, m *billingMock, random *rand.Rand) plannedStudy {
	type lab = salamander.Lab
	const reward = "correct"
	between := func(low, high float64) int { return int(logUniform(random, low, high)) }
	switch kind {
	case "fixed":
		o := &salamander.AttributeOptions{Reward: reward, Limit: between(10, 60), Budget: between(8, 32)}
		return plannedAs(lab.Attribute, m.demo, m.problems, o)
	case "within":
		o := &salamander.DecideOptions{Reward: reward, Within: logUniform(random, 0.1, 0.3)}
		return plannedAs(lab.Decide, m.demo, m.problems, o)
	case "trace":
		o := &salamander.TraceOptions{Within: logUniform(random, 0.25, 0.4), Problem: "1"}
		if random.IntN(2) == 0 {
			o.Problem, o.Limit = "", between(3, 10)
		}
		return plannedAs(lab.Trace, nil, m.problems, o)
	}
	o := &salamander.RefineOptions{Limit: between(45, 200)}
	switch random.IntN(4) {
	case 0:
		o.Goal = result.Shorter
	case 1:
		o.Within = logUniform(random, 0.15, 0.3)
	}
	return plannedAs(lab.Refine, m.demo, m.problems, o)
}

// A coverage counts how often a range held, and keeps how wide it was.
type coverage struct {
	held   int
	widths []float64
}

// coverages are by what is forecast.
type coverages map[string]*coverage

func (all coverages) add(name string, r result.Range, actual float64) {
	if all[name] == nil {
		all[name] = new(coverage)
	}
	c := all[name]
	if r.Low <= actual*(1+1e-9) && actual <= r.High*(1+1e-9) {
		c.held++
	}
	c.widths = append(c.widths, r.High/max(actual, 1e-9))
}

func (all coverages) check(b *testing.B, seed uint64, stage string, p *salamander.Plan, actual bill) {
	all.add(stage+"-requests", p.Range.Requests, actual.requests)
	all.add(stage+"-cost", p.Range.Cost, actual.cost)
	if testing.Verbose() {
		b.Logf("%d %s: %v requests of %v (%d, after %d); $%.3g of %.3g", seed, stage, actual.requests, p.Range.Requests,
			p.Missing, p.Cached, actual.cost, p.Range.Cost)
	}
	if actual.requests > float64(p.MostRequests) || actual.completion > float64(p.MaxCompletionTokens) ||
		actual.cost > float64(p.MaxCost) {
		b.Errorf("mock %d, %s: %+v passed a bound of %+v", seed, stage, actual, p)
	}
}

// BenchmarkPlans measures how often a plan's ranges hold on mocks, and fails if a bound does not. Each study is planned
// with an empty cache, run up to a cap, planned again from the stored replies, and finished.
func BenchmarkPlans(b *testing.B) {
	for _, kind := range []string{"fixed", "within", "trace", "refine"} {
		b.Run(kind, func(b *testing.B) {
			all := coverages{}
			for seed := *firstMock; seed < *firstMock+*mocks; seed++ {
				planAndRun(b, kind, seed, all)
			}
			for name, c := range all {
				slices.Sort(c.widths)
				b.ReportMetric(percent(c.held, len(c.widths)), "%"+name)
				b.ReportMetric(c.widths[len(c.widths)/2], name+"-high/actual")
			}
		})
	}
}

func planAndRun(b *testing.B, kind string, seed uint64, all coverages) {
	random := rand.New(rand.NewPCG(seed, uint64(len(kind))))
	m := newBillingMock(seed, random)
	server := salamandertest.NewServer(salamandertest.Model{Problems: m.problems.Rows, Intercept: m.answer})
	defer server.Close()
	lab := salamander.Lab{URL: server.URL, Home: b.TempDir(), Price: m.price, MaxTime: 24 * time.Hour, Concurrency: 16}
	if random.IntN(3) == 0 {
		lab.MaxTokens = int(20 * m.length)
	}
	if kind == "trace" {
		lab.API = "completions"
	}
	if kind == "fixed" {
		m.latency = time.Duration(logUniform(random, 20, 60)) * time.Millisecond
		lab.Concurrency = []int{0, 8, 32}[random.IntN(3)]
	}
	study := drawStudy(kind, m, random)
	cold := must(study.plan(b.Context(), lab))

	// A cap on requests would change the size of a refinement.
	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	first, enough := lab, logUniform(random, 0.03, 0.5)*math.Sqrt(max(1, cold.Range.Requests.Low)*float64(cold.Missing))
	first.Progress = func(salamander.Progress) {
		if m.billed().requests >= max(10, enough) {
			stop()
		}
	}
	_, _ = study(ctx, first) // it is meant to stop early
	sofar := m.billed()
	warm := must(study.plan(b.Context(), lab))

	started := time.Now()
	if _, err := study(b.Context(), lab); err != nil {
		b.Logf("mock %d: %v", seed, err)
	}
	all.check(b, seed, "empty", cold, m.billed())
	all.check(b, seed, "stored", warm, m.billed().minus(sofar))
	if m.latency > 0 {
		all.add("stored-time", warm.Range.Seconds, time.Since(started).Seconds())
	}
}
