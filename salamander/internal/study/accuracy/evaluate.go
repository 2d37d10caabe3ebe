package accuracy

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// An Evaluation is the verdicts with a demo, with its whiteboard alone, and with no shots at all.
type Evaluation struct {
	Problems                 []sample.Problem // those that were finished, in the data's order
	Demo, Whiteboard, NoDemo Column
}

// Evaluate tells whether a demo has anything to attribute. The problems that were finished come with any error.
func Evaluate(ctx context.Context, s *study.Session, d *prompt.Demo, problems []sample.Problem) (Evaluation, error) {
	nobody := game.Without(lists.Indices(len(d.Players))...)
	demo := NewSheet(game.Trial{Demo: d, Reward: reward.Correct, KeepLogprobs: true})
	whiteboard := NewSheet(game.Trial{Demo: d, Absent: nobody, Reward: reward.Correct, KeepLogprobs: true})
	noDemo := NewSheet(game.Trial{Demo: d.WithoutShots(), Reward: reward.Correct})
	_, err := Fill(ctx, s, "Evaluating", problems, demo, whiteboard, noDemo)

	finished := sample.InDataOrder(lists.Filter(problems, demo.Has))
	e := Evaluation{finished, demo.On(finished), whiteboard.On(finished), noDemo.On(finished)}
	if len(finished) > 0 && e.Whiteboard.Changed(e.Demo) == 0 {
		s.Warn("no-signal", "Removing every expression changed no verdict. Attribute with --reward likelihood, "+
			"or try problems that the model gets right about half the time.")
	}
	return e, err
}
