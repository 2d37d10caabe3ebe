package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// At most this many candidates of each kind are tried.
const (
	mostRemovals = 3
	mostRewrites = 2
	mostDrops    = 2
	mostSwaps    = 3
)

// propose lists the edits that the values suggest, the likeliest first, since that order breaks ties.
func (s *Search) propose(ctx context.Context, v values) ([]*Candidate, error) {
	negative := lists.Filter(v.lowestFirst(), func(i int) bool { return v.Expressions[i].Mean < 0 })
	proposals := []proposal{backed(s.removal(v, v.with(result.Hurts)...)), backed(s.corrections())}
	for _, player := range lists.First(negative, mostRemovals) {
		proposals = append(proposals, s.removal(v, player))
	}
	proposals = append(proposals, s.removal(v, negative...))
	rewrites, err := s.rewrites(ctx, v)
	if err != nil {
		return nil, err
	}
	proposals = append(proposals, rewrites...)
	proposals = append(proposals, s.shotEdits(v)...)
	proposals = append(proposals, s.noDemo())
	return s.enter(proposals...), nil
}

func backed(p proposal) proposal {
	p.backed = true
	return p
}

func (s *Search) removal(v values, players ...int) proposal {
	parts := lists.Map(players, func(player int) proposal {
		return s.edit("remove", s.Original.Removal(player, players), "", v.evidence(player))
	})
	return join("remove "+words.Numbered(v.Demo.Noun(), players), parts...)
}

func (s *Search) noDemo() proposal {
	shots := s.Original.AllShots() // if there are none, this repeats the original and is not entered
	return join("no demo", s.edit("no-demo", shots, "", "No demo is always tried, since recent models often need none."))
}

// wrongSums are in the original's offsets.
func (s *Search) wrongSums() []arith.Sum {
	var wrong []arith.Sum
	for _, shot := range s.Original.Shots {
		sums, _ := arith.Sums(s.Original.Slice(shot.Answer))
		for _, sum := range sums {
			if sum.Right {
				continue
			}
			sum.Start += shot.Answer.Start
			sum.End += shot.Answer.Start
			wrong = append(wrong, sum)
		}
	}
	return wrong
}

// answerAfter is the rest of the answer that holds a span.
func (s *Search) answerAfter(span prompt.Span) string {
	for _, shot := range s.Original.Shots {
		if shot.Answer.Holds(span) {
			return s.Original.Text[span.End:shot.Answer.End]
		}
	}
	return ""
}

func (s *Search) corrections() proposal {
	var parts []proposal
	for _, sum := range s.wrongSums() {
		written := s.Original.Slice(sum.Span)
		s.model.Warn("wrong-sum", "The demo's %s looks wrong: it comes to %.6g.", words.Excerpt(written), sum.True)
		if text, ok := sum.Corrected(written, s.answerAfter(sum.Span)); ok {
			evidence := fmt.Sprintf("As written, the calculation comes to %.6g, not %.6g.", sum.True, sum.Stated)
			parts = append(parts, s.edit("correct", sum.Span, text, evidence))
		}
	}
	return join("correct the arithmetic", parts...)
}

// shotEdits drops the shots whose players add up to least, and swaps the very least for each of the pool's.
func (s *Search) shotEdits(v values) []proposal {
	d := s.Original
	if len(d.Shots) == 0 {
		return nil
	}
	worth := make([]float64, len(d.Shots))
	for shot := range worth {
		for player, span := range d.Players {
			if d.WholeShot(shot).Holds(span) {
				worth[shot] += v.Expressions[player].Mean
			}
		}
	}
	evidence := func(shot int) string {
		if !slices.ContainsFunc(d.Players, d.WholeShot(shot).Holds) {
			return fmt.Sprintf("Shot %d has no player to speak for it.", shot+1)
		}
		return fmt.Sprintf("The values in shot %d add up to %+.3f, on %s.",
			shot+1, worth[shot], words.Count(v.Data.Used, "problem"))
	}
	leastFirst := lists.Order(len(worth), func(i, j int) int { return cmp.Compare(worth[i], worth[j]) })
	var proposals []proposal
	for _, shot := range lists.First(leastFirst, min(mostDrops, len(d.Shots)-1)) {
		drop := s.edit("drop-shot", d.WholeShot(shot), "", evidence(shot))
		proposals = append(proposals, join(fmt.Sprint("drop shot ", shot+1), drop))
	}
	least := leastFirst[0]
	for _, other := range s.Pool {
		proposals = append(proposals, s.swap(least, other, evidence(least)))
	}
	return proposals
}

// swap is reported as one edit. It is made as two, so that the demo keeps its labels.
func (s *Search) swap(shot int, other sample.Shot, evidence string) proposal {
	old := s.Original.Shots[shot]
	pair := other.Pair()
	label := s.Original.Text[old.Question.End:old.Answer.Start]
	whole := prompt.Span{Start: old.Question.Start, End: old.Answer.End}
	p := s.edit("swap-shot", whole, pair.Question+label+pair.Answer, evidence+" The new one is "+other.Name+".")
	p.name = fmt.Sprintf("swap shot %d for %s", shot+1, other.Name)
	p.changes = []prompt.Change{{Span: old.Question, Text: pair.Question}, {Span: old.Answer, Text: pair.Answer}}
	return p
}

// DrawPool takes the shots that may be swapped in.
func (s *Search) DrawPool(pool sample.Pool, seed int64) (err error) {
	if len(s.Original.Shots) == 0 {
		return errors.New("the demo has no shots to swap, so leave out --pool")
	}
	s.PoolName = pool.Name
	s.Pool, err = pool.Draw(mostSwaps, seed, s.Original)
	return err
}
