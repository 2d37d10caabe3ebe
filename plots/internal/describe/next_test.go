package describe

import (
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestTheNextStepIsPricedAtTheRunsRate(t *testing.T) {
	run := result.Run{Seconds: 60, Price: result.Price{Prompt: 1}, Usage: result.Usage{Requests: 100, Cost: 0.5}}
	for evaluations, want := range map[int]string{
		1234:   "about 1200 more evaluations ($6.17 and 12 min at this run's rate)",
		30_000: "about 30000 more evaluations ($150.00 and 5 hours at this run's rate)",
	} {
		if got := costOf(evaluations, run); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
