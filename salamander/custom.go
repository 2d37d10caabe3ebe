package salamander

import (
	"fmt"
	"math"
	"strings"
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
	// Answer is the number or option that the grader found. If the problem's answer is neither, it is the reply's
	// last line, and Correct says whether that ends in the problem's answer.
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
	case c.Score == nil || checkReward(c.Name) == nil:
		return badOption("a custom reward needs a Score, and a Name that no built-in reward has")
	case withoutAuto(builtIn) != "":
		return badOption("a custom reward cannot go with the reward %s", builtIn)
	}
	return nil
}

func (c *CustomReward) score(p problem, text string, o outcome) (float64, error) {
	reward, err := c.Score(Response{p.Problem, text, o.answer, o.correct, o.truncated, o.reward})
	if err == nil && (math.IsNaN(reward) || math.IsInf(reward, 0)) {
		err = fmt.Errorf("it gave %v", reward)
	}
	if err != nil {
		return 0, fmt.Errorf("the reward %s: %w", c.Name, err)
	}
	return reward, nil
}

// gradeAsText is for an answer that is no number or option.
func gradeAsText(p problem, visible string) outcome {
	visible = strings.TrimSpace(visible)
	last := visible[strings.LastIndex(visible, "\n")+1:]
	bare := func(s string) string { return " " + strings.ToLower(strings.Trim(s, ` .!*"'`)) }
	return outcome{graded: true, answer: strings.Clone(last), correct: strings.HasSuffix(bare(last), bare(p.Answer))}
}
