package salamander

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// ConvergeOptions choose the problems and the reward, as in [AttributeOptions]. A nil pointer means the defaults.
type ConvergeOptions struct {
	Scale       string
	Limit, Skip int
	Seed        int64
	Reward      string
}

func (o ConvergeOptions) exact() *AttributeOptions {
	return &AttributeOptions{Scale: o.Scale, Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Reward: o.Reward, Estimator: exact}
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

const (
	convergenceRepeats = 30
	maxConvergePlayers = 10
)

// Converge shows how the estimators approach the exact values as their budget grows. It evaluates every coalition,
// as [Lab.Attribute] does with the exact estimator, and replays Algorithm 1 and paired on those rewards, which costs nothing more.
//
// If the run stops early, the error comes with a result for the problems that were finished, unless there are none.
func (l Lab) Converge(ctx context.Context, demo *Demo, problems Problems, options *ConvergeOptions) (*Convergence, error) {
	if err := checkConvergeable(demo); err != nil {
		return nil, err
	}
	ctx, cancel := l.withTimeCap(ctx)
	defer cancel()
	a := &Attribution{Header: newHeader("converge")}
	s, st, err := l.attribution(ctx, a, demo, problems, *orDefault(options).exact(), false)
	if err != nil {
		return nil, err
	}
	defer s.close()
	games, leftOut, err := st.run(ctx, s)
	if len(games) == 0 {
		return nil, err
	}
	a.Data.Used = len(games)
	c := &Convergence{Demo: demo, Reward: a.Reward, Repeats: convergenceRepeats}
	if c.replay(games); c.Size == 0 {
		a.warn("no-signal", "Every exact value is 0, so there is nothing to converge on. Try --reward likelihood, or other problems.")
	}
	c.Run = s.record(a.Data, leftOut, err)
	c.Header = a.Header
	return c, err
}

// PlanConverge says what [Lab.Converge] would cost, without generating anything.
func (l Lab) PlanConverge(ctx context.Context, demo *Demo, problems Problems, options *ConvergeOptions) (*Plan, error) {
	if err := checkConvergeable(demo); err != nil {
		return nil, err
	}
	plan, err := l.PlanAttribute(ctx, demo, problems, orDefault(options).exact())
	if err == nil {
		plan.Study = "converge"
	}
	return plan, err
}

func checkConvergeable(demo *Demo) error {
	if err := demo.Check(); err != nil {
		return err
	} else if n := len(demo.Expressions); n < 3 || n > maxConvergePlayers {
		return badOption("converge needs a demo of 3 to %d expressions, and this has %d", maxConvergePlayers, n)
	}
	return nil
}

func (c *Convergence) replay(games []game) {
	n := len(c.Demo.Expressions)
	for _, g := range games {
		for _, v := range g.fits[0].Values {
			c.Size += v * v / float64(n*len(games))
		}
	}
	c.Size = math.Sqrt(c.Size)
	for power := minBudget; power <= 1<<n; power *= 2 {
		for _, budget := range []int{power, power * 3 / 2} {
			if budget <= 1<<n {
				c.Steps = append(c.Steps, replayed(games, ConvergenceStep{Estimator: paired, Budget: budget}, shapley.Paired(n, float64(budget))))
			}
		}
	}
	for m, done := 1, false; !done; m += (m + 1) / 2 {
		c.Steps = append(c.Steps, replayed(games, ConvergenceStep{Estimator: salama, Samples: m}, func(s shapley.Seed) shapley.Design { return shapley.Salama(n, m, s) }))
		done = shapley.SalamaIsExact(n, m)
	}
}

// replayed estimates exact games again, from the rewards that they hold.
func replayed(games []game, step ConvergenceStep, design func(shapley.Seed) shapley.Design) ConvergenceStep {
	n, count := len(games[0].fits[0].Values), float64(len(games))
	squares := make([]float64, convergenceRepeats)
	for repeat := range squares {
		fits := make([][]shapley.Fit, len(games))
		for k, g := range games {
			d := design(shapley.NewSeed(g.seed+int64(repeat), g.problem.ID))
			var rewards []float64
			for _, coalition := range d.Coalitions() {
				rewards = append(rewards, g.rewards[coalition])
			}
			fits[k] = d.Fits(rewards)
			step.Evaluations += float64(len(rewards))
		}
		best := shapley.Best(fits)
		for i := range n {
			drift := 0.0
			for k, g := range games {
				miss := shapley.Clean(fits[k][best].Values[i] - g.fits[0].Values[i])
				squares[repeat], drift = squares[repeat]+miss*miss/count/float64(n), drift+miss/count
			}
			step.MeanError += drift * drift / float64(n) / convergenceRepeats
		}
	}
	e := stats.Mean(squares, slices.Max(squares))
	step.Evaluations, step.MeanError = step.Evaluations/count/convergenceRepeats, math.Sqrt(step.MeanError)
	step.Error, step.Interval = math.Sqrt(e.Value), Interval{Float(math.Sqrt(max(0, e.Low))), Float(math.Sqrt(e.High))}
	return step
}

// Check reports a convergence that lacks an estimator.
func (c *Convergence) Check() error {
	if len(c.Steps) < 2 || c.Steps[0].Estimator != paired || c.Steps[len(c.Steps)-1].Estimator != salama {
		return errors.New("the result does not have steps for both estimators")
	}
	return c.Demo.Check()
}

// Finding states the result in plain sentences.
func (c *Convergence) Finding() string {
	if c.Check() != nil {
		return "There are no estimates."
	}
	first := slices.IndexFunc(c.Steps, func(s ConvergenceStep) bool { return s.Estimator == salama })
	theirs, ours := c.Steps[first], c.Steps[0]
	for _, s := range c.Steps[:first] {
		if s.Evaluations <= theirs.Evaluations {
			ours = s
		}
	}
	return fmt.Sprintf("On %s, the exact values have a typical size of %.3f. Algorithm 1 with m = 1 misses them by %.3f, at %.0f evaluations a problem, "+
		"and paired by %.3f at %.0f. With all %d, they miss by %.3f and %.3f.", counted(c.Data.Used, "problem"), c.Size, theirs.Error, theirs.Evaluations,
		ours.Error, ours.Evaluations, 1<<len(c.Demo.Expressions), c.Steps[len(c.Steps)-1].Error, c.Steps[first-1].Error)
}
