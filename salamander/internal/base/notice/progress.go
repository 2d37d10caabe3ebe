package notice

import (
	"fmt"
	"sync"
	"time"
)

// A Progress is the state of a slow step. The root package's Progress explains its fields.
type Progress struct {
	Step             string
	Done, Total      int64
	Bytes            bool
	Cached           int64
	Left             time.Duration
	Cost, CostLeft   float64
	Settled, Players int
}

// With adds a round that is under way to the report of the rounds before it, whose Total is a forecast or 0.
// It sets firstPaid when the first reply is paid for, and times the rest from there.
func (r Progress) With(round Progress, firstPaid *time.Time) Progress {
	hasForecast := r.Total > 0
	r.Step = round.Step
	r.Total = max(r.Total, r.Done+round.Total)
	r.Done += round.Done
	r.Cached += round.Cached
	r.Cost = round.Cost
	// An earlier forecast may have been withdrawn.
	r.Left = 0
	r.CostLeft = 0

	paid := r.Done - r.Cached
	if paid > 0 && firstPaid.IsZero() {
		*firstPaid = time.Now()
	}
	if hasForecast && paid > 1 {
		left := float64(r.Total - r.Done)
		r.Left = time.Duration(left / float64(paid-1) * float64(time.Since(*firstPaid)))
		r.CostLeft = left / float64(paid) * r.Cost
	}
	return r
}

// Ended is the report of a step that has nothing left, whatever its total was.
func (r Progress) Ended() Progress {
	r.Total = r.Done
	r.Left = 0
	r.CostLeft = 0
	return r
}

// A Listener receives reports. It is nil if nobody listens.
type Listener func(Progress)

// Send passes a report on, if anybody listens.
func (f Listener) Send(r Progress) {
	if f != nil {
		f(r)
	}
}

// Notice sends a report that has no counts.
func (f Listener) Notice(format string, args ...any) {
	f.Send(Progress{Step: fmt.Sprintf(format, args...)})
}

// OneAtATime returns a Listener that many goroutines may call, and whose calls of f never overlap.
func OneAtATime(f Listener) Listener {
	var mu sync.Mutex
	return func(r Progress) {
		mu.Lock()
		defer mu.Unlock()
		f(r)
	}
}
