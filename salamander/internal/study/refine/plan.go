package refine

import (
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Outline implements [run.Study].
func (s *Search) Outline(p *result.Plan) {
	const discord = 0.25
	attribute.OutlineDesign(p, "refine", s.Design, s.reward, s.Working.Record, s.Part(1, 0))
	p.DetectableGain = accuracy.Detectable(sample.Groups(s.HeldOut.Problems).Effective(), discord)
}

// rehearse goes through the dearest search and the check, with stand-ins for the candidates.
func (s *Search) rehearse(ctx context.Context) error {
	games, sure := s.attributed(), 0
	if len(games) > 0 && !s.byDecisions() {
		sure = s.valuesCost(games[0])
	}
	s.model.Guess(func(c *replies.Count) { widenSearch(c, sure, 0.1) })
	for _, d := range games {
		if _, err := s.values(ctx, d); err != nil {
			return err
		}
	}
	// A plan's rounds do not fail.
	for _, r := range s.dearestRounds() {
		_, _, _ = s.measure(ctx, "", r.problems, lists.Map(lists.Indices(r.candidates), s.standIn)...)
	}
	// A request for a rewrite is about as long as a problem without shots.
	short := accuracy.NewSheet(accuracy.Trial(s.Original.WithoutShots()))
	_, _ = accuracy.Fill(ctx, s.model, "", lists.First(s.HeldOut.Problems, s.mostRewritten()), short)
	_, _, err := s.measure(ctx, "", s.HeldOut.Problems, s.standIn(0))
	return err
}

// standIn is a demo as long as the original, and different for each number.
func (s *Search) standIn(number int) *prompt.Demo {
	if s.Original.HoldsSlot() { // text at its end would become a part of the slot
		other := *s.Original
		other.Settings.Body = map[string]any{"stand_in": number}
		return &other
	}
	end := prompt.Span{Start: len(s.Original.Text), End: len(s.Original.Text)}
	return s.Original.Apply(prompt.Change{Span: end, Text: fmt.Sprint(" ", number)})
}

// widenSearch gives a range to the count of the dearest search, which starts with so many evaluations that are sure.
// It takes a share of the others at least, unless it has begun: stand-ins cannot show which of its replies are stored.
func widenSearch(c *replies.Count, sure int, share float64) {
	low := 0
	if c.Cached <= sure {
		low = min(c.Missing, sure-c.Cached)
		low += int(share * float64(c.Missing-low))
	}
	c.Widen(c.Missing-low, 0)
}
