package salamander

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
)

// A study is a list of trials for each problem, and what to make of their outcomes.
type study[T any] struct {
	step     string
	problems []problem // in shuffled order
	// draw returns a problem's trials. It may be called more than once.
	draw func(problem) (trials []trial, conclude func([]outcome) T)
	// needs, if not nil, estimates from the first problems how many are needed. The run ends once it has them.
	needs func([]T) int
}

// run returns conclusions in shuffled order. After an error they are those of the longest finished run
// of problems from the start of the shuffle, since the first to finish are those with short replies.
// leftOut reports problems that the server could not answer.
func (st study[T]) run(ctx context.Context, s *session) (rows []T, leftOut bool, err error) {
	conclusions := make([]T, len(st.problems))
	d := &dispatcher{session: s, problems: st.problems, step: st.step}
	d.draw = func(k int) ([]trial, func([]outcome)) {
		trials, conclude := st.draw(st.problems[k])
		return trials, func(outcomes []outcome) { conclusions[k] = conclude(outcomes) }
	}
	answered := func(n int) (rows []T) {
		for k, c := range conclusions[:n] {
			if d.faults[k] == nil {
				rows = append(rows, c)
			}
		}
		return rows
	}
	if st.needs != nil {
		d.needs = func(n int) int {
			rows := answered(n)
			if len(rows) < firstCheck/2 {
				return n + 1
			}
			return n - len(rows) + st.needs(rows)
		}
	}
	finished, err := d.run(ctx)
	if errors.Is(err, errMissing) {
		err = st.explainMissing(ctx, s)
	}

	var lastFault error
	for k, fault := range d.faults[:finished] {
		if fault != nil {
			lastFault = fault
			s.warn("problem-failed", "Problem %s was left out: %v.", st.problems[k].ID, fault)
		} else {
			s.usage.add(d.tallies[k])
		}
	}
	if rows = answered(finished); len(rows) == 0 && err == nil {
		err = fmt.Errorf("no problem could be evaluated: %w", lastFault)
	} else if len(rows) == 0 && errors.Is(err, ErrCapped) {
		err = fmt.Errorf("no problem was finished: %w", err)
	}
	return rows, lastFault != nil, err
}

func (st study[T]) explainMissing(ctx context.Context, s *session) error {
	missing, total := 0, 0
	if err := st.survey(ctx, s, func(_ store.Key, _ endpoint.Request, reply *endpoint.Reply) error {
		if total++; reply == nil {
			missing++
		}
		return nil
	}); err != nil {
		return err
	}
	return markedError{fmt.Errorf("%d of this run's %d replies are not stored; merge the shards or read the batches that have them "+
		"(--plan with --shard counts a shard's), or run it on a server without --offline", missing, total), errMissing}
}

// inDataOrder sorts what was concluded of some of the problems.
func inDataOrder[T any](rows []T, problems []problem, id func(T) string) []T {
	place := make(map[string]int, len(problems))
	for _, p := range problems {
		place[p.ID] = p.row
	}
	slices.SortFunc(rows, func(a, b T) int { return place[id(a)] - place[id(b)] })
	return rows
}

// A tally counts what a problem's replies showed.
type tally struct {
	Graded     int `json:"graded"`
	Truncated  int `json:"truncated"`
	Looping    int `json:"looping"`
	Unanswered int `json:"unanswered"`
}

func tallyOf(outcomes []outcome) (t tally) {
	for _, o := range outcomes {
		if !o.graded {
			continue
		}
		if t.Graded++; o.answer == "" {
			t.Unanswered++
		}
		if o.looping {
			t.Looping++
		} else if o.truncated {
			t.Truncated++
		}
	}
	return t
}

func (u *Usage) add(t tally) {
	u.Graded += t.Graded
	u.Truncated += t.Truncated
	u.Looping += t.Looping
	u.Unanswered += t.Unanswered
}
