package refine

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

var runs = flag.Int("runs", 100, "seeded runs of each benchmark on mocks")

// BenchmarkPool reports how much of the best four shots' gain is found among 200 whose effects add, in 8,000 requests.
func BenchmarkPool(b *testing.B) {
	var found, best float64
	for seed := range *runs {
		m, effects := additive(200, uint64(seed))
		c := must(choice(200, 4, int64(seed)).Run(b.Context(), again(m.model(), replies.Spend{Requests: 8000})))
		found += m.accuracy(partsIn(c.Demo.Text)) - 0.35
		best += floats.Sum(slices.Sorted(slices.Values(effects))[196:])
	}
	b.ReportMetric(100*found/best, "%-of-best")
}

// BenchmarkNoise reports how often a six-shot prompt is shortened, and how often the advice is false:
// it claims a gain where there is none, or its prompt loses more than the 5 points allowed.
func BenchmarkNoise(b *testing.B) {
	for name, accuracies := range map[string][]float64{
		"nothing-matters": {0.35}, "one-will-do": {0.21, 0.35}, "any-cut-loses-5.1": {0.299, 0.299, 0.299, 0.299, 0.299, 0.299, 0.35},
	} {
		b.Run(name, func(b *testing.B) {
			var shortened, mistaken, requests float64
			for seed := range *runs {
				m := byCount(uint64(seed), accuracies...)
				r := must(refinement(shots(6), "", func(r *Refinement) { r.Seed = int64(seed) }).Run(b.Context(), m.model()))
				loss := 0.35 - m.accuracy(partsIn(r.Prompt))
				shortened += stats.OneIf(r.Improved)
				mistaken += stats.OneIf(r.Gain.Above() || loss > r.MaxLoss)
				requests += float64(r.Usage.Requests)
			}
			b.ReportMetric(100*shortened/float64(*runs), "%-shortened")
			b.ReportMetric(100*mistaken/float64(*runs), "%-false")
			b.ReportMetric(requests/float64(*runs), "requests")
		})
	}
}

// A contest is to find the most accurate prompt of at most half the length of eight shots, for so many tokens.
type contest struct {
	mock
	sizes  []int // of the shots, in bytes
	random *rand.Rand
	tokens float64
}

const (
	contestShots    = 8
	contestProblems = 500
	quarters        = 4
)

// families give the effects that a few of the shots have, beside small ones of all.
var families = map[string]func(has func(int) float64) float64{
	"redundant":   func(has func(int) float64) float64 { return 0.2*max(has(0), has(1)) + 0.1*max(has(2), has(3), has(4)) },
	"interacting": func(has func(int) float64) float64 { return 0.2*has(0)*has(1) + 0.1*has(2)*(1-has(3)) },
	"harmful": func(has func(int) float64) float64 {
		return 0.15 + 0.1*has(0) - 0.15*has(1) - 0.08*has(2) - 0.05*has(3)
	},
	"all-three": func(has func(int) float64) float64 {
		return 0.1 + 0.12*max(has(0), has(1)) + 0.15*has(2)*has(3) - 0.15*has(4)
	},
}

func newContest(family string, seed int, tokens float64) *contest {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	small, _ := additive(contestShots, uint64(seed))
	roles, d := random.Perm(contestShots), must(prompt.Parse(shots(contestShots), prompt.Shots))
	c := &contest{random: random, tokens: tokens, sizes: lists.Map(d.Players, func(p prompt.Span) int { return p.End - p.Start })}
	c.mock = mock{seed: uint64(seed), accuracy: func(has []int) float64 {
		return small.accuracy(has) + families[family](func(role int) float64 { return stats.OneIf(slices.Contains(has, roles[role])) })
	}}
	return c
}

func (c *contest) size(has []int) (bytes int) {
	for _, i := range has {
		bytes += c.sizes[i]
	}
	return bytes
}

func (c *contest) fits(has []int) bool { return 2*c.size(has) <= c.size(lists.Indices(contestShots)) }

// cost is that of putting each of some prompts to one problem.
func (c *contest) cost(prompts ...[]int) (tokens float64) {
	for _, has := range prompts {
		tokens += float64(c.size(has)/4 + 25 + replyTokens)
	}
	return tokens
}

// scores adds up some prompts' verdicts on the problems from one on, as many as some tokens pay for.
func (c *contest) scores(prompts [][]int, from int, tokens float64) (totals []float64, next int) {
	next = min(contestProblems, from+max(1, int(tokens/c.cost(prompts...))))
	return lists.Map(prompts, func(has []int) (total float64) {
		for k := from; k < next; k++ {
			total += stats.OneIf(c.isRight(has, k))
		}
		return total
	}), next
}

// drawn is a random prompt that fits, with up to so many shots.
func (c *contest) drawn(most int) []int {
	has := c.random.Perm(contestShots)[:most]
	for !c.fits(has) {
		has = has[1:]
	}
	return slices.Sorted(slices.Values(has))
}

func without(has []int, i int) []int { return lists.Filter(has, func(j int) bool { return j != i }) }

var baselines = map[string]func(c *contest) []int{
	// It drops the shot that is missed least, until the prompt fits.
	"leave-one-out": func(c *contest) []int {
		has, left := lists.Indices(contestShots), c.tokens
		for !c.fits(has) {
			prompts := lists.Map(has, func(i int) []int { return without(has, i) })
			share := left / (max(0, float64(len(has)-contestShots/2)-0.75) + 1) // half the shots may still be too long
			totals, n := c.scores(prompts, 0, share)
			has, left = prompts[floats.MaxIdx(totals)], left-float64(n)*c.cost(prompts...)
		}
		return has
	},
	"halving": func(c *contest) []int {
		const rounds = 5
		prompts, totals, from := lists.Map(lists.Indices(1<<rounds), func(int) []int { return c.drawn(contestShots) }), make([]float64, 1<<rounds), 0
		for range rounds {
			more, next := c.scores(prompts, from, c.tokens/rounds)
			floats.Add(totals, more)
			better := lists.Order(len(prompts), func(i, j int) int { return cmp.Compare(totals[j], totals[i]) })[:len(prompts)/2]
			prompts, totals, from = lists.Map(better, func(i int) []int { return prompts[i] }), lists.Map(better, func(i int) float64 { return totals[i] }), next
		}
		return prompts[0]
	},
	// It estimates Shapley values by regression on paired coalitions, as attribute does, and drops the lowest shots.
	"shapley": func(c *contest) []int {
		values := make([]float64, contestShots)
		e := must(estimator.New(contestShots, estimator.Options{Name: "paired", Budget: 64}))
		for k, spent := 0, 0.0; spent < c.tokens; k++ {
			design := e.Design(shapley.NewSeed(int64(c.seed), fmt.Sprint(k)))
			fits := design.Fits(lists.Map(design.Coalitions(), func(coalition shapley.Coalition) float64 {
				has := coalition.Set().AppendTo(nil)
				spent += c.cost(has)
				return stats.OneIf(c.isRight(has, k))
			}))
			floats.Add(values, fits[len(fits)-1].Values)
		}
		has := lists.Indices(contestShots)
		for _, i := range lists.Order(contestShots, func(i, j int) int { return cmp.Compare(values[i], values[j]) }) {
			if !c.fits(has) || values[i] < 0 {
				has = without(has, i)
			}
		}
		return has
	},
	// Like DSPy's random search, it tries 16 random prompts of random sizes on the same problems.
	"random": func(c *contest) []int {
		prompts := lists.Map(lists.Indices(16), func(int) []int { return c.drawn(1 + c.random.IntN(contestShots/2)) })
		totals, _ := c.scores(prompts, 0, c.tokens)
		return prompts[floats.MaxIdx(totals)]
	},
}

// searched returns the accuracy of the search's best prompt that fits, after each quarter of the contest's tokens.
// The search is refine's own, so it works on all the other lengths too.
func (c *contest) searched() (accuracies []float64) {
	r := refinement(shots(contestShots), "", func(r *Refinement) { r.Seed = int64(c.seed) })
	s := newCourse(c.model(), r.Settings, r.space)
	s.maxLoss = r.MaxLoss
	kept := func(edited set) []int {
		return lists.Filter(lists.Indices(contestShots), func(i int) bool { return !slices.Contains(edited, i) })
	}
	record := func() {
		s.update()
		fitting := lists.Filter(s.contenders(math.MinInt, math.MaxInt), func(p *candidate) bool { return c.fits(kept(p.edited)) })
		best, _ := s.bestOf(s.fit.mean, fitting)
		accuracies = append(accuracies, c.accuracy(kept(best.edited)))
	}
	spent := 0.0
	for asks := s.next(); asks != nil && len(accuracies) < quarters; asks = s.next() {
		for _, a := range asks {
			has := kept(s.candidates[slices.IndexFunc(s.candidates, func(p *candidate) bool { return p.sheet == a.sheet })].edited)
			if spent += c.cost(has); spent > c.tokens*float64(len(accuracies)+1)/4 {
				record()
			}
			a.sheet.Verdicts[a.problem.ID] = reward.Verdict{Correct: c.isRight(has, a.problem.Row)}
		}
		s.update()
	}
	for record(); len(accuracies) < quarters; {
		accuracies = append(accuracies, accuracies[len(accuracies)-1])
	}
	return accuracies[:quarters]
}

var contestTokens = flag.Float64("tokens", 1e6, "what each search may spend in BenchmarkBaselines")

// BenchmarkBaselines reports each search's true accuracy for the same tokens, and the share of those with which
// refine reaches the best of the others. That is 1.25 if it does not.
func BenchmarkBaselines(b *testing.B) {
	for _, family := range slices.Sorted(maps.Keys(families)) {
		b.Run(family, func(b *testing.B) {
			curve, best := make([]float64, quarters), 0.0
			for name, baseline := range baselines {
				accuracy := 0.0
				for seed := range *runs {
					c := newContest(family, seed, *contestTokens)
					accuracy += 100 * c.accuracy(baseline(c)) / float64(*runs)
				}
				b.ReportMetric(accuracy, "%-"+name)
				best = max(best, accuracy)
			}
			for seed := range *runs {
				floats.AddScaled(curve, 100/float64(*runs), newContest(family, seed, *contestTokens).searched())
			}
			b.Logf("%.1f", curve)
			b.ReportMetric(curve[3], "%-refine")
			b.ReportMetric(float64(1+slices.IndexFunc(append(curve, 100), func(a float64) bool { return a >= best }))/4, "tokens/best")
		})
	}
}
