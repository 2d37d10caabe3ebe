package refine

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// proposeByDecisions lists only the edits that a decision or a wrong sum calls for, and no demo.
// If nothing hurts, the lowest open player with a negative mean is tried instead.
func (s *Search) proposeByDecisions(v values) []*Candidate {
	suspects := v.with(result.Hurts)
	sure := len(suspects) > 0
	if !sure {
		suspects = lists.First(lists.Filter(v.with(result.Open), func(i int) bool { return v.Expressions[i].Mean < 0 }), 1)
	}
	shots := s.shotsToLose(v, suspects)
	// Of equals the first wins, and a shot that has lost its one step would teach the model to skip steps.
	proposals := []proposal{s.drop(v, shots, suspects), s.removal(v, suspects...)}
	for i := range proposals {
		proposals[i].backed = sure
	}
	proposals = append(proposals, backed(s.corrections()))
	for _, shot := range lists.First(shots, 1) {
		for _, other := range s.Pool {
			proposals = append(proposals, s.swap(shot, other, s.shotEvidence(v, shot, suspects)))
		}
	}
	return s.enter(append(proposals, s.noDemo())...)
}

// with lists the players that have a decision, the lowest first.
func (v values) with(d string) []int {
	return lists.Filter(v.lowestFirst(), func(i int) bool { return v.Expressions[i].Decision == d })
}

// playersIn returns those of some players that are in a shot.
func (s *Search) playersIn(shot int, players []int) []int {
	return lists.Filter(players, func(i int) bool { return s.Original.WholeShot(shot).Holds(s.Original.Players[i]) })
}

// shotsToLose hold a suspect, and no player that helps.
func (s *Search) shotsToLose(v values, suspects []int) []int {
	return lists.Filter(lists.Indices(len(s.Original.Shots)), func(shot int) bool {
		return s.playersIn(shot, suspects) != nil && s.playersIn(shot, v.with(result.Helps)) == nil
	})
}

func (s *Search) shotEvidence(v values, shot int, suspects []int) string {
	return v.evidence(s.playersIn(shot, suspects)[0]) + " Nothing in its shot is shown to help."
}

func (s *Search) drop(v values, shots, suspects []int) proposal {
	parts := lists.Map(shots, func(shot int) proposal {
		return s.edit("drop-shot", s.Original.WholeShot(shot), "", s.shotEvidence(v, shot, suspects))
	})
	return join("drop "+words.Numbered("shot", shots), parts...)
}

// decidedCuts are the sets of players to delete for a shorter demo, the larger first:
// all that are not shown to help, and then only those that are settled.
func (v values) decidedCuts(d *prompt.Demo) [][]int {
	settled := slices.Concat(v.with(result.Hurts), v.with(result.Negligible))
	most := cutSizes(d)[0]
	cuts := [][]int{lists.First(slices.Concat(settled, v.with(result.Open)), most), lists.First(settled, most)}
	return lists.Filter(cuts, func(players []int) bool { return len(players) > 0 })
}
