// Package compare tells whether a prompt or a model is more accurate than another. [Prompts] runs them until that is
// decided, and [Results] sets the figures of two earlier runs side by side.
package compare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A side is what a comparison needs of a result.
type side struct {
	result.ComparedSide
	accuracy figure
	figures  []figure
	groups   map[string]string // by problem
	// scale is the size that one problem's figure could have, and reach the most by which two figures can differ.
	scale, reach float64
}

// A figure is a mean, and what it is the mean of.
type figure struct {
	name string
	mean result.Estimate
	part result.ExpressionValue // if it is one of an attribution
	// byProblem is empty if only the mean is known.
	byProblem map[string]observation
}

// An observation is a figure on one problem, and how far unfinished replies could move it.
type observation struct {
	value float64
	slack result.Slack
}

func newFigure(name string, mean result.Estimate) figure {
	return figure{name: name, mean: mean, byProblem: map[string]observation{}}
}

func sideOf(r result.Result) (side, error) {
	if a, ok := r.(*result.Attribution); ok && a != nil {
		return ofAttribution(a)
	}
	if e, ok := r.(*result.Evaluation); ok && e != nil {
		return ofEvaluation(e)
	}
	return side{}, option.Bad("compare takes two results of attribute, or two of evaluate; to run prompts, give --data")
}

func ofAttribution(a *result.Attribution) (side, error) {
	if err := a.Check(); err != nil {
		return side{}, err
	}
	s := side{
		ComparedSide: result.ComparedSide{Run: a.Run, Method: a.Method, Demo: a.Demo},
		accuracy:     newFigure("accuracy", a.AccuracyInterval.Around(float64(a.Accuracy))),
		groups:       map[string]string{},
		scale:        attribute.Scale(a),
		reach:        2 * attribute.Limit(a),
	}
	for _, e := range a.Expressions {
		f := newFigure(e.Text, e.Estimate())
		f.part = e
		s.figures = append(s.figures, f)
	}
	for _, p := range a.Problems {
		unfinished := cmp.Or(p.Unfinished, new(result.Unfinished))
		s.groups[p.ID] = p.Group
		s.accuracy.byProblem[p.ID] = observation{value: p.Score(), slack: unfinished.Accuracy}
		for i, value := range p.Values {
			o := observation{value: value}
			if i < len(unfinished.Values) {
				o.slack = unfinished.Values[i].Scaled(reward.Named(a.Reward).Bounded, s.scale)
			}
			s.figures[i].byProblem[p.ID] = o
		}
	}
	return s, nil
}

// ofEvaluation has the whole demo as its accuracy, and the other conditions as its figures.
func ofEvaluation(e *result.Evaluation) (side, error) {
	if err := e.Check(); err != nil {
		return side{}, err
	}
	s := side{ComparedSide: result.ComparedSide{Run: e.Run, Demo: e.Demo}, groups: map[string]string{}, scale: 1, reach: 1}
	for i, c := range e.Conditions {
		f := newFigure(c.Name, c.Around(c.Accuracy))
		for _, p := range e.Problems {
			slack := result.Slack{Above: stats.OneIf(i < len(p.Unfinished) && p.Unfinished[i])}
			f.byProblem[p.ID], s.groups[p.ID] = observation{value: p.Score(i), slack: slack}, p.Group
		}
		s.figures = append(s.figures, f)
	}
	s.accuracy, s.figures = s.figures[0], s.figures[1:]
	return s, nil
}

// Results compares two attributions or two evaluations.
// The accuracy is one test at 5%, and the other rows share another 5%.
func Results(first, second result.Result) (*result.Comparison, error) {
	a, badFirst := sideOf(first)
	b, badSecond := sideOf(second)
	if err := cmp.Or(badFirst, badSecond); err != nil {
		return nil, err
	}
	kind := first.Head().Kind
	if other := second.Head().Kind; other != kind {
		return nil, option.Bad("a result of %s cannot be compared with one of %s", kind, other)
	}
	if a.Decoding.Grader.Hash != b.Decoding.Grader.Hash {
		return nil, option.Bad("the results were scored by different graders; " +
			"run one again with the other's, which needs no new replies")
	}
	c := &result.Comparison{Header: result.NewHeader("compare"), Of: kind, Names: names(a.ComparedSide, b.ComparedSide)}
	c.Sides = []result.ComparedSide{a.ComparedSide, b.ComparedSide}
	shared := sharedProblems(a, b, c.Warn)
	c.Paired = len(shared)

	c.Accuracy = pair{a.accuracy, b.accuracy}.row()
	if gaps, slack := (pair{a.accuracy, b.accuracy}).differences(shared); gaps != nil {
		gap := stats.Sample{Values: gaps, Groups: groupsOf(a, b, shared)}
		c.Accuracy.Difference = gap.Mean(1).With(slack).Clip(-1, 1).Change()
	}
	if kind == "evaluate" {
		c.Rows = append(c.Rows, c.Accuracy)
	}
	c.Accuracy.Name = "accuracy"
	c.Rows = append(c.Rows, rows(a, b, shared)...)
	return c, nil
}

// groupsOf takes the side that has the fewer, since only one may have been told of some.
func groupsOf(a, b side, problems []string) stats.Groups {
	both := lists.Map([]side{a, b}, func(s side) stats.Groups {
		return stats.GroupsOf(lists.Map(problems, func(id string) string { return s.groups[id] }))
	})
	return slices.MinFunc(both, func(x, y stats.Groups) int { return x.Count() - y.Count() })
}

// A pair is one figure of both sides.
type pair struct{ first, second figure }

// row has no difference yet.
func (p pair) row() result.ComparedRow {
	r := result.ComparedRow{
		Name:       cmp.Or(p.first.name, p.second.name),
		First:      p.first.mean,
		Second:     p.second.mean,
		Difference: result.Undefined().Change(),
	}
	was, is := p.first.part, p.second.part
	if was.Decision == "" || is.Decision == "" {
		return r
	}
	if is.Text != was.Text {
		r.Edited = is.Text
	}
	r.Decisions = [2]string{was.Decision, is.Decision}
	if was.Advice != "" && is.Advice != "" {
		r.Advice = [2]string{was.Advice, is.Advice}
	}
	r.Changed = was.Decision != is.Decision || r.Advice[0] != r.Advice[1]
	return r
}

// differences are the second figure less the first, by problem. They are nil unless both are known so.
func (p pair) differences(problems []string) (gaps []float64, slack result.Slack) {
	if len(p.first.byProblem) == 0 || len(p.second.byProblem) == 0 {
		return nil, slack
	}
	for _, id := range problems {
		x, y := p.first.byProblem[id], p.second.byProblem[id]
		gaps = append(gaps, y.value-x.value)
		slack = slack.Plus(y.slack.Plus(x.slack.Times(-1)).Times(1 / float64(len(problems))))
	}
	return gaps, slack
}

// span is the difference of two means that cannot be paired. It holds every difference that their intervals allow,
// and those are corrected for the number of figures already.
func (p pair) span() result.Estimate {
	x, y := p.first.mean, p.second.mean
	return result.Estimate{Value: y.Value - x.Value, Interval: result.Interval{Low: y.Low - x.High, High: y.High - x.Low}}
}

func rows(a, b side, shared []string) []result.ComparedRow {
	pairs := matched(a.figures, b.figures)
	all := lists.Map(pairs, pair.row)
	if a.Reward != b.Reward || a.Data.Hash != b.Data.Hash { // their units differ, or their problems
		return all
	}
	var paired []int
	var columns [][]float64
	var slacks []result.Slack
	for i, p := range pairs {
		all[i].Difference = p.span().Change()
		if gaps, slack := p.differences(shared); gaps != nil {
			paired, columns, slacks = append(paired, i), append(columns, gaps), append(slacks, slack)
		}
	}
	groups := groupsOf(a, b, shared)
	for k, effect := range sequential.FixedSample(columns, groups, slacks, max(a.scale, b.scale), a.reach) {
		all[paired[k]].Difference = effect.Estimate().Change()
	}
	return all
}

func sharedProblems(first, second side, warn notice.Warn) []string {
	if first.Data.Hash != second.Data.Hash {
		warn("other-problems", "The results' data differ in at least one row, so an id may not mean the same problem, "+
			"and none are paired. Run both on the same --data; stored replies are used again.")
		return nil
	}
	ours, theirs := first.accuracy.byProblem, second.accuracy.byProblem
	shared := lists.Filter(slices.Sorted(maps.Keys(ours)), func(id string) bool {
		_, has := theirs[id]
		return has
	})
	x, y := first.Data, second.Data
	onlyStopped := first.Within > 0 && second.Within > 0 && first.Seed == second.Seed && // at different points
		x.Limit == y.Limit && x.Skip == y.Skip && x.Shard == y.Shard
	if len(shared) < max(len(ours), len(theirs)) && !onlyStopped {
		warn("other-problems", "The results share %s, and paired differences are on those alone. "+
			"Give both runs the same --data, --limit, --skip and --seed.", words.Count(len(shared), "problem"))
	}
	return shared
}

// names has each of the model, the demo and the data that differs, lest a difference be put down to the wrong one.
func names(a, b result.ComparedSide) [2]string {
	differ := func(x, y string) bool { return x != y && x != "" && y != "" }
	var found [2]string
	for _, part := range [][3]string{
		{"", a.Endpoint.Model, b.Endpoint.Model}, {" with ", a.Demo.Name, b.Demo.Name}, {" on ", a.Data.Name, b.Data.Name},
	} {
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
