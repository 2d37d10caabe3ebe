// Package suite sizes the paper's experiments, and draws the suites of its §4.2,
// whose numbers of expressions are spread evenly.
package suite

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Suite is the demos of one shot count.
type Suite struct {
	Pool  string
	Shots int
	Demos []Demo
}

// Named returns the demos without their parts.
func (s Suite) Named() []prompt.Named {
	return lists.Map(s.Demos, func(d Demo) prompt.Named { return d.Named })
}

// A Demo is one of a suite.
type Demo struct {
	prompt.Named
	Parts []int // the number of expressions in each shot
}

// A Size says which suites to draw.
type Size struct {
	Shots []int
	Demos int // the most for each shot count
}

// NewSize checks a user's options, and gives them a scale's defaults.
func NewSize(shots []int, demos int, s Scale) (Size, error) {
	if len(shots) == 0 {
		shots = s.Shots
	}
	if slices.ContainsFunc(shots, func(n int) bool { return len(designs(n)) == 0 }) {
		return Size{}, option.Bad("--shots takes 1, 2 and 4; for other counts, give correlate your own demos")
	}
	if most := len(designs(1)); demos > most {
		return Size{}, option.Bad("--size is %d, and the largest suite has %d demos", demos, most)
	}
	size := Size{Shots: slices.Compact(slices.Sorted(slices.Values(shots))), Demos: cmp.Or(demos, s.Demos)}
	return size, option.NotNegative("--size", demos)
}

// designs lists the numbers of expressions in the shots of each demo of a full suite.
func designs(shots int) [][]int {
	var all [][]int
	switch shots {
	case 1: // in rounds, so that any seven in a row are balanced
		for i := range 35 {
			all = append(all, []int{1 + i%7})
		}
	case 2: // the paper counts 14, and gives 6 as only 2+4 or 3+3
		for total := 2; total <= 10; total++ {
			for first := max(1, total-5); 2*first <= total; first++ {
				if total != 6 || first != 1 {
					all = append(all, []int{first, total - first})
				}
			}
		}
	case 4:
		for total := 4; total <= 16; total++ {
			all = append(all, []int{total / 4, (total + 1) / 4, (total + 2) / 4, (total + 3) / 4})
		}
	}
	return all
}

// Draw draws a suite for each shot count. A smaller one is the start of a larger one.
func Draw(p sample.Pool, size Size, seed int64) ([]Suite, error) {
	var suites []Suite
	for _, shots := range size.Shots {
		s, err := draw(p, shots, size.Demos, seed)
		if err != nil {
			return nil, err
		}
		suites = append(suites, s)
	}
	return suites, nil
}

// draw gives each shot the next row of a seeded shuffle that has its number of expressions.
// Rows serve in several demos only where the pool has too few, and never as whole demos.
func draw(p sample.Pool, shots, size int, seed int64) (Suite, error) {
	unread, stop := iter.Pull(p.Shuffled(fmt.Sprint("suite ", seed, " ", shots)))
	defer stop()
	d := dealer{unread: unread, rows: map[int][]sample.Shot{}, dealt: map[int]int{}}
	s := Suite{Pool: p.Name, Shots: shots}
	for _, parts := range lists.First(designs(shots), size) {
		var picked []sample.Shot
		for _, expressions := range parts {
			shot, reused, ok := d.next(expressions)
			if !ok || slices.Contains(picked, shot) || reused && shots == 1 {
				return Suite{}, fmt.Errorf("%s has only %s with %s, which is too few for demo %d of the %d-shot suite; "+
					"use another --pool or a lower --size", p.Name, words.Count(len(d.rows[expressions]), "row"),
					words.Count(expressions, "expression"), len(s.Demos)+1, shots)
			}
			picked = append(picked, shot)
		}
		s.Demos = append(s.Demos, Demo{Named: p.Join(picked...), Parts: parts})
	}
	return s, nil
}

// A dealer hands out rows by their number of expressions, and reads no more of the pool than that takes.
type dealer struct {
	unread func() (sample.Shot, bool)
	rows   map[int][]sample.Shot
	dealt  map[int]int
}

// next starts again from the first such row once the pool has no new one.
func (d *dealer) next(expressions int) (shot sample.Shot, reused, ok bool) {
	turn := d.dealt[expressions]
	for turn >= len(d.rows[expressions]) {
		read, more := d.unread()
		if !more {
			break
		}
		d.rows[len(read.Players)] = append(d.rows[len(read.Players)], read)
	}
	rows := d.rows[expressions]
	if len(rows) == 0 {
		return sample.Shot{}, false, false
	}
	d.dealt[expressions]++
	return rows[turn%len(rows)], turn >= len(rows), true
}

// PoolFor names the pool that goes with a data set by default.
func PoolFor(data string) string {
	switch family := Family(data); family {
	case "gsm8k", "multiarith", "svamp":
		return "gsm8k:train"
	case "mathqa", "aqua":
		return family + ":dev"
	}
	return "starter:demos"
}
