package endpoint

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

// A Limiter finds how many requests to keep in flight.
//
// It works in rounds, each of as many replies as the limit. While doubling the limit raises the rate of
// replies, it doubles again. Then it rests a little above the last level that paid, and tries again
// now and then. A server that pushes back gets fewer at once, and regains them slowly.
// Latency is no guide here: it depends on the reply's length, and rises with a GPU's batch long before that is full.
type Limiter struct {
	most    int
	timeout time.Duration

	mu      sync.Mutex
	limit   int        // on the requests in flight
	active  int        // the requests in flight
	waiting []chan int // each is sent cuts when its turn comes
	cuts    int        // so far; a request from before the last cut says nothing of the new limit

	target     int     // what limit recovers to after a cut
	proven     int     // the last limit that paid
	provenRate float64 // replies a second at that limit, while a doubling is on trial; else 0
	restRate   float64 // the best of a rest, so that one slow round does not make the next doubling look good
	rest       int     // rounds before the next change

	excess int // refusals that recent replies have not made up for

	// The current round.
	since   time.Time
	replies int
	reached bool // it has used most of the limit, so its rate says something of that limit
}

const (
	minRound      = 16  // replies
	restRounds    = 8   // after a doubling that did not pay
	worthyGain    = 1.2 // a doubling pays if it multiplies the rate by this
	afterRefusal  = 0.7 // the share of the requests in flight that a cut leaves
	timeoutMargin = 8   // the limit grows only while the timeout is this many times a reply's latency
)

// NewLimiter starts at start and stays within most.
// It does not grow to where replies would near the timeout, if there is one.
func NewLimiter(start, most int, timeout time.Duration) *Limiter {
	return &Limiter{most: most, timeout: timeout, limit: start, target: start, proven: start}
}

// Limit is the number of requests that may be in flight now.
func (l *Limiter) Limit() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.limit
}

// do runs attempt when there is room. A nil Limiter has no limit.
func (l *Limiter) do(ctx context.Context, attempt func() error) error {
	if l == nil {
		return attempt()
	}
	cuts, ok := l.wait(ctx)
	if !ok {
		return context.Cause(ctx)
	}
	err := attempt()
	l.release(cuts, err)
	return err
}

// wait queues for a place. It returns the number of cuts at the time that it got one.
func (l *Limiter) wait(ctx context.Context) (cuts int, admitted bool) {
	turn := make(chan int, 1)
	l.mu.Lock()
	l.waiting = append(l.waiting, turn)
	l.admit()
	l.mu.Unlock()

	select {
	case cuts = <-turn:
		return cuts, true
	case <-ctx.Done():
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.Index(l.waiting, turn)
	if i < 0 { // its turn came as the context ended, so it holds a place
		return <-turn, true
	}
	l.waiting = slices.Delete(l.waiting, i, i+1)
	return 0, false
}

// release frees the place of an attempt that began after so many cuts, and learns from how it ended.
func (l *Limiter) release(cuts int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, failed := errors.AsType[*Failure](err)
	switch {
	case err == nil:
		l.excess = max(0, l.excess-1)
		l.countReply(time.Now())
	case failed && f.timedOut && cuts == l.cuts:
		l.cut()
	case failed && f.isBusy() && cuts == l.cuts:
		l.countRefusal()
	}
	l.active--
	l.admit()
}

// admit gives the free places to those who have waited longest. It and the methods below need the lock held.
func (l *Limiter) admit() {
	for l.active < l.limit && len(l.waiting) > 0 {
		l.waiting[0] <- l.cuts
		l.waiting = l.waiting[1:]
		l.active++
	}
	if l.since.IsZero() {
		l.since = time.Now()
	}
	if 4*l.active >= 3*l.limit {
		l.reached = true
	}
}

// countRefusal backs off after a burst of refusals. A full server gives one, since each refusal frees a place
// for another attempt. A server that refuses a small share at any load does not, and backing off would not help there.
func (l *Limiter) countRefusal() {
	l.excess++
	if l.excess >= burst {
		l.cut()
	}
}

// A burst is this many more refusals than replies. At a refusal in ten, chance gives one in some 60,000 attempts.
const burst = 5

// cut lowers the limit, ends any trial, and rests for a round.
func (l *Limiter) cut() {
	inFlight := min(l.limit, l.active)
	l.limit = max(1, int(afterRefusal*float64(inFlight)))
	l.cuts++
	l.provenRate = 0
	l.rest = 1
	l.replies = 0
	l.excess = 0
}

// countReply adds a reply to the round, which may end it.
func (l *Limiter) countReply(now time.Time) {
	l.replies++
	if l.replies < max(minRound, l.limit) {
		return
	}
	if l.reached {
		l.adjust(float64(l.replies) / now.Sub(l.since).Seconds())
	}
	l.since = now
	l.replies = 0
	l.reached = false
}

// adjust sets the next round's limit from the last one's replies a second.
func (l *Limiter) adjust(rate float64) {
	onTrial := l.provenRate > 0
	switch {
	case l.rest > 0:
		l.rest--
		l.restRate = max(l.restRate, rate)
	case l.limit < l.target: // recovering from a cut
		l.limit = min(l.target, l.limit+1+l.limit/16)
	case onTrial && rate < worthyGain*l.provenRate: // the doubling did not pay
		l.moveTo(l.proven + l.proven/4)
		l.provenRate = 0
		l.rest = restRounds
	case onTrial:
		l.proven = l.limit
		l.provenRate = 0
		l.tryDoubling(rate)
	default:
		l.tryDoubling(rate)
	}
}

// tryDoubling starts a trial of twice the proven limit, if there is room and time for it.
func (l *Limiter) tryDoubling(rate float64) {
	latency := float64(l.limit) / rate // in seconds, by Little's law
	hasTime := l.timeout == 0 || timeoutMargin*latency < l.timeout.Seconds()
	if l.limit >= l.most || !hasTime {
		return
	}
	l.moveTo(2 * l.proven)
	l.provenRate = max(rate, l.restRate)
	l.restRate = 0
}

func (l *Limiter) moveTo(limit int) {
	l.target = min(l.most, limit)
	l.limit = l.target
}
