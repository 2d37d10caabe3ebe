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

	firstPaid     time.Time
	doneWhenFirst int64
	costBefore    float64 // of the call's earlier studies
}

func newMeter(w Work, ledger *replies.Ledger, listener notice.Listener) *meter {
	if whole := listener; whole != nil && w.Frame != nil {
		listener = func(r notice.Progress) { whole(w.Frame(r)) }
	}
	m := &meter{listener: listener, ledger: ledger, report: notice.Progress{Step: w.Step}}
	if listener != nil { // counting draws every task
		for k := range w.IDs {
			m.report.Total += int64(w.Task(k).Size())
		}
	}
	m.costBefore = ledger.Spent().Cost
	return m
}

// tick counts one evaluation.
func (m *meter) tick(paid bool) {
	r := &m.report
	r.Done++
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
