package refine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Kinds of part, by what their edit does.
const (
	remove   = "remove" // a rule, or something in a shot
	dropShot = "drop-shot"
	addShot  = "add-shot"
	correct  = "correct"
)

// A part is something that one edit can take out of the original, put in, or correct.
type part struct {
	result.Edit
	name   string // or, if it has a number, what it is one of
	number int    // from 1
	shot   int    // the one in the base that it is or lies in, or −1 for a rule
	kept   bool   // it must stay as it is
	// A guarded rule is locked unless the evidence so far shows that it hurts.
	guarded, locked bool
}

// A set is the parts that a prompt has edited, in ascending order. The empty set is the original.
type set []int

// A space is the prompts that a search may choose among. Its first parts are the original's players.
type space struct {
	original *prompt.Demo
	base     *prompt.Demo // the original, with all of the pool's shots after its own
	players  string       // the kind that an edited prompt has
	parts    []part
	keep     []prompt.Span
	// A prompt has from so many to so many more shots than the original.
	fewest, most int
}

func overlap(a, b prompt.Span) bool { return a.Start < b.End && b.Start < a.End }

func (s *space) add(kind, name string, span prompt.Span, text string) *part {
	d := s.original
	p := part{name: name, kept: s.isKept(span)}
	p.Edit = result.Edit{Kind: kind, Start: span.Start, End: span.End, Before: d.Slice(span), After: text}
	p.shot = slices.IndexFunc(lists.Indices(len(d.Shots)), func(i int) bool { return d.WholeShot(i).Holds(span) })
	s.parts = append(s.parts, p)
	return &s.parts[len(s.parts)-1]
}

func (s *space) isKept(span prompt.Span) bool {
	return slices.ContainsFunc(s.keep, func(k prompt.Span) bool { return overlap(k, span) })
}

// addPlayers makes parts of the original's players, and of its other shots: all, or those that hold a player.
func (s *space) addPlayers(allShots bool) {
	d, counts := s.original, map[string]int{}
	for i, kind := range d.PlayerKinds() {
		edit, name := remove, result.NounOf(kind)
		if kind == prompt.Noun(prompt.Shots) {
			edit = dropShot
		}
		counts[kind]++
		s.add(edit, name, d.Players[i], "").number = counts[kind]
	}
	for i := range d.Shots {
		shot := d.WholeShot(i)
		if !slices.Contains(d.Players, shot) && (allShots || slices.ContainsFunc(d.Players, shot.Holds)) {
			s.add(dropShot, "example", shot, "").number = i + 1
		}
	}
}

// addCorrections makes a part of each wrong sum that can be mended.
func (s *space) addCorrections(warn notice.Warn) {
	for _, shot := range s.original.Shots {
		answer := s.original.Slice(shot.Answer)
		sums, _ := arith.Sums(answer)
		for _, sum := range lists.Filter(sums, func(sum arith.Sum) bool { return !sum.Right }) {
			written := answer[sum.Start:sum.End]
			warn("wrong-sum", "The prompt's %s looks wrong: it comes to %.6g.", words.Excerpt(written), sum.True)
			if text, ok := sum.Corrected(written, answer[sum.End:]); ok {
				at := shot.Answer.Start
				s.add(correct, words.Excerpt(written), prompt.Span{Start: at + sum.Start, End: at + sum.End}, text)
			}
		}
	}
}

// addCalculations makes a part of each of a demo's that its shot can do without. The demo has the original's text.
func (s *space) addCalculations(d *prompt.Demo) {
	for i := range d.Players {
		s.add(remove, "calculation", d.Removal(i, nil), "").number = i + 1
		if last := len(s.parts) - 1; s.parts[last].shot < 0 || !s.allows(set{last}) {
			s.parts = s.parts[:last]
		}
	}
}

// addPool makes a part of each of a pool's shots.
func (s *space) addPool(shots []sample.Shot) (err error) {
	if s.base, err = s.original.WithShots(lists.Map(shots, sample.Shot.Pair)...); err != nil {
		return err
	}
	end := s.original.AllShots().End
	for i, shot := range shots {
		p := part{name: shot.Name, shot: len(s.original.Shots) + i}
		p.Edit = result.Edit{Kind: addShot, Start: end, End: end, After: s.base.Slice(s.base.WholeShot(p.shot))}
		s.parts = append(s.parts, p)
	}
	return nil
}

// toggle returns a set with a part edited, or no longer edited. A shot that goes takes its other edits along.
func (s *space) toggle(edited set, i int) set {
	if at, found := slices.BinarySearch(edited, i); found {
		return slices.Delete(slices.Clone(edited), at, at+1)
	}
	next := append(make(set, 0, len(edited)+1), edited...)
	if p := &s.parts[i]; p.Kind == dropShot {
		next = slices.DeleteFunc(next, func(j int) bool { return s.parts[j].shot == p.shot })
	}
	at, _ := slices.BinarySearch(next, i)
	return slices.Insert(next, at, i)
}

// growth is about how many more bytes a prompt has than the original, and how many more shots.
func (s *space) growth(edited set) (bytes, shots int) {
	for _, i := range edited {
		p := &s.parts[i]
		bytes += len(p.After) - len(p.Before)
		switch p.Kind {
		case addShot:
			shots++
		case dropShot:
			shots--
		}
	}
	return bytes, shots
}

// allows reports whether a prompt may be recommended.
func (s *space) allows(edited set) bool {
	_, shots := s.growth(edited)
	if shots < s.fewest || shots > s.most {
		return false
	}
	for _, i := range edited {
		p := &s.parts[i]
		inShot := p.shot >= 0 && p.Before != "" && p.Kind != dropShot
		if p.kept || p.locked || inShot && !s.isSound(edited, p.shot) {
			return false
		}
	}
	return true
}

// isSound reports whether the edits in a shot leave a worked example: one that has its question and its answer,
// and uses no number that only deleted text gave.
func (s *space) isSound(edited set, shot int) bool {
	d, whole := s.original, s.original.Shots[shot]
	left, at := "", whole.Question.Start
	var lost []string
	stays := func(text string) bool {
		left += text
		return !slices.ContainsFunc(arith.Numbers(text), func(n string) bool { return slices.Contains(lost, n) })
	}
	question, answer := d.Slice(whole.Question), d.Slice(whole.Answer)
	for _, e := range s.edits(lists.Filter(edited, func(i int) bool { return s.parts[i].shot == shot })) {
		if e.Start < at || e.End > whole.Answer.End || s.isKept(spanOf(e)) || !stays(d.Text[at:e.Start]+e.After) {
			return false
		}
		if e.Kind == remove {
			known := arith.Numbers(left)
			isNew := func(n string) bool { return !slices.Contains(known, n) }
			lost = append(lost, lists.Filter(arith.Numbers(e.Before), isNew)...)
			question, answer = strings.Replace(question, e.Before, "", 1), strings.Replace(answer, e.Before, "", 1)
		}
		at = e.End
	}
	return stays(d.Text[at:whole.Answer.End]) && strings.TrimSpace(question) != "" && strings.TrimSpace(answer) != ""
}

func spanOf(e result.Edit) prompt.Span { return prompt.Span{Start: e.Start, End: e.End} }

// edit is a part's, among others. A player takes its sentence along if no other stays in it.
func (s *space) edit(i int, edited set) result.Edit {
	e := s.parts[i].Edit
	if e.Kind == remove && i < len(s.original.Players) {
		span := s.original.Removal(i, edited)
		e.Start, e.End, e.Before = span.Start, span.End, s.original.Slice(span)
	}
	return e
}

// edits are those of the original, in reading order.
func (s *space) edits(edited set) []result.Edit {
	edits := lists.Map(edited, func(i int) result.Edit { return s.edit(i, edited) })
	slices.SortStableFunc(edits, func(a, b result.Edit) int { return a.Start - b.Start })
	return slices.Compact(edits)
}

// demo makes a set's edits.
func (s *space) demo(edited set) *prompt.Demo {
	var changes []prompt.Change
	for i, p := range s.parts {
		if _, found := slices.BinarySearch(edited, i); p.Kind == dropShot && found || p.Kind == addShot && !found {
			changes = append(changes, prompt.Change{Span: s.base.WholeShot(p.shot)})
		}
	}
	for _, e := range s.edits(edited) {
		if e.Start >= s.original.AllShots().End {
			added := len(s.base.Text) - len(s.original.Text)
			e.Start, e.End = e.Start+added, e.End+added
		}
		if e.Kind == remove || e.Kind == correct {
			changes = append(changes, prompt.Change{Span: spanOf(e), Text: e.After})
		}
	}
	d := s.base.Apply(changes...)
	// A shot that is now the last still has the gap after it.
	const space = " \t\r\n"
	end, ending := len(strings.TrimRight(d.Text, space)), s.original.Text[len(strings.TrimRight(s.original.Text, space)):]
	if keep := end + len(ending); keep < len(d.Text) && len(d.Shots) > 0 && d.Shots[len(d.Shots)-1].Answer.End == end {
		return d.Apply(prompt.Change{Span: prompt.Span{Start: keep, End: len(d.Text)}})
	}
	return d
}

// handOver names an edited prompt, and finds its players anew.
func (s *space) handOver(edited set, name string) *result.Demo {
	d := s.demo(edited)
	if choice, _ := prompt.ParseChoice(s.players); choice.Main != prompt.Marked {
		kind := cmp.Or(choice.Main, prompt.Expressions)
		if choice.Rules {
			kind = strings.TrimPrefix(choice.Main+","+prompt.Rules, ",")
		}
		_ = d.ChoosePlayers(nil, kind) // only marks and an instruction can be missing
	}
	demo := result.DemoOf(prompt.Named{Demo: d, Name: strings.TrimSpace(name)})
	demo.Warnings = []result.Warning{} // it may well have no expression left
	return demo
}

// name is such as "without examples 1, 3; without rule 2; with pool:7".
func (s *space) name(edited set) string {
	var phrases []string
	for _, i := range edited {
		p := s.parts[i]
		verb := cmp.Or(map[string]string{addShot: "with ", correct: "correct "}[p.Kind], "without ")
		alike := lists.Filter(edited, func(j int) bool { return s.parts[j].name == p.name })
		switch {
		case p.number == 0:
			phrases = append(phrases, verb+p.name)
		case i == alike[0]:
			indices := lists.Map(alike, func(j int) int { return s.parts[j].number - 1 })
			phrases = append(phrases, verb+words.Numbered(p.name, indices))
		}
	}
	return cmp.Or(strings.Join(phrases, "; "), "original")
}
