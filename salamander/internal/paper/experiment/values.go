package experiment

import (
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Values are a demo's Shapley values on one model.
type Values struct {
	*attribution.Summary
	Name   string // the demo's
	Rules  *attribution.Rules
	Sample sample.Record
	Part   *archive.Part
}

// Metrics are the paper's metrics of a demo, beside its accuracy.
type Metrics struct {
	*Values
	Accuracy stats.Estimate
}

func (e *Experiment) rules(m *Model, d *prompt.Demo) (*attribution.Rules, error) {
	sized, err := estimator.New(len(d.Players), e.Estimator)
	return &attribution.Rules{Demo: d, Reward: m.Reward, Estimator: sized, Seed: e.Seed}, err
}

// valuesCost is the number of evaluations that a demo's values take, or 0 if it cannot be attributed.
func (e *Experiment) valuesCost(d *prompt.Demo, problems []sample.Problem) int {
	rules, err := e.rules(e.Own, d)
	if err != nil {
		return 0
	}
	return rules.Study("", problems).Size()
}

// values returns a demo's values, or nil if they are not to be had.
func (e *Experiment) values(
	ctx context.Context, m *Model, d prompt.Named, s sample.Sample, step string,
) (*Values, error) {
	rules, err := e.rules(m, d.Demo)
	if err != nil {
		return nil, err
	}
	part, err := m.savedValues(rules, s)
	if err == nil && m.asked {
		part, err = e.completeValues(ctx, part, d.Name, rules, s, step)
	}
	if err != nil || part == nil {
		return nil, err
	}
	if slices.ContainsFunc(part.Values, func(r attribution.Row) bool { return len(r.Values) != len(d.Players) }) {
		return nil, part.Damaged(errors.New("it does not have one value for each expression"))
	}
	v := &Values{
		Summary: attribution.Summarise(withUnfinished(part), m.Reward.Bounded),
		Name:    d.Name,
		Rules:   rules,
		Sample:  s.Record,
		Part:    part,
	}
	v.Sample.Used = len(part.Values)
	m.take(part, v.Evaluations, 1)
	if m.asked {
		e.Saved += v.Evaluations
	} else {
		m.unasked.Add(part.Tally)
	}
	return v, nil
}

func valuesKey(r *attribution.Rules, s sample.Sample, rewardName string) string {
	d, e := r.Demo, r.Estimator
	return archive.Key(archive.Values, d.Text, framing(d), d.Players, s.Hash, sample.IDs(s.Problems),
		r.Seed, rewardName, e.Name, e.Samples, e.Budget)
}

// savedValues finds a part by its reward. Format 1 also has parts under "auto", whatever that stood for.
func (m *Model) savedValues(r *attribution.Rules, s sample.Sample) (*archive.Part, error) {
	for _, name := range []string{r.Reward.Name, option.Auto} {
		part, err := m.folder.Read(valuesKey(r, s, name), archive.Values)
		if err != nil || part != nil && part.Reward == r.Reward.Name {
			return part, err
		}
	}
	return nil, nil
}

// completeValues returns a saved part if it is as whole as it can be, and else computes and saves a new one.
func (e *Experiment) completeValues(
	ctx context.Context, saved *archive.Part, name string, r *attribution.Rules, s sample.Sample, step string,
) (*archive.Part, error) {
	if err := r.Reward.Suits(s.Problems); err != nil {
		return nil, err
	}
	st := r.Study(step, s.Problems)
	again := saved == nil || saved.Tally.Truncated > 0 && e.asksLonger()
	if !again && len(saved.Failed) > 0 {
		var err error
		again, err = st.CanRun(ctx, e.Session)
		if err != nil {
			return nil, err
		}
	}
	if !again {
		if err := e.regradeValues(ctx, saved, r, s); err != nil {
			return nil, err
		}
		e.leaveOutAgain(saved.Failed)
		e.Session.Tally.Add(saved.Tally)
		return saved, nil
	}

	effortSince := e.startEffort()
	found, err := st.Run(ctx, e.Session)
	if err != nil || len(found.Conclusions) == 0 {
		return nil, err
	}
	part := e.newPart(archive.Values, s.Name, name)
	effortSince().chargeTo(part, 1)
	part.Reward = r.Reward.Name
	part.Estimator = r.Estimator.Name
	part.Values = attribution.Rows(found.Conclusions)
	part.Failed = found.Failed
	part.Tally = found.Tally
	if r.Demo.Kind == prompt.Expressions { // other players are prose, which may not be ours to share
		part.Expressions = r.Demo.PlayerTexts()
	}
	return part, e.Own.folder.Write(valuesKey(r, s, r.Reward.Name), part)
}

// withUnfinished returns a part's rows. One that counts unfinished replies, but does not say where they were,
// gets the slack of having them all on either side of each player.
func withUnfinished(p *archive.Part) []attribution.Row {
	isMarked := func(r attribution.Row) bool { return r.Unfinished != nil }
	if p.Tally.Truncated == 0 || slices.ContainsFunc(p.Values, isMarked) {
		return p.Values
	}
	share := min(1, 2*float64(p.Tally.Truncated)/float64(p.Tally.Graded))
	slack := stats.Slack{Below: share, Above: share}
	return lists.Map(p.Values, func(r attribution.Row) attribution.Row {
		r.Unfinished = &attribution.Unfinished{Values: slices.Repeat([]stats.Slack{slack}, len(r.Values)), Sum: slack}
		return r
	})
}
