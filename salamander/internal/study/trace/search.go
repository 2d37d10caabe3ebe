package trace

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
)

func (r *Rules) search(ctx context.Context, s *study.Session, found *Found) error {
	sampling := s.Prompter.At(r.Temperature)
	meter := newMeter(found, s.Progress)
	for {
		round := r.nextRound(sampling, found, s.Cache.Ledger.HasCaps())
		if len(round) == 0 {
			meter.finish()
			return nil
		}
		found.unfinished = workOf("Tracing", lists.Map(round, func(r rollout) *attempt { return r.attempt }))
		found.unfinished.Frame = meter.frame
		report, err := s.Runner.Run(ctx, found.unfinished)
		for k, fault := range report {
			round[k].record(s, fault)
		}
		if err != nil {
			return err
		}
		meter.looked()
	}
}

// nextRound takes a few solutions abreast, to keep a server busy. Under a cap it is better to finish each in turn.
func (r *Rules) nextRound(p *game.Prompter, found *Found, capped bool) []rollout {
	abreast := 8
	if capped {
		abreast = 1
	}
	var round []rollout
	for _, s := range found.Solutions {
		if s.Finished || s.failed || abreast == 0 {
			continue
		}
		more := found.Goal.Next(s.Counts)
		if more == nil {
			s.Finished = true
			continue
		}
		abreast--
		for steps, n := range more {
			round = append(round, r.rollouts(p, s, steps, n)...)
		}
	}
	return round
}

// record counts a rollout. To leave out only those that fail would bias the rest, so one ends its solution's search.
func (r rollout) record(s *study.Session, fault error) {
	switch {
	case r.solution.failed:
	case fault != nil:
		r.solution.failed = true
		s.LeftOut = true
		s.Warn("problem-failed", "The search of problem %s ended early: %v.", r.problem.ID, fault)
	default:
		s.Tally.Count(r.reply.Verdict)
		r.solution.add(r.steps, r.reply)
	}
}
