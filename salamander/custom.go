package salamander

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
)

// A CustomReward scores replies in your own way. With one, a problem's Answer may be any text.
type CustomReward struct {
	// Name goes in the result. It cannot be a built-in reward's.
	Name string
	// Score must give a finite number. It is called from many goroutines, and may see a reply more than once.
	Score func(Response) (float64, error)
}

// A Response is what a [CustomReward] sees.
type Response struct {
	Problem Problem
	Text    string
	// Answer is the number, formula or option that the grader found. If it cannot read the problem's answer, it is
	// the reply's last line, and Correct says whether that ends in the problem's answer.
	Answer    string
	Correct   bool
	Truncated bool
	// Confidence is the confidence reward, or 1 or 0 where the endpoint gives no log-probabilities.
	Confidence float64
}

func (c *CustomReward) check(builtIn string) error {
	switch {
	case c == nil:
		return nil
	case c.Score == nil || reward.Check(c.Name) == nil:
		return option.Bad("a custom reward needs a Score, and a Name that no built-in reward has")
	case option.WithoutAuto(builtIn) != "":
		return option.Bad("a custom reward cannot go with the reward %s", builtIn)
	}
	return nil
}

// onTopOf returns the reward whose responses have a built-in reward as their Confidence.
func (c *CustomReward) onTopOf(base *reward.Reward) *reward.Reward {
	return reward.Custom(c.Name, base, reward.Func(func(s reward.Submission) (float64, error) {
		return c.Score(Response{
			Problem:    problemOf(s.Problem.Problem),
			Text:       s.Text,
			Answer:     s.Base.Answer,
			Correct:    s.Base.Correct,
			Truncated:  s.Base.Truncated,
			Confidence: s.Base.Value,
		})
	}))
}
