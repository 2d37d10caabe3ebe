package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
)

// ChooseOptions size [Lab.Choose]. A nil pointer means the defaults.
type ChooseOptions struct {
	// Shots is how many to choose, by default 2. Size is how many of the pool's are candidates, by default 12.
	Shots, Size int
	// Limit is the number of problems for each candidate's values, by default 20, and HeldOut that for the final check, by default 300.
	Limit, HeldOut int
	// The rest of these are as in [AttributeOptions], but the default Budget is 8.
	Skip              int
	Seed              int64
	Reward, Estimator string
	Samples, Budget   int
	Lambda            float64
	// Results is as in [ExperimentOptions].
	Results string
}

// A Choice is the result of [Lab.Choose].
type Choice struct {
	Header
	Run
	Design  Design  `json:"design"`
	Reward  string  `json:"reward"`
	Lambda  float64 `json:"lambda"`
	Pool    string  `json:"pool"`
	HeldOut Sample  `json:"held_out"`
	// Methods are "cosp", "accuracy" and "random". Each one's difference is from the first.
	Methods []ChoiceMethod `json:"methods"`
	// Candidates are in the order of CoSP-λ, ties by SSV. Their accuracy is on the problems for choosing.
	Candidates []DemoMetrics    `json:"candidates"`
	Demo       *Demo            `json:"demo"`     // the shots that CoSP chose
	Problems   []ProblemAnswers `json:"problems"` // the held-out ones, by method
}

// A ChoiceMethod is a way to choose, and the held-out accuracy of its choice.
type ChoiceMethod struct {
	Condition
	DemoName    string `json:"demo_name"`   // its rows; empty for random, which draws anew for each problem
	Evaluations int    `json:"evaluations"` // spent on choosing
}

// Choose picks shots from a pool by the CoSP that each has on its own. On problems that nothing else has touched,
// it compares them with those picked by accuracy, at the same number of evaluations, and with random ones.
//
// If the run stops during that check, the error comes with a result for the problems that were finished.
func (l Lab) Choose(ctx context.Context, pool, problems Problems, options *ChooseOptions) (*Choice, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	c := &Choice{Header: newHeader("choose")}
	e, err := c.run(ctx, l, pool, problems, orDefault(options), false)
	if e == nil {
		return nil, err
	}
	defer e.close()
	if len(c.Problems) == 0 {
		return nil, nothingYet(err)
	}
	for i, condition := range compareConditions(c.Problems, "cosp", "accuracy", "random") {
		c.Methods[i].Condition = condition
	}
	c.HeldOut.Used = len(c.Problems)
	c.Run = e.recordAs(counted(len(c.Problems), "held-out problem"), c.Data, e.leftOut, err)
	return c, err
}

// PlanChoose says the most that [Lab.Choose] would cost, without generating anything.
func (l Lab) PlanChoose(ctx context.Context, pool, problems Problems, options *ChooseOptions) (*Plan, error) {
	c := &Choice{Header: newHeader("plan")}
	e, err := c.run(ctx, l, pool, problems, orDefault(options), true)
	if e != nil {
		defer e.close()
	}
	if err != nil {
		return nil, err
	}
	e.warn("upper-bound", "The methods may share prompts, so this is the most that a run can send.")
	plan, err := e.plan(ctx, "choose", c.Data, PlanPart{Data: problems.Name, Demos: len(c.Candidates), Problems: c.Data.Used, HeldOut: c.HeldOut.Used})
	if err == nil {
		plan.work = nil // the chosen shots are a guess
	}
	return plan, err
}

// run returns an open experiment, unless it fails to begin.
func (c *Choice) run(ctx context.Context, l Lab, pool, problems Problems, o ChooseOptions, planning bool) (*experiment, error) {
	if err := cmp.Or(notNegative("--shots", o.Shots), notNegative("--size", o.Size), notNegative("--limit", o.Limit), notNegative("--lambda", o.Lambda)); err != nil {
		return nil, err
	}
	method := scales[Laptop].fill(AttributeOptions{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Reward: o.Reward, Estimator: o.Estimator, Samples: o.Samples, Budget: o.Budget})
	e, err := l.unscaledExperiment(&c.Header, o.Results, cmp.Or(o.HeldOut, 300), method)
	if err != nil {
		return nil, err
	}
	shots, err := drawShots(pool, cmp.Or(o.Size, 12), o.Seed)
	want := cmp.Or(o.Shots, 2)
	if err != nil {
		return nil, err
	} else if len(shots) <= want {
		return nil, badOption("choosing %s needs more candidates than that, and there are %d; raise --size, or use a larger --pool", counted(want, "shot"), len(shots))
	}
	e.warnIfFewer("--size", o.Size, len(shots), pool.poolName())
	demos := make([]*Demo, len(shots))
	for i, shot := range shots {
		if _, _, err := playersOf(shot.demo, &c.Header, method); err != nil {
			return nil, fmt.Errorf("%s: %w", shot.demo.Name, err)
		}
		demos[i] = shot.demo
	}
	working, heldOut, sample, err := e.parts(problems, demos)
	if err != nil {
		return nil, err
	} else if err := e.begin(ctx, planning); err != nil {
		return nil, err
	}
	s := split{values: firstOf(working, method.Limit), heldOut: firstOf(heldOut, e.design.HeldOut), sample: sample, rest: sample}
	s.sample.Limit, s.sample.Used, s.rest.Limit, s.rest.Used = method.Limit, len(s.values), e.design.HeldOut, len(s.heldOut)
	c.Design, c.Reward, c.Lambda, c.Pool, c.Data, c.HeldOut = e.design, e.reward, o.Lambda, pool.poolName(), s.sample, s.rest

	byCoSP, byAccuracy, err := c.rankShots(ctx, e, demos, s, working)
	if err != nil {
		return e, err
	}
	demoOf := func(order []int) (*Demo, *prompt.Demo) {
		picked := make([]poolShot, want)
		for i := range picked {
			picked[i] = shots[order[i]]
		}
		d := joinShots(pool.poolName(), picked...)
		parsed, _ := d.parsed() // it was just built
		return d, parsed
	}
	var variants []variant
	for i, order := range [][]int{byCoSP, byAccuracy} {
		d, parsed := demoOf(order)
		if c.Methods[i].DemoName, variants = d.Name, append(variants, variantOf(d.Name, parsed, everyone)); i == 0 {
			c.Demo = d
		}
	}
	random, texts := map[string]*prompt.Demo{}, []string{}
	for _, p := range s.heldOut {
		_, random[p.ID] = demoOf(shapley.NewSeed(o.Seed, p.ID).Shuffle(len(shots)))
	}
	for _, d := range demos {
		texts = append(texts, d.Text)
	}
	variants = append(variants, variant{"random shots", []any{want, texts}, func(p problem) trial { return trial{random[p.ID], everyone, answer.Correct, true} }})
	c.Problems, _, err = e.answers(ctx, e.own, variants, s.heldOut, s.rest, "Final check")
	return e, err
}

// rankShots orders the candidates by CoSP, and by accuracy on as many problems as the same evaluations buy.
func (c *Choice) rankShots(ctx context.Context, e *experiment, demos []*Demo, s split, working []problem) (byCoSP, byAccuracy []int, err error) {
	attributions, variants, spent := make([]*Attribution, len(demos)), make([]variant, len(demos)), 0
	for i, d := range demos {
		parsed, est, _ := playersOf(d, e.header, e.method) // run has checked it
		if attributions[i], err = e.values(ctx, e.own, d, s, fmt.Sprintf("Shot %d of %d", i+1, len(demos))); err != nil {
			return nil, nil, err
		}
		variants[i], spent = variantOf(d.Name, parsed, everyone), spent+(&rules{parsed, e.reward, est, e.method.Seed}).size(s.values)
	}
	fair := (spent + len(demos)/2) / len(demos)
	if len(working) < fair {
		e.warn("unequal-cost", "Choice by accuracy could afford %d problems for each shot, and the data has only %d to choose on.", fair, len(working))
	}
	rows, _, err := e.answers(ctx, e.own, variants, firstOf(working, fair), s.sample, "Each shot's accuracy")
	c.Methods, c.Candidates = []ChoiceMethod{{Evaluations: spent}, {Evaluations: len(rows) * len(demos)}, {}}, make([]DemoMetrics, len(demos))
	if e.planning { // any two different choices cost about the same
		return sortedIndices(len(demos), cmp.Compare), sortedIndices(len(demos), func(i, j int) int { return j - i }), err
	} else if err != nil || len(rows) == 0 {
		return nil, nil, cmp.Or(err, errNoAnswers)
	}
	accuracies := compareConditions(rows, make([]string, len(demos))...)
	score := func(i int) float64 { return cosp(int(attributions[i].CoSP0), attributions[i].NoE, c.Lambda) }
	byCoSP = sortedIndices(len(demos), func(i, j int) int {
		return cmp.Or(cmp.Compare(score(j), score(i)), cmp.Compare(attributions[j].SSV, attributions[i].SSV))
	})
	for place, i := range byCoSP {
		c.Candidates[place] = metricsOf(attributions[i], accuracies[i])
	}
	return byCoSP, sortedIndices(len(demos), func(i, j int) int { return cmp.Compare(accuracies[j].Accuracy, accuracies[i].Accuracy) }), nil
}

// Check reports a choice whose parts do not fit each other.
func (c *Choice) Check() error {
	if len(c.Methods) != 3 || len(c.Candidates) == 0 || slices.ContainsFunc(c.Problems, func(p ProblemAnswers) bool { return len(p.Correct) != 3 || len(p.Answers) != 3 }) {
		return errors.New("the result does not have one answer for each method and problem")
	}
	return c.Demo.Check()
}

// Finding states the result in plain sentences.
func (c *Choice) Finding() string {
	if c.Check() != nil {
		return "Nothing was chosen."
	}
	var against []string
	for _, m := range c.Methods[1:] {
		against = append(against, fmt.Sprintf("%s choice is %s, by %v", map[string]string{"accuracy": "Accuracy's", "random": "A random"}[m.Name],
			strings.Replace(m.DifferenceInterval.side("better", "worse"), Undecided, "not clearly different", 1), gainOf(m.Condition).points()))
	}
	return fmt.Sprintf("CoSP chose %s, which scores %.1f%% on %s. %s.", c.Methods[0].DemoName, 100*c.Methods[0].Accuracy, counted(len(c.Problems), "held-out problem"), strings.Join(against, ". "))
}
