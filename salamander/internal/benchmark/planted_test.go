package benchmark

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/planted"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Each planted case has 120 problems. Methods work on the first 80 of the shuffle, and the truth is from the next 20.
// Stand-ins are tried on the first 30 alone.
const (
	plantedLimit, ablationLimit, tuningLimit = 80, 20, 30
	plantedMargin                            = 0.2
)

var concurrency = flag.Int("concurrency", 4, "requests in flight on the planted demos")

// The first three cases chose the default stand-in, and the others are for the report.
var tuningCases, reportCases = planted.Cases[1:4], planted.Cases[4:]

// A plantedRun is one case on the real model. It uses SALAMANDER_URL if that is set, and the usual cache,
// so it can be stopped and started again.
type plantedRun struct {
	*planted.Case
	b        *testing.B
	lab      salamander.Lab
	demo     *salamander.Demo
	parsed   *prompt.Demo
	problems salamander.Problems
}

func eachPlanted(b *testing.B, cases []*planted.Case, run func(plantedRun)) {
	if !*record {
		b.Skip("takes an hour or two, and needs -record")
	}
	for _, c := range cases {
		b.Run(strings.TrimPrefix(c.Name, "planted:"), func(b *testing.B) {
			lab := salamander.Lab{Model: localModel, MaxTokens: 64, Concurrency: *concurrency}
			run(plantedRun{Case: c, b: b, lab: lab, problems: must(lab.LoadProblems(b.Context(), c.Name))})
		})
	}
}

// each runs a benchmark for every name.
func (r plantedRun) each(names []string, run func(r plantedRun, name string)) {
	for _, name := range names {
		r.b.Run(name, func(b *testing.B) {
			inner := r
			inner.b = b
			run(inner, name)
		})
	}
}

// rewards puts some prompts to a window of the problems, and returns a column of rewards for each.
func (r plantedRun) rewards(window sample.Window, trials ...run.Trial) [][]float64 {
	ctx, home := r.b.Context(), must(r.lab.HomeDir())
	file := must(store.Open(ctx, store.PathIn(home, notice.Ignore)))
	defer file.Close()
	config := endpoint.Config{URL: cmp.Or(os.Getenv("SALAMANDER_URL"), connection.LocalURL), Timeout: 10 * time.Minute}
	conn := connection.New(connection.Settings{Config: config, Model: r.lab.Model, Home: home, Warn: notice.Ignore}, file)
	defer conn.Close()
	if err := conn.Learn(ctx, false); err != nil {
		r.b.Fatal(err)
	}
	s := runtest.NewModel(conn.Send)
	s.Cache.Identity, s.Cache.Store = conn.Identity(), conn.Replies(file)
	s.Limit = func() int { return r.lab.Concurrency }
	s.Prompter = &run.Prompter{Model: conn.Abilities(), StandIn: r.lab.Absent, Base: model.Request{MaxTokens: r.lab.MaxTokens}}

	round := run.Round[[]*reward.Outcome]{Problems: must(sample.Data{Rows: r.Problems()}.Take(window, notice.Ignore)).Problems}
	round.Draw = func(_ int, ask run.Ask) func() []*reward.Outcome {
		outcomes := lists.Map(trials, ask)
		return func() []*reward.Outcome { return outcomes }
	}
	columns := make([][]float64, len(trials))
	for _, outcomes := range must(round.Run(ctx, s)).Answered {
		for i, o := range outcomes {
			columns[i] = append(columns[i], o.Value)
		}
	}
	return columns
}

func (r plantedRun) place(role string) int {
	return slices.IndexFunc(r.Shots, func(s planted.Shot) bool { return s.Role == role })
}

// playing returns the run with players of another kind. Each shot has one expression, so their numbers are the same.
func (r plantedRun) playing(kind string) plantedRun {
	r.demo = must(r.lab.LoadDemo(r.b.Context(), r.Name, &salamander.DemoOptions{Players: kind}))
	r.parsed = must(prompt.Build("", r.Pairs(), prompt.DefaultLayout, kind))
	r.lab.Absent = ""
	if r.parsed.PlaysExpressions() {
		r.lab.Absent = attribute.StandIn
	}
	return r
}

// truth is each player's effect on accuracy when it alone is taken out.
// The needed fact is measured without the wrong one, which could hide it.
func (r plantedRun) truth() []result.Estimate {
	without := func(players ...int) run.Trial {
		return run.Trial{Demo: r.parsed, Absent: shapley.SetOf(players...), Reward: reward.Correct}
	}
	var trials []run.Trial
	for i, shot := range r.Shots {
		if wrong := r.place(planted.Wrong); shot.Role == planted.Needed {
			trials = append(trials, without(wrong), without(wrong, i))
		} else {
			trials = append(trials, without(), without(i))
		}
	}
	columns := r.rewards(sample.Window{Skip: plantedLimit, Limit: ablationLimit}, trials...)
	effects := make([]result.Estimate, len(r.Shots))
	for i := range effects {
		effects[i] = stats.Mean(floats.SubTo(make([]float64, ablationLimit), columns[2*i], columns[2*i+1]), 1).Clip(-1, 1)
	}
	return effects
}

// isReal says that an effect is clear of 0, and too large to be negligible.
func isReal(e result.Estimate) bool {
	return (e.Above() || e.Below()) && math.Abs(float64(e.Value)) > plantedMargin
}

// judge logs a method's decisions, and how they stand to the truth. A sign where the ablation saw no real effect is
// extra: a Shapley value averages over all the shorter prompts too, so it need not be false.
func (r plantedRun) judge(method string, truth []result.Estimate, players []result.Effect, evaluations int) {
	counts := map[string]int{}
	var each []string
	for i, p := range players {
		outcome := "wrong"
		switch real := isReal(truth[i]); {
		case p.Decision == result.Open:
			outcome = "open"
		case real && p.Decision == truth[i].Side(salamander.Helps, salamander.Hurts, ""):
			outcome = "found"
		case !real && p.Decision == result.Negligible:
			outcome = "cleared"
		case !real:
			outcome = "extra"
		}
		counts[outcome]++
		each = append(each, fmt.Sprintf("%s %+.2f %s", r.Shots[i].Role, p.Mean, p.Decision))
	}
	r.b.Logf("%s, %d evaluations: %v: %s", method, evaluations, counts, strings.Join(each, "; "))
}

func (r plantedRun) decide(limit int) (players []result.Effect, evaluations int) {
	d := must(r.lab.Decide(r.b.Context(), r.demo, r.problems, &salamander.DecideOptions{Within: plantedMargin, Limit: limit, Reward: "auto"}))
	for _, e := range d.Expressions {
		players = append(players, e.Effect)
	}
	return players, d.Evaluations
}

// bonferroni decides signs by t intervals at 5% over all the players.
func bonferroni(columns [][]float64) []result.Effect {
	return lists.Map(columns, func(column []float64) result.Effect {
		n := float64(len(column))
		mean, deviation := stat.MeanStdDev(column, nil)
		half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(1-0.025/float64(len(columns))) * deviation / math.Sqrt(n)
		interval := result.Interval{Low: result.Float(mean - half), High: result.Float(mean + half)}
		decision := interval.Side(result.Helps, result.Hurts, result.Open)
		return result.Effect{Mean: mean, Interval: interval, Decision: decision}
	})
}

func (r plantedRun) algorithm1(budget int) (players []result.Effect, evaluations int) {
	limit := min(plantedLimit, int(float64(budget)/shapley.SalamaCost(len(r.Shots), 1)))
	a := must(r.lab.Attribute(r.b.Context(), r.demo, r.problems, &salamander.AttributeOptions{Samples: 1, Limit: limit, Reward: "auto"}))
	columns := lists.Map(lists.Indices(a.NoE), func(i int) []float64 {
		return lists.Map(a.Problems, func(p result.ProblemValues) float64 { return p.Values[i] })
	})
	return bonferroni(columns), a.Evaluations
}

func (r plantedRun) leaveOneOut(budget int) (players []result.Effect, evaluations int) {
	d := r.parsed
	trials := []run.Trial{{Demo: d, Reward: reward.Confidence}}
	for i := range d.Players {
		trials = append(trials, run.Trial{Demo: d, Absent: shapley.SetOf(i), Reward: reward.Confidence})
	}
	limit := min(plantedLimit, budget/len(trials))
	columns := r.rewards(sample.Window{Limit: limit}, trials...)
	whole, lacking := columns[0], columns[1:]
	for _, column := range lacking {
		floats.SubTo(column, whole, column)
	}
	return bonferroni(lacking), limit * len(trials)
}

func (r plantedRun) logTruth(truth []result.Estimate) {
	var each []string
	for i, e := range truth {
		each = append(each, fmt.Sprintf("%s %+.2f, real: %v", r.Shots[i].Role, e.Value, isReal(e)))
	}
	r.b.Logf("ablation: %s", strings.Join(each, "; "))
}

// BenchmarkPlantedStandIns judges each stand-in by the ablation of whole shots, which needs none.
func BenchmarkPlantedStandIns(b *testing.B) {
	eachPlanted(b, tuningCases, func(r plantedRun) {
		r.each(prompt.StandIns, func(r plantedRun, standIn string) {
			truth := r.playing(prompt.Shots).truth()
			r.logTruth(truth)
			r = r.playing(prompt.Expressions)
			r.lab.Absent = standIn
			players, evaluations := r.decide(tuningLimit)
			r.judge(standIn, truth, players, evaluations)
		})
	})
}

func BenchmarkPlantedMethods(b *testing.B) {
	eachPlanted(b, reportCases, func(r plantedRun) {
		r.each([]string{prompt.Expressions, prompt.Shots}, func(r plantedRun, kind string) {
			r = r.playing(kind)
			truth := r.truth()
			r.logTruth(truth)
			players, budget := r.decide(plantedLimit)
			r.judge("--within", truth, players, budget)
			players, evaluations := r.algorithm1(budget)
			r.judge("Algorithm 1", truth, players, evaluations)
			players, evaluations = r.leaveOneOut(budget)
			r.judge("leave-one-out", truth, players, evaluations)
		})
	})
}
