package salamander

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
)

// SuiteOptions choose a suite. A nil pointer means the defaults.
type SuiteOptions struct {
	// Data is the problems that the demos are for. The default is the Scale's.
	Data Problems
	// Pool is where shots come from. By default it is gsm8k:train for GSM8K, MultiArith
	// and SVAMP, the dev split for MathQA and AQuA, and else starter:demos.
	Pool Problems
	// Shots lists any of 1, 2 and 4. Size is the most demos for each. Their defaults are the Scale's.
	Shots []int
	Size  int
	Seed  int64
	// Scale is by default what `%salamander use` has set, else [Paper].
	Scale string
}

// A Suite is a seeded set of demos whose numbers of expressions are spread evenly, as in the paper's §4.2.
// In full it has 35 one-shot demos, 14 two-shot and 13 four-shot. A smaller one is the start of a larger one.
type Suite struct {
	Header
	Pool  string      `json:"pool"`
	Seed  int64       `json:"seed"`
	Demos []SuiteDemo `json:"demos"`
}

// A SuiteDemo names rows of the pool. [Lab.LoadDemo] takes its Name.
type SuiteDemo struct {
	Name        string   `json:"name"`
	Parts       []int    `json:"parts"` // the number of expressions in each shot
	Expressions []string `json:"expressions"`
}

// Suite draws a suite. It asks no model.
func (l Lab) Suite(ctx context.Context, options *SuiteOptions) (*Suite, error) {
	o := orDefault(options)
	scale, err := chooseScale(o.Scale, Paper)
	if err != nil {
		return nil, err
	}
	counts, err := scale.shotCounts(o.Shots, o.Size)
	if err != nil {
		return nil, err
	}
	if o.Data.isZero() {
		o.Data.Name = scale.data
	}
	pool, err := l.orLoad(ctx, o.Pool, poolFor(o.Data.Name))
	if err != nil {
		return nil, err
	}
	s := &Suite{Header: newHeader("suite"), Pool: pool.poolName(), Seed: o.Seed}
	s.inherit(pool.Warnings)
	for _, shots := range counts {
		designs := suiteParts(shots, cmp.Or(o.Size, scale.size))
		demos, err := drawSuite(pool, designs, o.Seed)
		if err != nil {
			return nil, err
		}
		for i, d := range demos {
			s.Demos = append(s.Demos, SuiteDemo{d.Name, designs[i], d.expressionTexts()})
		}
	}
	return s, nil
}

func (s scale) shotCounts(shots []int, size int) ([]int, error) {
	if len(shots) == 0 {
		shots = s.shots
	}
	if slices.ContainsFunc(shots, func(n int) bool { return !slices.Contains(scales[Paper].shots, n) }) {
		return nil, badOption("--shots takes 1, 2 and 4; for other counts, give correlate your own demos")
	}
	if most := len(suiteParts(1, everything)); size > most {
		return nil, badOption("--size is %d, and the largest suite has %d demos", size, most)
	}
	return slices.Compact(slices.Sorted(slices.Values(shots))), notNegative("--size", size)
}

// dataFamily is a data set's name without its split, and a file's name as it is.
func dataFamily(name string) string {
	if family, _, _ := strings.Cut(strings.ToLower(name), ":"); slices.Contains(scales[Paper].grid, family) {
		return family
	}
	return name
}

func poolFor(data string) string {
	switch family := dataFamily(data); family {
	case "gsm8k", "multiarith", "svamp":
		return "gsm8k:train"
	case "mathqa", "aqua":
		return family + ":dev"
	}
	return "starter:demos"
}

// suiteParts lists the numbers of expressions in each demo's shots.
func suiteParts(shots, size int) (designs [][]int) {
	switch shots {
	case 1: // in rounds, so that any seven in a row are balanced
		for i := range 35 {
			designs = append(designs, []int{1 + i%7})
		}
	case 2: // the paper counts 14, and gives 6 as only 2+4 or 3+3
		for total := 2; total <= 10; total++ {
			for first := max(1, total-5); 2*first <= total; first++ {
				if total != 6 || first != 1 {
					designs = append(designs, []int{first, total - first})
				}
			}
		}
	case 4:
		for total := 4; total <= 16; total++ {
			designs = append(designs, []int{total / 4, (total + 1) / 4, (total + 2) / 4, (total + 3) / 4})
		}
	}
	return designs[:min(size, len(designs))]
}

// drawSuite gives each shot the next row of a seeded shuffle that has its number of expressions.
// Rows serve in several demos only where the pool has too few, and never as whole demos.
func drawSuite(pool Problems, designs [][]int, seed int64) ([]*Demo, error) {
	unread, stop := iter.Pull(shuffledShots(pool, fmt.Sprint("suite ", seed, " ", len(designs[0]))))
	defer stop()
	with, taken := map[int][]poolShot{}, map[int]int{}
	var demos []*Demo
	for _, parts := range designs {
		var shots []poolShot
		for _, n := range parts {
			for more := true; more && taken[n] >= len(with[n]); {
				var shot poolShot
				if shot, more = unread(); more {
					with[len(shot.demo.Expressions)] = append(with[len(shot.demo.Expressions)], shot)
				}
			}
			if rows := with[n]; len(rows) == 0 || slices.Contains(shots, rows[taken[n]%len(rows)]) || len(parts) == 1 && taken[n] >= len(rows) {
				return nil, fmt.Errorf("%s has only %s with %s, which is too few for demo %d of the %d-shot suite; use another --pool or a lower --size",
					pool.poolName(), counted(len(rows), "row"), counted(n, "expression"), len(demos)+1, len(parts))
			}
			shots = append(shots, with[n][taken[n]%len(with[n])])
			taken[n]++
		}
		demos = append(demos, joinShots(pool.poolName(), shots...))
	}
	return demos, nil
}
