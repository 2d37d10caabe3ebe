package experiment

import (
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func (e *Experiment) rules(d prompt.Named, r *reward.Reward) (*attribute.Rules, error) {
	rules := &attribute.Rules{Demo: d.Demo, Name: d.Name, Reward: r, Seed: e.Seed, ByGroup: e.Design.Blocks > 0}
	return rules, rules.Size(attribute.Estimator(e.Design))
}

// values returns a demo's attribution, with the run that saved it, or nil if that is not to be had.
func (e *Experiment) values(
	ctx context.Context, sub *subject, d prompt.Named, s sample.Sample, step string,
) (*result.Attribution, error) {
	rules, err := e.rules(d, sub.reward)
	if err != nil {
		return nil, err
	}
	if err := sub.rekeyAuto(rules, s); err != nil {
		return nil, err
	}
	part, err := e.read(sub, archive.Values, valuesKey(rules, s, sub.reward.Name))
	if err == nil && sub.asked {
		part, err = e.completeValues(ctx, part, rules, s, step)
	}
	if err != nil || part == nil {
		return nil, err
	}
	if slices.ContainsFunc(part.Values, func(r result.ProblemValues) bool { return len(r.Values) != len(d.Players) }) {
		return nil, part.Damaged(errors.New("it does not have one value for each expression"))
	}
	groups := map[string]string{}
	for _, p := range s.Problems {
		groups[p.ID] = p.Group
	}
	for k, row := range part.Values { // they may have been others when the part was saved
		part.Values[k].Group = groups[row.ID]
	}
	a := rules.Summarise(part.Values)
	sub.take(part, a.Evaluations, 1)
	a.Header = result.NewHeader("attribute")
	a.Run = result.Run{
		Status:   run.Status(nil, len(part.Failed) > 0),
		Version:  part.Version,
		Seconds:  part.Seconds,
		Endpoint: part.Endpoint,
		Decoding: sub.Decoding,
		Data:     sample.Cover(s.Record, attribute.Groups(part.Values)),
		Seed:     e.Seed,
		Usage:    run.Usage(replies.Usage{Requests: part.Requests}, part.Tally, result.Price{}),
	}
	if sub.asked {
		e.saved += a.Evaluations
	} else {
		sub.savedTally.Add(part.Tally)
	}
	return a, nil
}

func valuesKey(r *attribute.Rules, s sample.Sample, rewardName string) func(framer) string {
	d, e := r.Demo, r.Estimator
	var problems any = sample.IDs(s.Problems)
	if r.ByGroup {
		problems = []any{problems, sample.Groups(s.Problems)}
	}
	return func(frame framer) string {
		return archive.Key(archive.Values, d.Text, frame(d), d.Players, s.Hash, problems,
			r.Seed, rewardName, e.Name, e.Samples, e.Budget)
	}
}

// completeValues returns a saved part if it is as whole as it can be, and else computes and saves a new one.
func (e *Experiment) completeValues(
	ctx context.Context, saved *archive.Part, r *attribute.Rules, s sample.Sample, step string,
) (*archive.Part, error) {
	if err := r.Reward.Suits(s.Problems); err != nil {
		return nil, err
	}
	round := r.Round(step, s.Problems)
	again := saved == nil || saved.Tally.Truncated > 0 && e.asksLonger()
	if !again && len(saved.Failed) > 0 {
		var err error
		again, err = round.CanRun(ctx, e.model)
		if err != nil {
			return nil, err
		}
	}
	if !again {
		if err := e.regradeValues(ctx, saved, r, s); err != nil {
			return nil, err
		}
		e.leaveOutAgain(saved.Failed)
		e.model.Tally.Add(saved.Tally)
		return saved, nil
	}

	effortSince := e.startEffort()
	found, err := round.Run(ctx, e.model)
	if err != nil || len(found.Answered) == 0 {
		return nil, err
	}
	part := e.newPart(archive.Values, s.Name, r.Name)
	effortSince().chargeTo(part, 1)
	part.Reward = r.Reward.Name
	part.Estimator = r.Estimator.Name
	part.Values = attribute.Rows(found.Answered)
	part.Failed = found.FailedIDs()
	part.Tally = found.Tally
	if r.Demo.Kind == prompt.Expressions { // other players are prose, which may not be ours to share
		part.Expressions = r.Demo.PlayerTexts()
	}
	return part, e.own.folder.Write(valuesKey(r, s, r.Reward.Name)(framing), part)
}
