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
