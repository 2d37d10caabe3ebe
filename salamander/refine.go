package salamander

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// RefineOptions set the goal and size of [Lab.Refine]. A nil pointer means the defaults.
type RefineOptions struct {
	// Goal is [Accurate], the default, or [Shorter].
	Goal string
	// MaxLoss is the accuracy that a shorter prompt may lose, from 0 to 1. It implies that goal. The default is 0.05.
	MaxLoss float64
	// Limit is the number of problems in all. A third are for attributing and choosing, and the rest for the final check.
	// The default is 450. HeldOut, if not 0, sets the check's number alone.
	Limit, HeldOut int
	// The rest of these are as in [AttributeOptions], but the default Budget is 16.
	Skip              int
	Seed              int64
	Reward, Estimator string
	Samples, Budget   int
	// Pool has shots to swap in. Their problems need written solutions.
	Pool Problems
	// Results is as in [ExperimentOptions].
	Results string
}

// Goals of a refinement.
const (
	Accurate = "accuracy"
	Shorter  = "shorter"
)

const (
	defaultRefineLimit  = 450
	defaultRefineBudget = 16
	defaultMaxLoss      = 0.05
	leastRefineLimit    = 12
	// Before any reply, this share of verdicts is taken to differ between two prompts.
	assumedDiscord = 0.25
	// A true difference of this many standard errors is found four times in five.
	detectableErrors = 1.96 + 0.84
)

// A refinement is the state of one call of Refine.
type refinement struct {
	*experiment
	result   *Refinement
	original *prompt.Demo
	pool     []poolShot
	// working is for attributing and choosing, and valued is its start. Nothing but the final check touches heldOut.
	working, valued, heldOut []problem
	scaledDown               bool
}

// Refine edits a demo as its values suggest, chooses among the edits, and tests the winner against the original
// on problems that nothing else has touched. It recommends the winner only if that test bears it out.
//
// Under [Lab.MaxRequests] or [Lab.MaxCost] it takes fewer problems, so that it can finish.
// If it stops during the final check, the error comes with a result for the problems that were finished.
func (l Lab) Refine(ctx context.Context, demo *Demo, problems Problems, options *RefineOptions) (*Refinement, error) {
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	r, err := l.refinement(ctx, demo, problems, orDefault(options), false)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if r.scaledDown { // stored replies are free, so the whole size may be there already
		l.Offline, l.MaxRequests, l.MaxCost, l.Progress = true, 0, 0, nil
		if whole, err := l.Refine(ctx, demo, problems, options); err == nil {
			return whole, nil
		}
	}
	search := r.searchAccurate
	if r.result.Goal == Shorter {
		search = r.searchShorter
	}
	winner, err := search(ctx)
	if err != nil {
		return nil, nothingYet(err)
	}
	return r.check(ctx, winner)
}

// PlanRefine says the most that [Lab.Refine] would cost, and the smallest gain that it could detect, without generating anything.
func (l Lab) PlanRefine(ctx context.Context, demo *Demo, problems Problems, options *RefineOptions) (*Plan, error) {
	r, err := l.refinement(ctx, demo, problems, orDefault(options), true)
	if err != nil {
		return nil, err
	}
	defer r.close()
	if err := r.rehearse(ctx); err != nil {
		return nil, err
	}
	r.header.Kind = "plan"
	r.warn("upper-bound", "The edits depend on the values, so this is the most that a run can send. Stored replies may make it less.")
	plan, err := r.plan(ctx, "refine", r.result.Data, PlanPart{Data: problems.Name, Demos: 1, Problems: len(r.working), HeldOut: len(r.heldOut)})
	if err != nil {
		return nil, err
	}
	plan.DetectableGain, plan.work = min(1, detectableErrors*math.Sqrt(assumedDiscord/float64(len(r.heldOut)))), nil
	return plan, nil
}

func (l Lab) refinement(ctx context.Context, demo *Demo, problems Problems, o RefineOptions, planning bool) (*refinement, error) {
	result := &Refinement{Header: newHeader("refine"), Goal: cmp.Or(o.Goal, Accurate), Original: demo, Edits: []Edit{}}
	switch err := cmp.Or(oneOf("--goal", o.Goal, Accurate, Shorter), notNegative("--max-loss", o.MaxLoss), notNegative("--limit", o.Limit)); {
	case err != nil:
		return nil, err
	case o.MaxLoss >= 1:
		return nil, badOption("--max-loss is %g, and accuracy lies from 0 to 1; write 0.05 for five points", o.MaxLoss)
	case o.MaxLoss > 0 && o.Goal == Accurate:
		return nil, badOption("--max-loss is for --goal shorter")
	case (o.MaxLoss > 0 || o.Goal == Shorter) && !o.Pool.isZero():
		return nil, badOption("--goal shorter only deletes, so it cannot go with --pool")
	case o.MaxLoss > 0 || o.Goal == Shorter:
		result.Goal, result.MaxLoss = Shorter, cmp.Or(o.MaxLoss, defaultMaxLoss)
	}
	method := AttributeOptions{Skip: o.Skip, Seed: o.Seed, Reward: o.Reward, Estimator: o.Estimator, Samples: o.Samples, Budget: o.Budget}
	e, err := l.unscaledExperiment(&result.Header, o.Results, o.HeldOut, scale{budget: defaultRefineBudget}.fill(method))
	if err != nil {
		return nil, err
	}
	e.counted = map[[2]string]bool{}
	r := &refinement{experiment: e, result: result}
	if r.original, err = demo.parsed(); err != nil {
		return nil, err
	} else if len(demo.Shots) == 0 {
		return nil, errors.New("the demo has no shots to refine")
	} else if _, _, err := playersOf(demo, e.header, e.method); err != nil && result.Goal == Accurate {
		return nil, err
	}
	if strings.TrimSpace(l.System) == demo.System { // or it would come back once an edit has removed it
		e.lab.System = ""
	}
	shots := []*Demo{demo}
	if !o.Pool.isZero() {
		result.Pool = o.Pool.poolName()
		if r.pool, err = drawShots(o.Pool, mostSwaps, o.Seed, demo); err != nil {
			return nil, err
		}
		for _, shot := range r.pool {
			if shots = append(shots, shot.demo); styleOf(shot.demo.Shots[0]) != styleOf(demo.Shots[0]) {
				result.warn("other-style", "The pool's shots have their options or final answers in another style than the demo's. Look at a swap before you use it.")
			}
		}
	}
	working, heldOut, sample, err := e.parts(problems, shots)
	if err != nil {
		return nil, err
	}
	resize := func(limit int) {
		r.working, r.heldOut = firstOf(working, max(1, limit/3)), firstOf(heldOut, cmp.Or(o.HeldOut, limit-limit/3))
		r.valued = firstOf(r.working, max(16, len(r.working)/3))
		result.Data, result.HeldOut = sample, sample
		result.Data.Limit, result.Data.Used, result.HeldOut.Limit = limit, len(r.working), len(r.heldOut)
	}
	asked := cmp.Or(o.Limit, defaultRefineLimit)
	if resize(asked); len(r.heldOut) < 2 {
		return nil, badOption("refine needs problems to choose on and others to check on; raise --limit or --held-out")
	} else if err := e.begin(ctx, planning); err != nil {
		return nil, err
	}
	limit := asked
	for ; limit > leastRefineLimit && !r.fitsCaps(); resize(limit) {
		limit -= 1 + limit/20
	}
	if r.scaledDown = limit < asked; r.scaledDown {
		r.warn("scaled-down", "To finish within the caps, this takes %d problems to choose on and %d to check on.", len(r.working), len(r.heldOut))
	}
	return r, nil
}

// parts deals the shuffled problems into a working third and a held-out rest. A problem's part depends only on the seed
// and its wording, so no other size, and no repeated question, can carry it across.
func (e *experiment) parts(problems Problems, demos []*Demo) (working, heldOut []problem, sample Sample, err error) {
	shuffled, sample, err := problems.sample(e.header, selection{limit: everything, seed: e.method.Seed, distinct: true}, demos...)
	if err := cmp.Or(err, notNegative("--skip", e.method.Skip)); err != nil {
		return nil, nil, sample, err
	}
	for _, p := range shuffled {
		if sha256.Sum256(fmt.Appendf(nil, "part %d %s", e.method.Seed, p.wording()))[0] < 256/3 {
			working = append(working, p)
		} else {
			heldOut = append(heldOut, p)
		}
	}
	sample.Skip = e.method.Skip // it passes over what a --limit of that size takes
	working, heldOut = working[min(sample.Skip/3, len(working)):], heldOut[min(sample.Skip-sample.Skip/3, len(heldOut)):]
	if len(working) == 0 || len(heldOut) == 0 {
		err = fmt.Errorf("%s are too few to split into a part to choose on and a part to check on", counted(len(working)+len(heldOut), "distinct problem"))
	} else {
		e.warnIfFewer("--held-out", e.design.HeldOut, len(heldOut), problems.Name)
	}
	return working, heldOut, sample, err
}

// attribute returns the values of a demo's players, on the first of the working problems.
func (r *refinement) attribute(ctx context.Context, d *prompt.Demo) (*Attribution, error) {
	demo, _ := newDemo(d, nil)
	demo.Name = r.result.Original.Name
	sample := r.result.Data
	sample.Limit = len(r.valued)
	a, err := r.values(ctx, r.own, demo, split{values: r.valued, sample: sample}, "Attributing")
	if a != nil {
		r.result.Attributions = append(r.result.Attributions, a)
	}
	return a, err
}

// ask puts the original and some candidates to the same problems.
func (r *refinement) ask(ctx context.Context, candidates []*candidate, problems []problem, step string) ([]ProblemAnswers, error) {
	variants := []variant{variantOf(r.result.Original.Name, r.original, everyone)}
	for _, c := range candidates {
		variants = append(variants, variantOf(r.result.Original.Name+" edited", c.demo, everyone))
	}
	rows, _, err := r.answers(ctx, r.own, variants, problems, r.result.Data, step)
	return rows, err
}

// check is the one use of the held-out problems.
func (r *refinement) check(ctx context.Context, winner *candidate) (*Refinement, error) {
	rows, err := r.ask(ctx, []*candidate{winner}, r.heldOut, "Final check")
	if len(rows) == 0 {
		return nil, nothingYet(err)
	}
	result := r.result
	result.Candidate, _ = newDemo(winner.demo, nil)
	result.Candidate.Name, result.Candidate.Warnings = strings.TrimSpace(result.Original.Name+" refined"), []Warning{}
	result.Design, result.Reward, result.Edits, result.HeldOut.Used = r.design, r.reward, winner.edits, len(rows)
	slices.SortFunc(result.Edits, func(a, b Edit) int { return a.Start - b.Start })
	result.conclude(rows)
	result.Run = r.recordAs(counted(len(rows), "held-out problem"), result.Data, r.leftOut, err)
	return result, err
}
