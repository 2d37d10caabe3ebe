package attribute

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// WarnOfSignal says what to try if no player made any difference.
func WarnOfSignal(a *result.Attribution, warn notice.Warn) {
	if a.Responded > 0 {
		return
	}
	try := "Try --reward likelihood, other problems, or a higher --limit."
	switch {
	case reward.Named(a.Reward).ScoresText:
		try = "Check that the server really scores the text it is given."
	case a.Accuracy == 0:
		try = "The model was always wrong: try easier problems (--data starter:level1), a stronger model, " +
			"or --reward likelihood."
	case a.Accuracy == 1:
		try = "The model was always right: try harder problems, or --reward likelihood."
	}
	warn("no-signal", "No problem's reward changed with the parts, so every value is 0. %s", try)
}
