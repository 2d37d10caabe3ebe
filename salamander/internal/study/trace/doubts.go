package trace

import (
	"errors"
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// CheckSteps fails if the one solution that was asked for has no steps. Of many, it warns.
func (r *Rules) CheckSteps(found *Found, warn notice.Warn) error {
	bare := lists.Filter(found.Solutions, func(s *Solution) bool { return len(s.Steps) == 0 })
	if len(bare) == 0 {
		return nil
	}
	lacks, try := "steps", "Ask for the working to come first, with a demo or with --system 'Think step by step.'"
	if r.Cut == prompt.Expressions {
		lacks, try = "calculations", "Try --players steps."
	} else if r.Text != "" {
		try = "It must show its working first."
	}
	if r.OnlyWrong {
		warn("no-steps", "%d of the %d wrong solutions have no %s before their answers, so they were not traced. %s",
			len(bare), len(found.Solutions), lacks, try)
		return nil
	}
	return fmt.Errorf("the solution has no %s before its answer: %q. %s", lacks, words.Excerpt(bare[0].Text), try)
}

// CheckSampled fails if the server seems not to sample. Each prefix was then tried only once, however often it was
// asked for, and no interval would hold.
func (f *Found) CheckSampled() error {
	const enoughInAll, enoughOfOne = 10, 5 // with fewer rollouts, no step can be decided
	inAll, ofOne := 0, 0
	for _, s := range f.Solutions {
		if s.varied {
			return nil
		}
		for _, count := range s.Counts {
			inAll += count.Rollouts
			ofOne = max(ofOne, count.Rollouts)
		}
	}
	if inAll < enoughInAll || ofOne < enoughOfOne {
		return nil
	}
	return errors.New("from each point, the model wrote the same continuation every time, so no chance can be measured; " +
		"raise --temperature, or turn off the server's fixed seed or cache of replies and give a new --seed")
}

// Warn says why a run's findings may not mean what they seem to.
func (f *Found) Warn(warn notice.Warn) {
	smallest := 0.0
	for _, s := range f.Solutions {
		if len(s.Steps) > 0 {
			smallest = max(smallest, f.Goal.Smallest(len(s.Steps)))
		}
	}
	switch {
	case math.IsInf(smallest, 1):
		warn("few-rollouts", "With --rollouts %d, no change can be shown, however large. Raise it.", f.Goal.Most)
	case smallest > 1.5*f.Goal.Within:
		warn("few-rollouts", "With --rollouts %d, a change of under about %.0f points is unlikely to be shown.",
			f.Goal.Most, 100*smallest)
	}
}
