package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
)

// A study is a list of trials for each problem, and what to make of their outcomes.
type study[T any] struct {
	step     string
	problems []problem // in shuffled order
	// draw returns a problem's trials. It may be called more than once.
	draw func(problem) (trials []trial, conclude func([]outcome) T)
}

// A task is a problem under way. Its outcomes are dropped once it is concluded, which bounds memory.
type task struct {
	index    int
	outcomes []outcome
	left     atomic.Int64
	finish   func()
}

// A chain is one demo text, put to several problems in turn. A server's slot then reads the demo once.
type chain struct {
	trial
	links []link
}

type link struct {
	task  *task
	trial int
}

// run returns conclusions in the data's order. After an error they are those of the longest finished run
// of problems from the start of the shuffle, since the first to finish are those with short replies.
// leftOut reports problems that the server could not answer.
func (st study[T]) run(ctx context.Context, s *session) (rows []T, leftOut bool, err error) {
	values, finished := make([]T, len(st.problems)), make([]bool, len(st.problems))
	faults := make([]atomic.Pointer[error], len(st.problems))
	meter := &meter{session: s, progress: Progress{Step: st.step}}
	for _, p := range st.problems {
		trials, _ := st.draw(p)
		meter.progress.Total += int64(len(trials))
	}

	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(s.concurrency())
	follow := func(c chain) error {
		for _, l := range c.links {
			k := l.task.index
			var o outcome
			var err error
			if faults[k].Load() == nil {
				o, err = s.evaluate(groupCtx, c.trial, st.problems[k])
			}
			if f, ok := errors.AsType[*endpoint.Failure](err); ok && f.Incurable || errors.Is(err, errNoScore) {
				faults[k].Store(&err)
			} else if err != nil {
				return fmt.Errorf("problem %s: %w", st.problems[k].ID, err)
			}
			meter.tick(o.paid)
			if l.task.outcomes[l.trial] = o; l.task.left.Add(-1) == 0 {
				l.task.finish()
			}
		}
		return nil
	}
	size := blockSize(meter.progress.Total, len(st.problems), s.concurrency())
	for start := 0; start < len(st.problems) && groupCtx.Err() == nil; start += size {
		var b block
		for k := start; k < min(start+size, len(st.problems)); k++ {
			trials, conclude := st.draw(st.problems[k])
			t := b.add(k, trials)
			t.finish = func() {
				if finished[k] = true; faults[k].Load() == nil {
					values[k] = conclude(t.outcomes)
					s.tally(t.outcomes)
				}
			}
		}
		for _, c := range b.ordered() {
			if groupCtx.Err() == nil {
				group.Go(func() error { return follow(c) })
			}
		}
	}
	if err = group.Wait(); ctx.Err() != nil && slices.Contains(finished, false) {
		err = errors.Join(ctx.Err(), causeOf(ctx))
	}

	var lastFault error
	var kept []int
	for k := 0; k < len(finished) && finished[k]; k++ {
		if fault := faults[k].Load(); fault != nil {
			lastFault = *fault
			s.warn("problem-failed", "Problem %s was left out: %v.", st.problems[k].ID, lastFault)
		} else {
			kept = append(kept, k)
		}
	}
	if len(kept) == 0 && err == nil {
		err = fmt.Errorf("no problem could be evaluated: %w", lastFault)
	}
	slices.SortFunc(kept, func(a, b int) int { return st.problems[a].row - st.problems[b].row })
	for _, k := range kept {
		rows = append(rows, values[k])
	}
	return rows, lastFault != nil, err
}

// causeOf is a context's cause, if that says more than its error.
func causeOf(ctx context.Context) error {
	if cause := context.Cause(ctx); !errors.Is(cause, ctx.Err()) {
		return cause
	}
	return nil
}

// blockSize is how many problems share their chains. More saves reading demos again, but delays the
// first finished problem, leaves fewer chains to run at once, and keeps more outcomes in memory.
func blockSize(trials int64, problems, concurrency int) int {
	const most, mostOutcomes = 8, 1 << 14
	return max(1, min(most, int(trials)/(4*concurrency), mostOutcomes*problems/max(1, int(trials))))
}

// A block gathers the trials of a few problems into chains.
type block struct {
	chains []chain
	at     map[trial]int
}

func (b *block) add(index int, trials []trial) *task {
	if b.at == nil {
		b.at = map[trial]int{}
	}
	t := &task{index: index, outcomes: make([]outcome, len(trials))}
	t.left.Store(int64(len(trials)))
	for i, tr := range trials {
		if _, ok := b.at[tr]; !ok {
			b.at[tr] = len(b.chains)
			b.chains = append(b.chains, chain{trial: tr})
		}
		c := &b.chains[b.at[tr]]
		c.links = append(c.links, link{t, i})
	}
	return t
}

// ordered makes the first expression vary slowest, so that neighbours share the longest prefix.
func (b *block) ordered() []chain {
	slices.SortStableFunc(b.chains, func(x, y chain) int {
		return cmp.Compare(bits.Reverse64(uint64(y.coalition)), bits.Reverse64(uint64(x.coalition)))
	})
	return b.chains
}

func (s *session) tally(outcomes []outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range outcomes {
		if o.graded {
			s.usage.Graded++
		}
		if o.truncated {
			s.usage.Truncated++
		}
		if o.graded && o.answer == "" {
			s.usage.Unanswered++
		}
	}
}

// A meter reports progress. Its estimate counts only the time since replies began to be paid for.
type meter struct {
	session  *session
	mu       sync.Mutex
	progress Progress
	since    time.Time
	doneThen int64
}

func (m *meter) tick(paid bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := &m.progress
	if p.Done++; !paid {
		p.Cached++
	} else if m.since.IsZero() {
		m.since, m.doneThen = time.Now(), p.Done
	}
	if steps := p.Done - m.doneThen; !m.since.IsZero() && steps >= 4 {
		p.Left = time.Since(m.since) / time.Duration(steps) * time.Duration(p.Total-p.Done)
	}
	m.session.report(*p)
}
