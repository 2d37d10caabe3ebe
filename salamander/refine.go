package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// RefineOptions set the goal and size of [Lab.Refine]. A nil pointer means the defaults.
type RefineOptions struct {
	// Goal is "accuracy", "shorter", or by default "auto": a more accurate prompt, or else one that saves a quarter
	// of the tokens. Only "shorter" removes a rule that is not shown to hurt.
	Goal string
	// MaxLoss is the accuracy that a shorter prompt may lose, from 0 to 1. The default is 0.05.
	MaxLoss float64
	// Keep protects each part that holds any of these texts.
	Keep []string
	// Limit is the most problems in all, by default 1500. A third are for the search, and the final check takes as many
	// of the rest as it is likely to need. HeldOut, if not 0, sets the check's number.
	Limit, HeldOut int
	// Skip and Seed are as in [AttributeOptions].
	Skip int
	Seed int64
	// Budget, if not 0, is the search's number of evaluations for each of its problems.
	Budget int
	// Within is as in [AttributeOptions]. The search ends early once it is unlikely to gain a tenth of that.
	Within float64
	// Pool has shots that may take the place of the prompt's own. Up to 50 of its rows are tried.
	Pool Problems
}

// Refine searches the sets of a prompt's parts for the best prompt at each of a few lengths. It picks one, tests it
// against the original on problems that played no part in that, and recommends it only if the test bears it out.
// The parts are the shots and the rules, unless the demo's players were chosen. What [Lab.Attribute] stored is reused.
//
// [Lab.MaxRequests] and [Lab.MaxCost] set the size of the search and of the test.
// If it stops during the test, the error comes with a result for the problems that were finished.
func (l Lab) Refine(ctx context.Context, demo *Demo, problems Problems, options *RefineOptions) (*Refinement, error) {
	return conduct(ctx, l, func(s *session) (run.Study[*Refinement], error) {
		return s.refinement(demo, problems, orDefault(options))
	})
}

func (s *session) refinement(demo *Demo, problems Problems, o RefineOptions) (*refine.Refinement, error) {
	const mostOfPool = 50
	maxLoss, badGoal := o.allowedLoss()
	parsed, badDemo := result.PromptOf(demo)
	err := cmp.Or(badGoal, badDemo, option.NotNegative("--within", o.Within), option.NotNegative("--limit", o.Limit))
	if err != nil {
		return nil, err
	}
	if o.Within >= 1 {
		return nil, option.Bad("--within is %g, and accuracy lies from 0 to 1; write 0.05 for five points", o.Within)
	}
	if absent := s.lab.Absent; absent != "" && absent != prompt.Delete {
		return nil, option.Bad("refine deletes parts, so it cannot go with --absent %s", absent)
	}
	r := &refine.Refinement{Goal: cmp.Or(o.Goal, result.Either), MaxLoss: maxLoss, Keep: o.Keep}
	r.Design = result.Design{Reward: reward.Correct.Name, Budget: o.Budget, Within: o.Within, HeldOut: o.HeldOut}
	r.Budget, r.Seed = o.Budget, o.Seed
	r.Earlier = &attribute.Study{Given: demo, Rules: attribute.Rules{
		Demo: parsed, Reward: reward.Correct, Seed: o.Seed, Margin: DefaultWithin,
	}}
	r.Earlier.Widen(s.lab.System)
	if r.Earlier.Demo.HasSystem(s.lab.System) { // or it would come back once an edit has removed it
		s.lab.System = ""
	}
	data := s.data(problems, r.Earlier.Given)
	var shots []sample.Shot
	if !o.Pool.isZero() {
		r.Pool = sample.NewPool(o.Pool.data())
		shots, err = r.Pool.Draw(mostOfPool, o.Seed, data, parsed)
	}
	if err = cmp.Or(err, r.FindParts(shots, s.lab.System, s.Warn)); err != nil {
		return nil, err
	}
	limit := cmp.Or(o.Limit, 1500)
	window := sample.Window{Limit: max(1, limit/3), Skip: o.Skip, Seed: o.Seed}
	heldOut := cmp.Or(o.HeldOut, limit-limit/3)
	if err := s.split(&r.Settings, data, window, heldOut, r.Pool, shots, r.Earlier.Demo); err != nil {
		return nil, err
	}
	r.Working.Limit = limit
	return r, r.Earlier.Take(data, sample.Window{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed}, notice.Ignore)
}

// split gives a search a window of the working problems, and so many held-out ones. None is a shot.
func (s *session) split(
	into *refine.Settings, data sample.Data, w sample.Window, heldOut int,
	pool sample.Pool, shots []sample.Shot, demos ...*prompt.Demo,
) error {
	design := into.Design
	err := cmp.Or(option.NotNegative("--held-out", design.HeldOut), option.NotNegative("--budget", design.Budget))
	if err != nil {
		return err
	}
	all, err := data.Deal(w, design.HeldOut, s.Warn, demos...)
	if err != nil {
		return err
	}
	all, s.asking.Seed = pool.Without(shots, all, s.Warn), w.Seed
	into.Working, into.HeldOut = all.Working.First(w.Limit), all.HeldOut.First(heldOut)
	if into.Working.Used == 0 || sample.Groups(into.HeldOut.Problems).Count() < 2 {
		return option.Bad("a search needs problems to choose on, and two or more unrelated others to check on; " +
			"raise --limit or --held-out, or use more data")
	}
	return nil
}

// allowedLoss checks the goal. It is 0 for the goal of accuracy.
func (o RefineOptions) allowedLoss() (float64, error) {
	badGoal := option.OneOf("--goal", o.Goal, result.Either, result.Accurate, result.Shorter)
	err := cmp.Or(badGoal, option.NotNegative("--max-loss", o.MaxLoss))
	switch {
	case err != nil:
		return 0, err
	case o.MaxLoss >= 1:
		return 0, option.Bad("--max-loss is %g, and accuracy lies from 0 to 1; write 0.05 for five points", o.MaxLoss)
	case o.MaxLoss > 0 && o.Goal == result.Accurate:
		return 0, option.Bad("--max-loss is for a shorter prompt, so it cannot go with --goal accuracy")
	case o.Goal == result.Accurate:
		return 0, nil
	}
	return cmp.Or(o.MaxLoss, 0.05), nil
}
