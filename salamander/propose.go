package salamander

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// A candidate is the original demo after some edits.
type candidate struct {
	name    string
	edits   []Edit
	changes []prompt.Change
	demo    *prompt.Demo
	// backed is for edits that rest on a clear verdict or a wrong sum. A few unlucky problems do not end them.
	backed bool
	report int // its place among the result's candidates
}

// At most this many candidates of each kind are tried.
const (
	mostRemovals = 3
	mostRewrites = 2
	mostDrops    = 2
	mostSwaps    = 3
)

func (r *refinement) edit(kind string, span prompt.Span, text, evidence string) candidate {
	return candidate{edits: []Edit{{kind, span.Start, span.End, r.original.Slice(span), text, evidence}}, changes: []prompt.Change{{Span: span, Text: text}}}
}

// joined makes one candidate of several. Where edits overlap, the one that comes first stands.
func joined(name string, parts ...candidate) candidate {
	c := candidate{name: name}
	for _, p := range parts {
		overlaps := func(e Edit) bool {
			return slices.ContainsFunc(p.edits, func(other Edit) bool { return e.Start < other.End && other.Start < e.End })
		}
		if !slices.ContainsFunc(c.edits, overlaps) {
			c.edits, c.changes = append(c.edits, p.edits...), append(c.changes, p.changes...)
		}
	}
	return c
}

// enter applies the candidates' edits, and drops those that repeat a prompt or leave an answer empty.
func (r *refinement) enter(proposed ...candidate) (entered []*candidate) {
	seen := map[string]bool{strings.TrimSpace(r.original.Text): true}
	for _, c := range proposed {
		c.demo = r.original.Apply(c.changes...)
		if kind := c.demo.Kind; !strings.Contains(kind, prompt.Marked) { // new text brings new players
			main, _ := prompt.ParseChoice(kind)
			_ = c.demo.ChoosePlayers(nil, cmp.Or(main.Main, prompt.Expressions)) // only marks and an instruction can be missing
		}
		blank := slices.ContainsFunc(c.demo.Shots, func(s prompt.Shot) bool { return strings.TrimSpace(c.demo.Slice(s.Answer)) == "" })
		if text := strings.TrimSpace(c.demo.Text); !blank && !seen[text] && c.demo.Check() == nil {
			seen[text], c.report, entered = true, len(r.result.Candidates), append(entered, &c)
			r.result.Candidates = append(r.result.Candidates, Tried{Name: c.name, Gain: undefined, Fate: "not needed"})
		}
	}
	return entered
}

func valueEvidence(a *Attribution, i int) string {
	e := a.Expressions[i]
	within := ""
	if !math.IsNaN(float64(e.Low)) { // one problem gives no interval
		within = fmt.Sprintf(" (%+.3f to %+.3f)", e.Low, e.High)
	}
	return fmt.Sprintf("The %s's value is %+.3f%s on %s: %s.", a.Demo.Noun(), e.Mean, within, counted(len(a.Problems), "problem"), e.Verdict)
}

// byValue lists the players, the lowest first.
func byValue(a *Attribution) []int {
	return sortedIndices(len(a.Expressions), func(i, j int) int { return cmp.Compare(a.Expressions[i].Mean, a.Expressions[j].Mean) })
}

func numbersOf(indices []int) string {
	var numbers []string
	for _, i := range slices.Sorted(slices.Values(indices)) {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	return strings.Join(numbers, ", ")
}

func (r *refinement) removal(a *Attribution, players []int) candidate {
	var parts []candidate
	for _, i := range players {
		parts = append(parts, r.edit("remove", r.original.Removal(i, players), "", valueEvidence(a, i)))
	}
	return joined(fmt.Sprintf("remove %s %s", plural(len(players), a.Demo.Noun()), numbersOf(players)), parts...)
}

func (r *refinement) noDemo() candidate {
	shots := prompt.Span{Start: r.original.Shots[0].Start, End: len(r.original.Text)}
	return joined("no demo", r.edit("no-demo", shots, "", "No demo is always tried, since recent models often need none."))
}

// propose lists the edits that the values suggest, the likeliest first, since that order breaks ties.
func (r *refinement) propose(ctx context.Context, a *Attribution) ([]*candidate, error) {
	order := byValue(a)
	negative := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return a.Expressions[i].Mean >= 0 })
	harmful := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return a.Expressions[i].Verdict != Harmful })
	proposed := []candidate{r.removal(a, harmful), r.corrections()}
	proposed[0].backed, proposed[1].backed = true, true
	for _, i := range firstOf(negative, mostRemovals) {
		proposed = append(proposed, r.removal(a, []int{i}))
	}
	rewrites, err := r.rewrites(ctx, a, order)
	return r.enter(slices.Concat(proposed, []candidate{r.removal(a, negative)}, rewrites, r.shotEdits(a), []candidate{r.noDemo()})...), err
}

// wrongSums are in the original's offsets.
func (r *refinement) wrongSums() (wrong []prompt.Sum) {
	for _, shot := range r.original.Shots {
		sums, _ := prompt.Sums(r.original.Slice(shot.Answer))
		for _, s := range sums {
			if s.Start, s.End = s.Start+shot.Answer.Start, s.End+shot.Answer.Start; !s.Right {
				wrong = append(wrong, s)
			}
		}
	}
	return wrong
}

// answerAfter is the rest of the answer that holds a span.
func (r *refinement) answerAfter(s prompt.Span) string {
	for _, shot := range r.original.Shots {
		if shot.Answer.Holds(s) {
			return r.original.Text[s.End:shot.Answer.End]
		}
	}
	return ""
}

func (r *refinement) corrections() candidate {
	var parts []candidate
	for _, s := range r.wrongSums() {
		r.warn("wrong-sum", "The demo's %s looks wrong: it comes to %.6g.", excerpt(r.original.Slice(s.Span)), s.True)
		if text, ok := s.Corrected(r.original.Slice(s.Span), r.answerAfter(s.Span)); ok {
			parts = append(parts, r.edit("correct", s.Span, text, fmt.Sprintf("As written, the calculation comes to %.6g, not %.6g.", s.True, s.Stated)))
		}
	}
	return joined("correct the arithmetic", parts...)
}

// shotEdits drops the shots whose players add up to least, and swaps the very least for each of the pool's.
func (r *refinement) shotEdits(a *Attribution) (proposed []candidate) {
	d := r.original
	worth := make([]float64, len(d.Shots))
	for shot := range worth {
		for i, p := range d.Players {
			if d.WholeShot(shot).Holds(p) {
				worth[shot] += a.Expressions[i].Mean
			}
		}
	}
	order := sortedIndices(len(worth), func(i, j int) int { return cmp.Compare(worth[i], worth[j]) })
	evidence := func(shot int) string {
		if !slices.ContainsFunc(d.Players, d.WholeShot(shot).Holds) {
			return fmt.Sprintf("Shot %d has no player to speak for it.", shot+1)
		}
		return fmt.Sprintf("The values in shot %d add up to %+.3f, on %s.", shot+1, worth[shot], counted(len(a.Problems), "problem"))
	}
	for _, shot := range firstOf(order, min(mostDrops, len(order)-1)) {
		proposed = append(proposed, joined(fmt.Sprint("drop shot ", shot+1), r.edit("drop-shot", d.WholeShot(shot), "", evidence(shot))))
	}
	old := d.Shots[order[0]]
	for _, other := range r.pool {
		shot := other.demo.Shots[0]
		text := shot.Question + d.Text[old.Question.End:old.Answer.Start] + shot.Answer
		c := r.edit("swap-shot", prompt.Span{Start: old.Question.Start, End: old.Answer.End}, text, evidence(order[0])+" The new one is "+other.demo.Name+".")
		c.name = fmt.Sprintf("swap shot %d for %s", order[0]+1, other.demo.Name)
		c.changes = []prompt.Change{{Span: old.Question, Text: shot.Question}, {Span: old.Answer, Text: shot.Answer}}
		proposed = append(proposed, c)
	}
	return proposed
}
