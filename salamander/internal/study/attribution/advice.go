package attribution

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
)

// WarnOfSignal warns if no player made any difference.
func (s *Summary) WarnOfSignal(r *Rules, warn notice.Warn) {
	if !Varied(s.Rows) {
		WarnOfNoSignal(r.Reward, s.Accuracy.Value, warn)
	}
}

// WarnOfNoSignal says what to try when no player made any difference, given the whole demo's accuracy.
func WarnOfNoSignal(r *reward.Reward, accuracy float64, warn notice.Warn) {
	try := "Try --reward likelihood, other problems, or a higher --limit."
	switch {
	case r.ScoresText:
		try = "Check that the server really scores the text it is given."
	case accuracy == 0:
		try = "The model was always wrong: try easier problems (--data starter:level1), a stronger model, " +
			"or --reward likelihood."
	case accuracy == 1:
		try = "The model was always right: try harder problems, or --reward likelihood."
	}
	warn("no-signal", "No problem's reward varied across coalitions, so every value is 0. %s", try)
}

// WarnOfPrecision warns if a precision was asked for and not reached. total is the number of problems in the data.
func (s *Summary) WarnOfPrecision(precision float64, total int, warn notice.Warn) {
	if precision == 0 || len(s.Rows) == 1 {
		return
	}
	if needed := s.ProblemsNeeded(precision); needed > len(s.Rows) {
		warn("imprecise", "The widest interval is ±%.3g, above --precision %g. "+
			"That may take up to %d problems; the data has %d.", s.widestInterval(), precision, needed, total)
	}
}
