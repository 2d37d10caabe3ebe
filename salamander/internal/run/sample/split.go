package sample

import (
	"cmp"
	"crypto/sha256"
	"fmt"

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
func (d Data) Consecutive(w Window, heldOut int, warn notice.Warn, demos ...*prompt.Demo) (Split, error) {
	working, err := d.Take(w, warn, demos...)
	if err != nil {
		return Split{}, err
	}
	var rest Sample
	if next := w.Skip + working.Limit; next < len(d.Rows) {
		rest, err = d.Take(Window{Limit: All, Skip: next, Seed: w.Seed, Distinct: true}, warn, demos...)
		if err != nil {
			return Split{}, err
		}
	}
	limit := cmp.Or(heldOut, len(rest.Problems))
	rest.Problems = withoutRepeats(rest.Problems, working.Problems)
	rest = rest.First(limit)
	if rest.Used == 0 {
		return Split{}, option.Bad("the values take all %d problems of %s, which leaves none for accuracy; "+
			"lower --limit, or give --same-problems", len(d.Rows), d.Name)
	}
	WarnIfFewer(warn, "--held-out", heldOut, rest.Used, d.Name)
	return Split{Working: working, HeldOut: rest}, nil
}

// Deal puts a third of all the shuffled problems to work, and holds out the rest. A problem's part depends only
// on the seed and its wording, so no other size, and no repeated question, can carry it across.
// The window's Skip passes over what a limit of that size would take. heldOut is the number wanted, or 0.
func (d Data) Deal(w Window, heldOut int, warn notice.Warn, demos ...*prompt.Demo) (Split, error) {
	all, err := d.Take(Window{Limit: All, Seed: w.Seed, Distinct: true}, warn, demos...)
	if err := cmp.Or(err, option.NotNegative("--skip", w.Skip)); err != nil {
		return Split{}, err
	}
	var working, rest []Problem
	for _, p := range all.Problems {
		lot := sha256.Sum256(fmt.Appendf(nil, "part %d %s", w.Seed, p.wording()))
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
			words.Count(len(working)+len(rest), "distinct problem"))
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
