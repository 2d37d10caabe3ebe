package trace

import (
	"errors"
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// checkModel refuses a server that cannot give the rollouts.
func (s *search) checkModel(m *run.Model) error {
	if m.Conn == nil {
		return nil
	}
	if err := m.Conn.Profile.CheckContinuesText(); err != nil {
		return err
	}
	if m.Conn.Temperature() == nil {
		return option.Bad("the server refuses temperature 0 for the solution, "+
			"so give a --temperature that it takes, such as %g", Temperature)
	}
	m.Conn.Profile.WarnOfSeed(model.Request{Temperature: s.temperature}, m.Warn)
	return nil
}

// checkSteps fails if the one solution that was asked for has no steps. Of many, it warns.
func (s *search) checkSteps(warn notice.Warn) error {
	bare := lists.Filter(s.solutions, func(one *solution) bool { return len(one.Steps) == 0 })
	if len(bare) == 0 {
		return nil
	}
	lacks, try := "steps", "Ask for the working to come first, with an example or with --system 'Think step by step.'"
	if s.Cut == prompt.Expressions {
		lacks, try = "calculations", "Try --players steps."
	} else if s.Text != "" {
		try = "It must show its working first."
	}
	if s.OnlyWrong {
		warn("no-steps", "%d of the %d wrong solutions have no %s before their answers, so they were not traced. %s",
			len(bare), len(s.solutions), lacks, try)
		return nil
	}
	return fmt.Errorf("the solution has no %s before its answer: %q. %s", lacks, words.Excerpt(bare[0].Text), try)
}

// checkSampled fails if the server seems not to sample. Each prefix was then tried only once, however often it was
// asked for, and no interval would hold.
func (s *search) checkSampled() error {
	const enoughInAll, enoughOfOne = 10, 5 // with fewer rollouts, no step can be decided
	inAll, ofOne := 0, 0
	for _, one := range s.solutions {
		if one.varied {
			return nil
		}
		for _, count := range one.counts {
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

// warnOfRollouts warns if they are too few to show the changes that were asked for.
func (s *search) warnOfRollouts(warn notice.Warn) {
	smallest := 0.0
	for _, one := range s.solutions {
		if len(one.Steps) > 0 {
			smallest = max(smallest, s.Goal.Smallest(len(one.Steps)))
		}
	}
	switch {
	case math.IsInf(smallest, 1):
		warn("few-rollouts", "With --rollouts %d, no change can be shown, however large. Raise it.", s.Goal.Most)
	case smallest > 1.5*s.Goal.Within:
		warn("few-rollouts", "With --rollouts %d, a change of under about %.0f points is unlikely to be shown.",
			s.Goal.Most, 100*smallest)
	}
}
