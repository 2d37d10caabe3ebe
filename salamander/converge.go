package salamander

import (
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
)

// ConvergeOptions choose the problems and the reward, as in [AttributeOptions]. A nil pointer means the defaults.
type ConvergeOptions struct {
	Scale       string
	Limit, Skip int
	Seed        int64
	Reward      string
}

func (o ConvergeOptions) exact() AttributeOptions {
	return AttributeOptions{
		Scale:     o.Scale,
		Limit:     o.Limit,
		Skip:      o.Skip,
		Seed:      o.Seed,
		Reward:    o.Reward,
		Estimator: estimator.Exact,
	}
}

// A Convergence is the result of [Lab.Converge].
type Convergence struct {
	Header
	Run
	Demo    *Demo  `json:"demo"`
	Reward  string `json:"reward"`
	Repeats int    `json:"repeats"`
	// Size is the root mean square of the exact values, which is the error of guessing 0.
	Size  float64           `json:"size"`
	Steps []ConvergenceStep `json:"steps"` // paired's by cost, then salama's
	// Halves has the agreement of the exact values. Older results lack it.
	Halves []Agreement `json:"halves,omitempty"`
}

// A ConvergenceStep is one estimator at one cost.
type ConvergenceStep struct {
	Estimator   string  `json:"estimator"`
	Samples     int     `json:"samples,omitempty"`
	Budget      int     `json:"budget,omitempty"`
	Evaluations float64 `json:"evaluations"` // a problem, on average
	// Error is the root mean square error of a value on one problem. Its interval is over the repeats.
	Error float64 `json:"error"`
	Interval
	MeanError float64 `json:"mean_error"` // the same for the means over problems
}

// Converge shows how the estimators approach the exact values as their budget grows. It evaluates every coalition,
// as [Lab.Attribute] does with the exact estimator, and replays Algorithm 1 and paired on those rewards,
// which costs nothing more.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Converge(
	ctx context.Context, demo *Demo, problems Problems, options *ConvergeOptions,
) (*Convergence, error) {
	if err := checkConvergeable(demo); err != nil {
		return nil, err
	}
	ctx, s := l.startRun(ctx, "converge")
	defer s.close()
	p, stopped := s.play(ctx, demo, problems, orDefault(options).exact())
	if len(p.games) == 0 {
		return nil, stopped
	}
	replays, err := p.rules.Converge(p.games)
	if err != nil {
		return nil, err
	}
	c := &Convergence{
		Demo:    demo,
		Reward:  p.rules.Reward.Name,
		Repeats: attribution.Replays,
		Size:    attribution.TypicalSize(p.games),
		Steps:   lists.Map(replays, convergenceStepOf),
		Halves:  []Agreement{valuesAgreement(attribution.Rows(p.games))},
	}
	if c.Size == 0 {
		s.warn("no-signal",
			"Every exact value is 0, so there is nothing to converge on. Try --reward likelihood, or other problems.")
	}
	p.data.Used = len(p.games)
	c.Header, c.Run = s.record(p.data, words.Count(p.data.Used, "problem"), stopped)
	return confirmed(ctx, s, c, stopped)
}

func convergenceStepOf(r attribution.Replay) ConvergenceStep {
	return ConvergenceStep{r.Name, r.Samples, r.Budget, r.Evaluations, r.Error.Value, interval(r.Error), r.MeanError}
}

// PlanConverge says what [Lab.Converge] would cost, without generating anything.
func (l Lab) PlanConverge(ctx context.Context, demo *Demo, problems Problems, options *ConvergeOptions) (*Plan, error) {
	if err := checkConvergeable(demo); err != nil {
		return nil, err
	}
	plan, err := l.PlanAttribute(ctx, demo, problems, new(orDefault(options).exact()))
	if err == nil {
		plan.Study = "converge"
	}
	return plan, err
}

func checkConvergeable(demo *Demo) error {
	const fewest, most = 3, 10
	if err := demo.Check(); err != nil {
		return err
	}
	if n := len(demo.Expressions); n < fewest || n > most {
		return option.Bad("converge needs a demo of %d to %d expressions, and this has %d", fewest, most, n)
	}
	return nil
}

// Check reports a convergence that lacks an estimator.
func (c *Convergence) Check() error {
	if len(c.misses(estimator.Paired)) == 0 || len(c.misses(estimator.Salama)) == 0 {
		return errors.New("the result does not have steps for both estimators")
	}
	return c.Demo.Check()
}

func (c *Convergence) misses(name string) []finding.Miss {
	steps := lists.Filter(c.Steps, func(s ConvergenceStep) bool { return s.Estimator == name })
	return lists.Map(steps, func(s ConvergenceStep) finding.Miss {
		return finding.Miss{Evaluations: s.Evaluations, Error: s.Error}
	})
}

// Finding states the result in plain sentences.
func (c *Convergence) Finding() string {
	if c.Check() != nil {
		return "There are no estimates."
	}
	return finding.Convergence{
		Problems: c.Data.Used,
		Players:  len(c.Demo.Expressions),
		Size:     c.Size,
		Paired:   c.misses(estimator.Paired),
		Salama:   c.misses(estimator.Salama),
	}.String()
}
