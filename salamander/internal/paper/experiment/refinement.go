package experiment

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/pooled"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Refinement runs a search for edits on an experiment's model, and checks its winner on held-out problems.
// It is the search's [refine.Judge].
type Refinement struct {
	*refine.Search
	// Working is for attributing and choosing. Nothing but the final check touches HeldOut.
	sample.Split
	// Attributions are the values that the search has asked for.
	Attributions []*Values
	// Within, if not 0, makes those decisions instead, which are kept in Decisions.
	Within    float64
	Decisions []*pooled.Found

	experiment *Experiment
	name       string
	all        sample.Split
	heldOut    int           // as asked for, or 0
	valued     sample.Sample // the start of Working
}

// CheckSearch reports a demo that the search cannot refine. One that only shortens it chooses its own players.
func (m Method) CheckSearch(s *refine.Search) error {
	if len(s.Original.Shots) == 0 && (s.WantsShorter() || len(s.Original.Players) == 0) {
		return errors.New("the demo has no shots to refine; to remove the instructions that hurt, " +
			"give --players rules with --goal accuracy")
	}
	switch {
	case s.WantsShorter():
		return m.Estimator.Check()
	case s.ByDecisions:
		return pooled.CheckPlayers(s.Original)
	}
	return m.Check(prompt.Named{Demo: s.Original})
}

// NewRefinement takes limit problems in all: a third to work on, and the rest, or else heldOut, for the check.
func (e *Experiment) NewRefinement(
	search *refine.Search, name string, all sample.Split, limit, heldOut int,
) (*Refinement, error) {
	e.counted = map[savedVerdict]bool{} // a race comes back to its verdicts
	r := &Refinement{Search: search, experiment: e, name: name, all: all, heldOut: heldOut}
	search.Judge = r
	r.resize(limit)
	if r.HeldOut.Used < 2 {
		return nil, option.Bad("refine needs problems to choose on and others to check on; raise --limit or --held-out")
	}
	return r, nil
}

func (r *Refinement) resize(limit int) {
	r.Working = r.all.Working.First(max(1, limit/3))
	r.Working.Limit = limit
	r.HeldOut = r.all.HeldOut.First(cmp.Or(r.heldOut, limit-limit/3))
	r.HeldOut.Limit = r.HeldOut.Used
	r.valued = r.Working.First(min(r.Working.Used, max(16, r.Working.Used/3)))
	r.Problems = r.Working.Problems
}

// FitCaps takes fewer problems until the dearest search fits the caps, and reports whether it had to.
// It ignores the cache, so that a rerun has the same size.
func (r *Refinement) FitCaps() (scaledDown bool) {
	const leastLimit = 12
	session := r.experiment.Session
	for session.Cache.Ledger.HasCaps() && r.Working.Limit > leastLimit && !r.Affords(r.MostRequests()) {
		r.resize(r.Working.Limit - 1 - r.Working.Limit/20)
		scaledDown = true
	}
	if scaledDown {
		session.Warn("scaled-down", "To finish within the caps, this takes %d problems to choose on and %d to check on.",
			r.Working.Used, r.HeldOut.Used)
	}
	return scaledDown
}

// Affords implements [refine.Judge]. It keeps back enough for the final check.
func (r *Refinement) Affords(requests int) bool {
	requests += 2 * r.HeldOut.Used
	ledger := r.experiment.Session.Cache.Ledger
	return ledger.Afford(replies.Spend{Requests: requests, Cost: r.costOf(requests)}) == nil
}

// costOf prices requests at the mean cost so far, or else at a guess.
func (r *Refinement) costOf(requests int) float64 {
	const enoughToTell = 20
	session := r.experiment.Session
	if spent := session.Cache.Ledger.Spent(); spent.Requests >= enoughToTell {
		return float64(requests) * spent.Cost / float64(spent.Requests)
	}
	guess := model.Usage{
		Prompt:     model.GuessTokens(len(r.Original.Text) + len(r.Working.Problems[0].Question)),
		Completion: int(math.Ceil(session.GuessLength().Completion)),
	}
	return float64(requests) * session.Cache.Ledger.Price.Of(guess)
}

// Values implements [refine.Judge].
func (r *Refinement) Values(ctx context.Context, d *prompt.Demo) (refine.Values, error) {
	if r.ByDecisions {
		return r.decide(ctx, d)
	}
	e := r.experiment
	v, err := e.values(ctx, e.Own, prompt.Named{Demo: d, Name: r.name}, r.valued, "Attributing")
	if v == nil {
		return refine.Values{}, err
	}
	r.Attributions = append(r.Attributions, v)
	own := lists.Map(v.Players, func(p attribution.Player) stats.Estimate { return p.Estimate })
	return refine.Values{Problems: len(v.Rows), Players: own, Decisions: v.Decisions()}, nil
}

func (r *Refinement) pooledRules(d *prompt.Demo) *pooled.Rules {
	e := r.experiment
	return &pooled.Rules{Demo: d, Reward: e.Own.Reward, Margin: r.Within, Seed: e.Seed, Problems: r.Working.Problems}
}

// decide stops in time to leave the search and its check their share of the caps, and goes by what it has then.
func (r *Refinement) decide(ctx context.Context, d *prompt.Demo) (refine.Values, error) {
	rules := r.pooledRules(d)
	rest := r.MostRequests() - r.ValuesCost(d)
	rules.Affords = func(requests int) bool { return r.Affords(requests + rest) }
	found, err := rules.Run(ctx, r.experiment.Session)
	if err != nil {
		return refine.Values{}, err
	}
	r.Decisions = append(r.Decisions, found)
	estimates := lists.Map(found.Players, func(p sequential.Player) stats.Estimate {
		return stats.Estimate{Value: p.Mean, Low: p.Low, High: p.High}
	})
	return refine.Values{Problems: found.Problems, Players: estimates, Decisions: found.Players}, nil
}

// ValuesCost implements [refine.Judge].
func (r *Refinement) ValuesCost(d *prompt.Demo) int {
	if r.ByDecisions { // the least that they take; they stop early if they must
		return sequential.FirstEvaluations(len(d.Players), r.Working.Used)
	}
	return r.experiment.valuesCost(d, r.valued.Problems)
}

// Answers implements [refine.Judge].
func (r *Refinement) Answers(
	ctx context.Context, step string, problems []sample.Problem, edited ...*prompt.Demo,
) (refine.Answers, error) {
	e := r.experiment
	original := variantOf(prompt.Named{Demo: r.Original, Name: r.name})
	candidates := lists.Map(edited, func(d *prompt.Demo) *variant {
		return variantOf(prompt.Named{Demo: d, Name: r.name + " edited"})
	})
	asked := sample.Sample{Record: r.Working.Record, Problems: problems}
	t, err := e.answers(ctx, e.Own, append([]*variant{original}, candidates...), asked, step)
	if len(t.problems) == 0 {
		return refine.Answers{}, err
	}
	return refine.Answers{Problems: t.problems, Original: t.column(original), Edited: lists.Map(candidates, t.column)}, err
}

// Write implements [refine.Judge].
func (r *Refinement) Write(ctx context.Context, guide *prompt.Demo, task string) (string, error) {
	const longestStep = 128 // tokens
	session := r.experiment.Session
	request := session.Prompter.Request(guide, "", task)
	if !session.Prompter.Model.Thinks {
		request.MaxTokens = min(request.MaxTokens, longestStep)
	}
	session.Progress.Notice("Rewriting a step")
	reply, err := session.Cache.Send(ctx, request)
	switch {
	case errors.Is(err, model.ErrMissing):
		return "", errors.New("the rewritten step is not stored; run it on a server without --offline")
	case errors.Is(err, model.ErrUnanswerable):
		return "", nil
	}
	return reply.Text, err
}

// Check puts the original and the winner to the held-out problems, which is their one use.
func (r *Refinement) Check(ctx context.Context, winner *prompt.Demo) (refine.Answers, error) {
	return r.Answers(ctx, "Final check", r.HeldOut.Problems, winner)
}

// Rehearse goes through the dearest search and the check, for a plan. Decisions cannot be rehearsed,
// so it returns the forecast of their requests.
func (r *Refinement) Rehearse(ctx context.Context) (forecast replies.Count, err error) {
	for _, d := range r.Attributed() {
		var outlook pooled.Outlook
		if r.ByDecisions {
			outlook, err = r.pooledRules(d).Plan(ctx, r.experiment.Session)
			forecast.Merge(outlook.Count)
		} else {
			_, err = r.Values(ctx, d)
		}
		if err != nil {
			return forecast, err
		}
	}
	return forecast, r.rehearseEdits(ctx)
}

func (r *Refinement) rehearseEdits(ctx context.Context) error {
	if err := r.Search.Rehearse(ctx); err != nil {
		return err
	}
	// A request for a rewrite is about as long as a problem without shots.
	short := accuracy.NewSheet(gradedTrial(r.Original.WithoutShots(), ""))
	standIns := lists.First(r.HeldOut.Problems, r.MostRewrites())
	if _, err := accuracy.Fill(ctx, r.experiment.Session, "", standIns, short); err != nil {
		return err
	}
	_, err := r.Check(ctx, r.StandIn(0))
	return err
}

// DetectableGain is the smallest gain that the check would find four times in five, if a quarter of the verdicts
// change.
func (r *Refinement) DetectableGain() float64 { return accuracy.Detectable(r.HeldOut.Used, 0.25) }
