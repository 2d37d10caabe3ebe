package schedule

import (
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
)

// A meter reports progress. Its estimates count only the work since replies began to be paid for.
type meter struct {
	listener notice.Listener
	ledger   *replies.Ledger
	report   notice.Progress
	upTo     []int64 // evaluations in the first k problems

	firstPaid     time.Time
	doneWhenFirst int64
	costBefore    float64 // of the call's earlier studies
}

func newMeter(w Work, ledger *replies.Ledger, listener notice.Listener) *meter {
	if whole := listener; whole != nil && w.Frame != nil {
		listener = func(r notice.Progress) { whole(w.Frame(r)) }
	}
	m := &meter{listener: listener, ledger: ledger, report: notice.Progress{Step: w.Step}, upTo: []int64{0}}
	if listener != nil { // counting draws every task
		for k := range w.IDs {
			m.upTo = append(m.upTo, m.upTo[k]+int64(w.Task(k).Size()))
		}
	}
	m.costBefore = ledger.Spent().Cost
	m.expect(len(w.IDs))
	return m
}

// size is the number of evaluations in the work, or 0 if nobody listens.
func (m *meter) size() int { return int(m.upTo[len(m.upTo)-1]) }

// expect sets the number of problems that the run is thought to take.
func (m *meter) expect(problems int) { m.report.Total = m.upTo[min(problems, len(m.upTo)-1)] }

// tick counts one evaluation.
func (m *meter) tick(paid bool) {
	r := &m.report
	r.Done++
	r.Total = max(r.Total, r.Done)
	r.Cost = m.ledger.Spent().Cost
	if !paid {
		r.Cached++
	} else if m.firstPaid.IsZero() {
		m.firstPaid = time.Now()
		m.doneWhenFirst = r.Done
	}
	const enoughToTell = 4
	if timed := r.Done - m.doneWhenFirst; !m.firstPaid.IsZero() && timed >= enoughToTell {
		ratio := float64(r.Total-r.Done) / float64(timed)
		r.Left = time.Duration(ratio * float64(time.Since(m.firstPaid)))
		r.CostLeft = ratio * (r.Cost - m.costBefore)
	}
	m.listener.Send(*r)
}

// finish leaves the last line true of a run that needed less than its total.
func (m *meter) finish() {
	r := m.report
	if r.Done == 0 || r.Done >= r.Total {
		return
	}
	m.listener.Send(r.Ended())
}
