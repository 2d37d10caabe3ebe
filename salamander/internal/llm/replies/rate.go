package replies

import (
	"math"
	"sync"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Rate is how fast a server answered a run. Its JSON is kept among the cache's notes.
type Rate struct {
	Replies  int     `json:"replies"`
	Latency  float64 `json:"latency"`   // mean seconds
	InFlight float64 `json:"in_flight"` // the mean number, while there were any
	Tokens   float64 `json:"tokens"`    // of a reply, on average
	// Most is the number of requests that the run might have had in flight.
	Most int `json:"most"`
}

// Rate returns that of the run so far, given its limit on requests in flight. It is false if too little was sent.
func (l *Ledger) Rate(most int) (Rate, bool) {
	const enoughToTell = 8
	usage := l.Usage()
	t := &l.traffic
	t.mu.Lock()
	defer t.mu.Unlock()
	if usage.Requests < enoughToTell || t.answered == 0 || t.busy <= 0 {
		return Rate{}, false
	}
	replies := float64(usage.Requests)
	return Rate{
		Replies:  usage.Requests,
		Latency:  t.answered.Seconds() / replies,
		InFlight: t.answered.Seconds() / t.busy.Seconds(),
		Tokens:   float64(usage.Tokens.Completion) / replies,
		Most:     most,
	}, true
}

// Seconds forecasts the time of a run with up to most requests in flight.
func (r Rate) Seconds(f Forecast, most int) result.Range {
	const (
		unsteady = 1.5  // a server's speed, from run to run
		settled  = 1000 // replies, by which a run has found how many a server takes at once
		headroom = 8    // how many times more that may be, before then
	)
	if f.Requests.High == 0 {
		return result.Range{}
	}
	fewest := min(r.InFlight, float64(most))
	widest := r.InFlight * max(1, float64(most)/float64(max(1, r.Most)))
	if r.Replies < settled {
		widest *= headroom
	}
	widest = min(widest, float64(most))
	// A reply's time lies between one that is fixed and one in proportion to its length.
	inRequests := func(tokens float64) float64 { return tokens / max(1, r.Tokens) }
	least, greatest := f.Requests.Low, f.Requests.High
	if f.Completion.High > 0 {
		least, greatest = min(least, inRequests(f.Completion.Low)), max(greatest, inRequests(f.Completion.High))
	}
	return result.Range{
		Low:  least / widest * r.Latency / unsteady,
		High: math.Ceil(greatest/fewest) * r.Latency * unsteady,
	}
}

// traffic times the attempts at a server.
type traffic struct {
	mu       sync.Mutex
	flying   int
	since    time.Time     // when the server last ceased to be idle
	busy     time.Duration // before then
	answered time.Duration // the sum over the attempts that were
	slowest  time.Duration // of those
}

func (t *traffic) depart() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if t.flying == 0 {
		t.since = now
	}
	t.flying++
	return now
}

func (t *traffic) arrive(began time.Time, answered bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	t.flying--
	if t.flying == 0 {
		t.busy += now.Sub(t.since)
	}
	if answered {
		t.answered += now.Sub(began)
		t.slowest = max(t.slowest, now.Sub(began))
	}
}

func (t *traffic) inFlight() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.flying
}

func (t *traffic) slowestReply() time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.slowest
}
