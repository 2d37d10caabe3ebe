// Package run tries prompts on problems, in rounds, for every study.
//
// A [Run] is one call. It is handed its models, which share its caps, its warnings and its bill. A study puts a [Round]
// to a [Model], or has [Rounds] drive a [Search] whose rounds depend on the replies. A plan is a run that only counts.
package run

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Version is the module's.
const Version = "0.1.0"

// A Run is what the models and the rounds of one call share. Its rounds run one at a time.
type Run struct {
	Ledger   *replies.Ledger
	Progress notice.Listener
	// Planning makes it a plan: its rounds are counted, and nothing is sent.
	Planning bool

	// Tally counts the replies behind the conclusions so far.
	Tally reward.Tally
	// Partial says that the result lacks something that the server could not answer.
	Partial bool

	models  []*Model
	started time.Time
	clock   *replies.Clock // nil without a limit on time
	billed  bool           // a result says what was spent

	answered map[string]bool // by id; false for a problem that was left out of any round
	failed   []string
	cause    error // of the first of those

	mu       sync.Mutex // guards warnings, which a reply in flight may add to
	warnings result.Header
}

// New starts a run that has no price, no caps and no model yet.
func New() *Run { return &Run{Ledger: new(replies.Ledger), started: time.Now()} }

// Add hands the run a model.
func (r *Run) Add(m *Model) *Model {
	m.Run, m.Cache.Ledger = r, r.Ledger
	r.models = append(r.models, m)
	return m
}

// WithTimeLimit returns a context that ends within limit, with a cause that matches [model.ErrCapped].
func (r *Run) WithTimeLimit(ctx context.Context, limit time.Duration) (_ context.Context, stop func()) {
	r.clock = new(replies.Clock)
	return r.clock.Start(ctx, limit)
}

// Warn implements [notice.Warn]. It is safe for concurrent use.
func (r *Run) Warn(code, format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings.Warn(code, format, args...)
}

// Inherit takes over the warnings about the run's inputs.
func (r *Run) Inherit(warnings []result.Warning) {
	for _, w := range warnings {
		r.Warn(w.Code, "%s", w.Message)
	}
}

// Header starts a result of a kind, with the warnings so far.
func (r *Run) Header(kind string) result.Header {
	r.mu.Lock()
	defer r.mu.Unlock()
	return result.NewHeader(kind, r.warnings.Warnings...)
}

// LeaveOut notes that a problem is missing from the result.
func (r *Run) LeaveOut(id string, cause error) {
	r.Partial = true
	r.cause = cmp.Or(r.cause, cause)
	if answered, known := r.answered[id]; answered || !known {
		r.failed = append(r.failed, id)
	}
	r.count(id, false)
}

// count notes that a problem was tried. One that failed once stays failed.
func (r *Run) count(id string, answered bool) {
	if r.answered == nil {
		r.answered = map[string]bool{}
	}
	before, known := r.answered[id]
	r.answered[id] = answered && (before || !known)
}

// reportLeftOut warns of the problems that were left out, and returns them with their share of those that were
// tried. The result rests on at least so many others.
func (r *Run) reportLeftOut(used int) result.LeftOut {
	if len(r.failed) == 0 {
		return result.LeftOut{}
	}
	tried := max(len(r.answered), used+len(r.failed))
	share := float64(len(r.failed)) / float64(tried)
	r.Warn("problem-failed", "Of %d problems, %d could not be evaluated. Leaving them out could move an accuracy by "+
		"%.1f points, and a difference or a value by twice that. Problem %s: %v.",
		tried, len(r.failed), 100*share, r.failed[0], r.cause)
	return result.LeftOut{Problems: r.failed, Share: share}
}

// Confirm fails if a model has changed under the run.
func (r *Run) Confirm(ctx context.Context) (err error) {
	for _, m := range r.models {
		err = cmp.Or(err, m.Conn.Confirm(ctx))
	}
	return err
}

// Close tells what a run without a result has spent, and keeps the model's rate for later plans.
func (r *Run) Close() {
	r.sayBill()
	if len(r.models) == 1 { // the ledger times all models together
		r.models[0].noteRate()
	}
}
