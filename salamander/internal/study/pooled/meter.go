package pooled

import (
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A meter shows the rounds of a run as one step, whose total is a forecast, and tells of players as they are found.
type meter struct {
	rules    *Rules
	listener notice.Listener
	told     []sequential.Decision

	before notice.Progress // of the finished rounds, with the total that they forecast
	latest notice.Progress

	firstPaid time.Time
}

func newMeter(r *Rules, s *study.Session) *meter {
	n := len(r.Demo.Players)
	m := &meter{rules: r, listener: s.Progress, told: make([]sequential.Decision, n)}
	m.before.Players = n
	return m
}

// frame turns a round's report into the run's.
func (m *meter) frame(round notice.Progress) notice.Progress {
	m.latest = m.before.With(round, &m.firstPaid)
	return m.latest
}

func (m *meter) looked(report sequential.Report) {
	m.before = m.latest
	m.before.Players = len(report.Players)
	m.before.Settled = 0
	for i, p := range report.Players {
		if p.Decision != sequential.Open {
			m.before.Settled++
		}
		if p.Decision.HasSign() && p.Decision != m.told[i] && report.Stop == "" {
			d := m.rules.Demo
			m.listener.Notice("Found: %s %d %s (%s)", prompt.Noun(d.Kind), i+1, p.Decision, words.Excerpt(d.Slice(d.Players[i])))
		}
		m.told[i] = p.Decision
	}
	// A forecast that needs other data says nothing of how long this run goes on.
	m.before.Total = 0
	if report.More.Problems == 0 {
		m.before.Total = m.before.Done + int64(report.More.Evaluations)
	}
	if report.Stop != "" && report.Stop != sequential.Cut && m.latest.Done > 0 {
		m.listener.Send(m.before.Ended())
	}
}
