package sample

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Split is the problems that a study works on, and those that it holds out to measure accuracy.
type Split struct {
	Working, HeldOut Sample
}

// Part describes the split in a plan, for so many demos of so many shots.
func (s Split) Part(demos, shots int) result.PlanPart {
	return result.PlanPart{
		Data: s.Working.Name, Shots: shots, Demos: demos, Problems: s.Working.Used, HeldOut: s.HeldOut.Used,
	}
}

// Consecutive works on a window of the shuffle, and holds out the problems that come next: so many, or all for 0.
// No group has problems in both.
func (d Data) Consecutive(w Window, heldOut int, warn notice.Warn, demos ...*prompt.Demo) (Split, error) {
	all, err := d.shuffle(w.Seed, demos)
	if err := cmp.Or(err, option.NotNegative("--skip", w.Skip)); err != nil {
		return Split{}, err
	}
	spareGroups(all.Problems[min(w.Skip, all.Total):], cmp.Or(w.Limit, DefaultLimit))
	working, err := d.take(all, w, warn, demos)
	if err != nil {
		return Split{}, err
	}
	var rest Sample
	if next := w.Skip + working.Limit; next < len(d.Rows) {
		if rest, err = d.take(all, Window{Limit: All, Skip: next, Distinct: true}, warn, demos); err != nil {
			return Split{}, err
		}
	}
	limit := cmp.Or(heldOut, len(rest.Problems))
	worked := map[string]bool{}
	for _, p := range working.Problems {
		worked[p.Group] = p.Group != ""
	}
	unrelated := func(p Problem) bool { return !worked[p.Group] }
	rest.Problems = lists.Filter(withoutRepeats(rest.Problems, working.Problems), unrelated)
	rest = rest.First(limit)
	if rest.Used == 0 {
		return Split{}, option.Bad("the values take all %s of %s, which leaves none for accuracy; "+
			"lower --limit, or give --same-problems", counted(all.Problems, "problem"), d.Name)
	}
	return Split{Working: working, HeldOut: rest}, nil
}

// spareGroups reorders problems so that the first n leave some groups untouched. They come from the earliest groups
// that hold n problems, or a third of them all if that is more.
func spareGroups(problems []Problem, n int) {
	groups := Groups(problems)
	taken, held := 0, 0
	for sizes := groups.Sizes(); taken < len(sizes) && held < max(n, len(problems)/3); taken++ {
		held += int(sizes[taken])
	}
	var first, rest []Problem
	for k, p := range problems {
		if groups[k] < taken && len(first) < n {
			first = append(first, p)
		} else {
			rest = append(rest, p)
		}
	}
	copy(problems, append(first, rest...))
}

// counted is such as "90 problems (6 groups of related ones)".
func counted(problems []Problem, noun string) string {
	text := words.Count(len(problems), noun)
	if groups := countIfFewer(Groups(problems)); groups > 0 {
		text += " (" + words.Count(groups, "group") + " of related ones)"
	}
	return text
}

// Deal puts a third of all the groups to work, and holds out the rest. A group's part depends only on the seed and
// its first wording, so no other size, and no related question, can carry a problem across.
// The window's Skip passes over what a limit of that size would take. heldOut is the number wanted, or 0.
func (d Data) Deal(w Window, heldOut int, warn notice.Warn, demos ...*prompt.Demo) (Split, error) {
	all, err := d.Take(Window{Limit: All, Seed: w.Seed, Distinct: true}, warn, demos...)
	if err := cmp.Or(err, option.NotNegative("--skip", w.Skip)); err != nil {
		return Split{}, err
	}
	var working, rest []Problem
	firsts := map[string]Problem{}
	for _, p := range slices.Backward(InDataOrder(all.Problems)) {
		firsts[cmp.Or(p.Group, p.ID)] = p
	}
	for _, p := range all.Problems {
		lot := sha256.Sum256(fmt.Appendf(nil, "part %d %s", w.Seed, firsts[cmp.Or(p.Group, p.ID)].wording()))
		if lot[0] < 256/3 {
			working = append(working, p)
		} else {
			rest = append(rest, p)
		}
	}
	working = working[min(w.Skip/3, len(working)):]
	rest = rest[min(w.Skip-w.Skip/3, len(rest)):]
	if len(working) == 0 || len(rest) == 0 {
		return Split{}, fmt.Errorf("%s are too few to split into a part to choose on and a part to check on",
			counted(append(working, rest...), "distinct problem"))
	}
	WarnIfFewer(warn, "--held-out", heldOut, len(rest), d.Name)
	all.Skip = w.Skip
	return Split{Working: Sample{all.Record, working}, HeldOut: Sample{all.Record, rest}}, nil
}

// WarnIfFewer warns that a source has less than a flag asks for.
func WarnIfFewer(warn notice.Warn, flag string, asked, got int, source string) {
	if got < asked {
		warn("fewer", "%s is %d, and %s has only %d to give.", flag, asked, source, got)
	}
}
