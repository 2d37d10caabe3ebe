package refine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Choice is the study that picks shots from a pool, and checks them against random ones.
type Choice struct {
	Settings
	Pool       sample.Pool
	Candidates []sample.Shot
	Shots      int // how many to pick
	// Given, if not nil, is the prompt that they are for. They take the place of its own.
	Given *result.Demo
	// CoSP asks for the choice by CoSP-λ too, with values as the Design says.
	CoSP   bool
	Lambda float64

	space space
}

// FindParts readies the study.
func (c *Choice) FindParts() (err error) {
	if len(c.Candidates) <= c.Shots {
		return option.Bad("choosing %s needs more candidates than that, and there are %d; "+
			"raise --size, or use a larger --pool", words.Count(c.Shots, "shot"), len(c.Candidates))
	}
	if n := len(c.withCalculations()); c.CoSP && n < c.Shots {
		return option.Bad("CoSP needs shots with calculations, and only %d of the candidates have any", n)
	}
	frame := &prompt.Demo{Layout: prompt.DefaultLayout}
	if c.Given != nil {
		if frame, err = result.PromptOf(c.Given); err != nil {
			return err
		}
		frame.Players = nil
	}
	s := &c.space
	*s = space{original: frame, players: prompt.Expressions, fewest: c.Shots, most: c.Shots}
	if err := s.addPool(c.Candidates); err != nil {
		return err
	}
	own := len(frame.Shots)
	if own > 0 {
		s.base = s.base.Apply(prompt.Change{Span: prompt.Span{Start: s.base.Shots[0].Start, End: s.base.Shots[own].Start}})
		s.original = frame.WithoutShots()
	}
	for i := range s.parts {
		s.parts[i].shot -= own
	}
	return attribute.Estimator(c.Design).Check()
}

func (c *Choice) withCalculations() []int {
	return lists.Filter(lists.Indices(len(c.Candidates)), func(i int) bool { return len(c.Candidates[i].Players) > 0 })
}

// byCoSP attributes each candidate alone, and picks those with the highest CoSP, and then SSV.
func (c *Choice) byCoSP(
	ctx context.Context, m *run.Model, found *result.Choice,
) (picked set, evaluations int, _ error) {
	const problems = 20
	data, order := c.Working.First(problems), c.withCalculations()
	chosen, err := reward.Choose(c.Design.Reward, m.Prompter.Model, data.Problems, m.Warn)
	if err != nil {
		return nil, 0, err
	}
	found.Reward = chosen.Name
	var all []*attribute.Rules
	for _, i := range order {
		shot := c.Candidates[i]
		rules := &attribute.Rules{Demo: shot.Demo, Name: shot.Name, Reward: chosen, Seed: c.Seed, Lambda: c.Lambda}
		if err := rules.Size(attribute.Estimator(c.Design)); err != nil {
			return nil, 0, fmt.Errorf("%s: %w", shot.Name, err)
		}
		all = append(all, rules)
	}
	round := attribute.Together("CoSP of each example", data.Problems, all)
	games, err := round.Run(ctx, m)
	if err != nil || m.Planning {
		return order[:c.Shots], round.Size(), err
	}
	values := make([]*result.Attribution, len(c.Candidates))
	for k, i := range order {
		own := lists.Map(games.Answered, func(g []attribute.Game) attribute.Game { return g[k] })
		a := all[k].Summarise(attribute.Rows(own))
		values[i], found.Candidates[i].DemoMetrics = a, new(a.Metrics(a.AccuracyInterval.Around(float64(a.Accuracy))))
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(values[j].CoSP, values[i].CoSP), cmp.Compare(values[j].SSV, values[i].SSV))
	})
	return slices.Sorted(slices.Values(order[:c.Shots])), round.Size(), nil
}

// Run implements [run.Study].
func (c *Choice) Run(ctx context.Context, m *run.Model) (_ *result.Choice, err error) {
	found := &result.Choice{
		Design: c.Design, Reward: reward.Correct.Name, Lambda: c.Lambda, Pool: c.Pool.Name, PoolRows: len(c.Pool.Rows),
		Prompt: c.Given, Candidates: make([]result.Shortlisted, len(c.Candidates)),
	}
	methods, picks := []result.ChoiceMethod{{Condition: result.Condition{Name: result.BySearch}}}, []set{nil}
	before := 0
	if c.CoSP {
		var picked set
		if picked, before, err = c.byCoSP(ctx, m, found); err != nil {
			return nil, m.NothingYet(err)
		}
		picks = append(picks, picked)
		methods = append(methods, result.ChoiceMethod{Condition: result.Condition{Name: result.ByCoSP}, Evaluations: before})
	}
	s, err := drive(ctx, m, func() *course {
		s := newCourse(m, c.Settings, c.space)
		s.dearestCheck, s.budget.others = (len(picks)+1)*c.HeldOut.Used, before
		s.conclude = func() check {
			best, _ := s.bestOf(s.fit.mean, s.contenders(math.MinInt, math.MaxInt))
			picks[0] = best.edited
			main := slices.Compact(lists.Map(picks, func(p set) *accuracy.Sheet { return s.candidate(p).sheet }))
			return check{main: append(main, c.random()), problems: c.HeldOut.Used}
		}
		return s
	})
	if m.Planning || s.check == nil {
		return nil, m.NothingYet(err)
	}
	sheets := lists.Map(picks, func(p set) *accuracy.Sheet { return s.candidate(p).sheet })
	checked, columns := s.answered(append(sheets, s.check.main[len(s.check.main)-1])...)
	if len(checked) == 0 {
		return nil, m.NothingYet(err)
	}
	methods[0].Evaluations, found.Search = s.searched, s.record()
	for i, picked := range picks {
		methods[i].DemoName = c.Pool.Join(lists.Map(picked, func(i int) sample.Shot { return c.Candidates[i] })...).Name
	}
	// The winner comes first. Any two methods may so be compared, and the intervals allow for that.
	if c.CoSP && columns[1].Accuracy().Value > columns[0].Accuracy().Value {
		methods[0], methods[1], columns[0], columns[1], picks[0] = methods[1], methods[0], columns[1], columns[0], picks[1]
	}
	found.Methods = append(methods, result.ChoiceMethod{Condition: result.Condition{Name: result.AtRandom}})
	found.Demo, found.Problems = s.handOver(picks[0], methods[0].DemoName), accuracy.Answers(checked, columns...)
	found.Header, found.Run, found.HeldOut = m.RecordHeldOut("choose", c.Split, checked, err)
	var conditions []*result.Condition
	for i := range found.Methods {
		method := &found.Methods[i].Condition
		if *method = columns[i].Baseline(method.Name); i > 0 {
			*method = columns[i].Against(method.Name, columns[0], len(columns)*(len(columns)-1)/2)
		}
		conditions = append(conditions, method)
	}
	accuracy.AllowForLeftOut(found.LeftOut, conditions...)
	s.rank(found.Candidates)
	return found, err
}

// random is the sheet of shots that are drawn anew for each problem.
func (c *Choice) random() *accuracy.Sheet {
	sheet := accuracy.NewSheet(run.Trial{})
	sheet.Trial = func(p *sample.Problem) run.Trial {
		drawn := shapley.NewSeed(c.Seed, p.ID).Shuffle(len(c.Candidates))[:c.Shots]
		return accuracy.Trial(c.space.demo(slices.Sorted(slices.Values(drawn))))
	}
	return sheet
}

// rank gives the candidates their fitted effects, against the mean shot, and sorts them by those.
func (c *course) rank(shots []result.Shortlisted) {
	for i := range shots {
		shots[i].Name = c.parts[i].name
		shots[i].Effect = new(c.fit.estimate(0.025, func(d draw) float64 {
			return d.effects[i] - stat.Mean(d.effects[:len(shots)], nil)
		}))
	}
	for _, tried := range c.candidates {
		problems := len(lists.Filter(c.problems, tried.sheet.Has))
		for _, i := range tried.edited {
			shots[i].Evaluations += problems
		}
	}
	slices.SortStableFunc(shots, func(a, b result.Shortlisted) int { return cmp.Compare(b.Effect.Value, a.Effect.Value) })
}

// Outline implements [run.Study].
func (c *Choice) Outline(p *result.Plan) {
	p.Study, p.Data, p.Parts = "choose", c.Working.Record, []result.PlanPart{c.Part(len(c.Candidates), 0)}
}
