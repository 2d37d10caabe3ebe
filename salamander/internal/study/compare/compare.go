// Package compare sets the figures of two results side by side, with differences that are paired by problem.
package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// A Side is what a comparison needs of a result.
type Side struct {
	Model, Demo, Reward, Data, Estimator string
	DataHash                             string
	// Scale is the size that one problem's figure could have.
	Scale float64
	// Reach is the most by which two figures can differ, or 0 if there is no limit.
	Reach    float64
	Figures  []Figure
	Accuracy Figure
}

// A Figure is a mean, and what it is the mean of.
type Figure struct {
	Name      string
	Mean      stats.Estimate
	ByProblem map[string]float64
	// Slack is how far unfinished replies could move each problem's figure. It lacks those that have none.
	Slack map[string]stats.Slack
}

// NewFigure returns a figure that has no problems yet.
func NewFigure(name string, mean stats.Estimate) Figure {
	return Figure{Name: name, Mean: mean, ByProblem: map[string]float64{}, Slack: map[string]stats.Slack{}}
}

var absent = Figure{Mean: stats.Undefined}

// A Comparison is the figures of both sides, matched by name.
type Comparison struct {
	Names    [2]string // by what differs between the sides
	Paired   int
	Rows     []Row
	Accuracy Row
}

// A Row is one figure of both sides. What a side lacks is undefined.
type Row struct {
	Name                      string
	First, Second, Difference stats.Estimate
}

// Sides compares two results of one kind.
func Sides(first, second Side, warn notice.Warn) Comparison {
	shared := sharedProblems(first, second, warn)
	c := Comparison{Names: names(first, second), Paired: len(shared)}
	c.Accuracy = row(first.Accuracy, second.Accuracy, shared, 1, 1)
	c.Accuracy.Name = "accuracy"

	if first.Reward != second.Reward { // their units differ
		shared = nil
	}
	scale := max(first.Scale, second.Scale)
	reach := cmp.Or(first.Reach, math.Inf(1))
	unmatched := slices.Clone(second.Figures)
	for _, x := range first.Figures {
		y := absent
		if j := slices.IndexFunc(unmatched, func(f Figure) bool { return f.Name == x.Name }); j >= 0 {
			y = unmatched[j]
			unmatched = slices.Delete(unmatched, j, j+1)
		}
		c.Rows = append(c.Rows, row(x, y, shared, scale, reach))
	}
	for _, y := range unmatched {
		c.Rows = append(c.Rows, row(absent, y, shared, scale, reach))
	}
	return c
}

func sharedProblems(first, second Side, warn notice.Warn) []string {
	if first.DataHash != second.DataHash {
		warn("other-problems", "The results' data differ in at least one row, so an id may not mean the same problem, "+
			"and none are paired. Run both on the same --data; stored replies are used again.")
		return nil
	}
	ours, theirs := first.Accuracy.ByProblem, second.Accuracy.ByProblem
	shared := lists.Filter(slices.Sorted(maps.Keys(ours)), func(id string) bool {
		_, has := theirs[id]
		return has
	})
	if len(shared) < max(len(ours), len(theirs)) {
		warn("other-problems", "The results share %s, and differences are on those alone. "+
			"Give both runs the same --data, --limit, --skip and --seed.", words.Count(len(shared), "problem"))
	}
	return shared
}

func row(x, y Figure, problems []string, scale, reach float64) Row {
	r := Row{Name: cmp.Or(x.Name, y.Name), First: x.Mean, Second: y.Mean, Difference: stats.Undefined}
	if x.ByProblem != nil && y.ByProblem != nil && len(problems) > 0 {
		differences := lists.Map(problems, func(id string) float64 { return y.ByProblem[id] - x.ByProblem[id] })
		var slack stats.Slack
		for _, id := range problems {
			slack = slack.Plus(y.Slack[id]).Plus(x.Slack[id].Times(-1))
		}
		r.Difference = stats.Mean(differences, scale).With(slack.Times(1/float64(len(problems)))).Within(-reach, reach)
	}
	return r
}

// names has each of the model, the demo and the data that differs, lest a difference be put down to the wrong one.
func names(a, b Side) [2]string {
	differ := func(x, y string) bool { return x != y && x != "" && y != "" }
	var found [2]string
	for _, part := range [][3]string{{"", a.Model, b.Model}, {" with ", a.Demo, b.Demo}, {" on ", a.Data, b.Data}} {
		if !differ(part[1], part[2]) {
			continue
		}
		if found[0] == "" {
			part[0] = ""
		}
		found[0] += part[0] + part[1]
		found[1] += part[0] + part[2]
	}
	switch {
	case found[0] != "":
		return found
	case differ(a.Reward, b.Reward):
		return [2]string{a.Reward, b.Reward}
	case differ(a.Estimator, b.Estimator):
		return [2]string{a.Estimator, b.Estimator}
	}
	return [2]string{"first", "second"}
}
