package salamander

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// A Comparison is the result of [Compare].
type Comparison struct {
	Header
	Of    string    `json:"of"`    // the kind of the two results
	Names [2]string `json:"names"` // by what differs between them
	// Paired counts the problems that both have. Differences are on those alone.
	Paired int `json:"paired"`
	// Rows are an attribution's expressions, matched by their text, or an evaluation's conditions.
	Rows     []ComparedRow `json:"rows"`
	Accuracy ComparedRow   `json:"accuracy"` // of the full demos
}

// A ComparedRow is one figure of both results. What a result lacks is undefined.
type ComparedRow struct {
	Name       string   `json:"name"`
	First      Estimate `json:"first"`
	Second     Estimate `json:"second"`
	Difference Estimate `json:"difference"` // the second less the first, paired
}

// An Estimate is a value with its interval.
type Estimate struct {
	Value Float `json:"value"`
	Interval
}

func estimate(e stats.Estimate) Estimate { return Estimate{Float(e.Value), interval(e)} }

var undefined = estimate(stats.Undefined)

// points writes a difference of accuracies.
func (e Estimate) points() string {
	if math.IsNaN(float64(e.Low)) { // one problem gives no interval
		return fmt.Sprintf("%+.1f points", 100*e.Value)
	}
	return fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*e.Value, 100*e.Low, 100*e.High)
}

// A side is what Compare needs of a result.
type side struct {
	run      Run
	demo     *Demo
	reward   string
	method   string
	scale    float64
	rows     []figure
	accuracy figure
}

type figure struct {
	name      string
	mean      Estimate
	byProblem map[string]float64
}

func oneIf(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func sideOf(r Result) (s side, err error) {
	switch r := r.(type) {
	case *Attribution:
		if r == nil {
			break
		} else if err := r.Check(); err != nil {
			return s, err
		}
		s = side{run: r.Run, demo: r.Demo, reward: r.Reward, method: r.Estimator, scale: r.scale(),
			accuracy: figure{"accuracy", Estimate{Float(r.Accuracy), r.AccuracyInterval}, map[string]float64{}}}
		for i, e := range r.Expressions {
			s.rows = append(s.rows, figure{e.Text, Estimate{Float(e.Mean), e.Interval}, map[string]float64{}})
			for _, p := range r.Problems {
				s.rows[i].byProblem[p.ID], s.accuracy.byProblem[p.ID] = p.Values[i], oneIf(p.Correct)
			}
		}
		return s, nil
	case *Evaluation:
		if r == nil {
			break
		} else if err := r.Check(); err != nil {
			return s, err
		}
		s = side{run: r.Run, demo: r.Demo, scale: 1}
		for i, c := range r.Conditions {
			s.rows = append(s.rows, figure{c.Name, Estimate{Float(c.Accuracy), c.Interval}, map[string]float64{}})
			for _, p := range r.Problems {
				s.rows[i].byProblem[p.ID] = oneIf(p.Correct[i])
			}
		}
		s.accuracy = s.rows[0]
		return s, nil
	}
	return s, badOption("compare takes two results of attribute, or two of evaluate")
}

// Compare sets two attributions, or two evaluations, side by side: two models or rewards on one demo, or a demo before and after.
func Compare(first, second Result) (*Comparison, error) {
	a, err := sideOf(first)
	b, other := sideOf(second)
	if err := cmp.Or(err, other); err != nil {
		return nil, err
	} else if first.Head().Kind != second.Head().Kind {
		return nil, badOption("a result of %s cannot be compared with one of %s", first.Head().Kind, second.Head().Kind)
	}
	c := &Comparison{Header: newHeader("compare"), Of: first.Head().Kind, Names: namesOf(a, b)}
	var shared []string
	for id := range a.accuracy.byProblem {
		if _, ok := b.accuracy.byProblem[id]; ok && a.run.Data.Hash == b.run.Data.Hash {
			shared = append(shared, id)
		}
	}
	if c.Paired = len(shared); a.run.Data.Hash != b.run.Data.Hash {
		c.warn("other-problems", "The results' data differ in at least one row, so an id may not mean the same problem, and none are paired. Run both on the same --data; stored replies are used again.")
	} else if c.Paired < max(len(a.accuracy.byProblem), len(b.accuracy.byProblem)) {
		c.warn("other-problems", "The results share %s, and differences are on those alone. Give both runs the same --data, --limit, --skip and --seed.", counted(c.Paired, "problem"))
	}
	slices.Sort(shared)
	absent := figure{mean: undefined}
	row := func(x, y figure, scale float64) ComparedRow {
		r := ComparedRow{cmp.Or(x.name, y.name), x.mean, y.mean, absent.mean}
		if x.byProblem != nil && y.byProblem != nil && len(shared) > 0 && scale > 0 {
			differences := make([]float64, len(shared))
			for k, id := range shared {
				differences[k] = y.byProblem[id] - x.byProblem[id]
			}
			r.Difference = estimate(stats.Mean(differences, scale))
		}
		return r
	}
	scale := max(a.scale, b.scale)
	if a.reward != b.reward {
		scale = 0
		c.warn("other-reward", "The rewards differ, so compare the values' signs and not their sizes.")
	}
	for _, x := range a.rows {
		y := absent
		if j := slices.IndexFunc(b.rows, func(y figure) bool { return y.name == x.name }); j >= 0 {
			y = b.rows[j]
			b.rows = slices.Delete(b.rows, j, j+1)
		}
		c.Rows = append(c.Rows, row(x, y, scale))
	}
	for _, y := range b.rows {
		c.Rows = append(c.Rows, row(absent, y, scale))
	}
	c.Accuracy = row(a.accuracy, b.accuracy, 1)
	c.Accuracy.Name = "accuracy"
	return c, nil
}

func namesOf(a, b side) [2]string {
	for _, names := range [][2]string{
		{a.run.Endpoint.Model, b.run.Endpoint.Model}, {a.demo.Name, b.demo.Name}, {a.reward, b.reward}, {a.run.Data.Name, b.run.Data.Name}, {a.method, b.method},
	} {
		if names[0] != names[1] && names[0] != "" && names[1] != "" {
			return names
		}
	}
	return [2]string{"first", "second"}
}

// Check reports a comparison of nothing.
func (c *Comparison) Check() error {
	if len(c.Rows) == 0 {
		return errors.New("the comparison has no rows")
	}
	return nil
}

// Finding states the result in plain sentences.
func (c *Comparison) Finding() string {
	finding := "No problems could be paired, so there are no differences."
	if d := c.Accuracy.Difference; c.Paired > 0 {
		finding = fmt.Sprintf("On %s, accuracy changes by %v from %s to %s.", counted(c.Paired, "problem"), d.points(), c.Names[0], c.Names[1])
	}
	if c.Of != "attribute" {
		return finding
	}
	common, opposite, differ, measured := 0, 0, 0, false
	for _, r := range c.Rows {
		if product := float64(r.First.Value * r.Second.Value); !math.IsNaN(product) {
			common, opposite = common+1, opposite+int(oneIf(product < 0))
		}
		measured, differ = measured || !math.IsNaN(float64(r.Difference.Value)), differ+int(oneIf(r.Difference.verdict() != Undecided))
	}
	if common == 0 {
		return "The demos share no expression. " + finding
	}
	signs := fmt.Sprintf("The mean values have opposite signs for %d of the %s that both have", opposite, counted(common, "expression"))
	if measured {
		signs += fmt.Sprintf(", and clearly differ for %d", differ)
	}
	if slices.ContainsFunc(c.Warnings, func(w Warning) bool { return w.Code == "other-reward" }) && c.Accuracy.Difference.Value == 0 {
		return signs + "."
	}
	return signs + ". " + finding
}
