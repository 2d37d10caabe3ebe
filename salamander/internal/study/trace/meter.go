package trace

import (
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
)

// A meter shows the rounds of a search as one step, whose total is a forecast.
type meter struct {
	found    *Found
	listener notice.Listener

	before, latest notice.Progress // of the finished rounds, and with the one under way
	firstPaid      time.Time
}

func newMeter(found *Found, listener notice.Listener) *meter {
	m := &meter{found: found, listener: listener}
	m.looked()
	return m
}

func (m *meter) frame(round notice.Progress) notice.Progress {
	m.latest = m.before.With(round, &m.firstPaid)
	return m.latest
}

func (m *meter) looked() {
	m.before = m.latest
	likely, _ := m.found.left()
	m.before.Total = m.before.Done + int64(likely)
}

func (m *meter) finish() {
	if m.latest.Done > 0 {
		m.listener.Send(m.latest.Ended())
	}
}
