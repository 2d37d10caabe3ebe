package attribute

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// A table holds a game's evaluations: by a problem's index, and then by the players that are absent.
type table struct {
	outcomes []map[shapley.Set]reward.Outcome
	// out marks the problems that failed, or that are another shard's.
	out []bool
	// anyRight says that some prompt has got some problem right.
	anyRight bool
}

// A lot is some evaluations of one problem.
type lot struct {
	problem  int
	absent   []shapley.Set
	outcomes []*reward.Outcome // once they are asked for
}

func newTable(problems int) *table {
	return &table{outcomes: make([]map[shapley.Set]reward.Outcome, problems), out: make([]bool, problems)}
}

// ofWhole returns what holds for any other game on the same prompt.
func (t *table) ofWhole() *table {
	next := newTable(len(t.out))
	next.out, next.anyRight = slices.Clone(t.out), t.anyRight
	for k, outcomes := range t.outcomes {
		if whole, known := outcomes[""]; known {
			next.outcomes[k] = map[shapley.Set]reward.Outcome{"": whole}
		}
	}
	return next
}

// lacking returns the part of a lot that has not been evaluated.
func (t *table) lacking(l lot) lot {
	l.absent = lists.Filter(l.absent, func(absent shapley.Set) bool {
		_, known := t.outcomes[l.problem][absent]
		return !known
	})
	return l
}

// get returns a lot's outcomes, or false if some are lacking.
func (t *table) get(l lot) ([]reward.Outcome, bool) {
	outcomes := lists.Map(l.absent, func(absent shapley.Set) reward.Outcome { return t.outcomes[l.problem][absent] })
	return outcomes, t.lacking(l).absent == nil
}

func (t *table) add(l lot) {
	if t.outcomes[l.problem] == nil {
		t.outcomes[l.problem] = map[shapley.Set]reward.Outcome{}
	}
	for i, o := range l.outcomes {
		t.outcomes[l.problem][l.absent[i]] = *o
		t.anyRight = t.anyRight || o.Score() > 0
	}
}

// drop leaves a problem out whole.
func (t *table) drop(problem int) { t.out[problem], t.outcomes[problem] = true, nil }

// counts are of the evaluations, and of the problems whose rewards were not all the same.
func (t *table) counts() (evaluations, responded int) {
	for _, outcomes := range t.outcomes {
		values := map[float64]bool{}
		for _, o := range outcomes {
			values[o.Value] = true
		}
		evaluations += len(outcomes)
		responded += min(1, max(0, len(values)-1))
	}
	return evaluations, responded
}
