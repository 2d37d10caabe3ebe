package salamander

import (
	"cmp"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/compare"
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
	// Sides are the two runs. A comparison from before they were kept has none.
	Sides []ComparedSide `json:"sides,omitempty"`
}

// A ComparedSide is how one of two compared results was made. Its fields are those of an [Attribution].
type ComparedSide struct {
	Run
	Reward       string  `json:"reward,omitempty"`
	CustomReward bool    `json:"custom_reward,omitempty"`
	Estimator    string  `json:"estimator,omitempty"`
	Samples      int     `json:"samples,omitempty"`
	Budget       int     `json:"budget,omitempty"`
	Precision    float64 `json:"precision,omitempty"`
	Within       float64 `json:"within,omitempty"`
	Demo         *Demo   `json:"demo"`
}

// comparedSideOf is for a result that [sideOf] has taken.
func comparedSideOf(r Result) (side ComparedSide) {
	switch r := r.(type) {
	case *Attribution:
		side = ComparedSide{r.Run, r.Reward, r.CustomReward, r.Estimator, r.Samples, r.Budget, r.Precision, r.Within, r.Demo}
	case *Decisions:
		side = ComparedSide{Run: r.Run, Reward: r.Reward, CustomReward: r.CustomReward, Within: r.Within, Demo: r.Demo}
	case *Evaluation:
		side = ComparedSide{Run: r.Run, Demo: r.Demo}
	}
	return side
}

// A ComparedRow is one figure of both results. What a result lacks is undefined.
type ComparedRow struct {
	Name       string   `json:"name"`
	First      Estimate `json:"first"`
	Second     Estimate `json:"second"`
	Difference Estimate `json:"difference"` // the second less the first, paired
}

func sideOf(r Result) (compare.Side, error) {
	if a, ok := r.(*Attribution); ok && a != nil {
		return a.side()
	}
	if d, ok := r.(*Decisions); ok && d != nil {
		return d.side()
	}
	if e, ok := r.(*Evaluation); ok && e != nil {
		return e.side()
	}
	return compare.Side{}, option.Bad("compare takes two results of attribute, or two of evaluate")
}

func (r *Run) newSide(d *Demo) compare.Side {
	return compare.Side{Model: r.Endpoint.Model, Demo: d.Name, Data: r.Data.Name, DataHash: r.Data.Hash, Scale: 1}
}

func (a *Attribution) side() (compare.Side, error) {
	if err := a.Check(); err != nil {
		return compare.Side{}, err
	}
	s := a.newSide(a.Demo)
	s.Reward = a.Reward
	s.Estimator = a.Estimator
	s.Accuracy = compare.NewFigure("accuracy", a.AccuracyInterval.around(a.Accuracy))
	for _, e := range a.Expressions {
		s.Figures = append(s.Figures, compare.NewFigure(e.Text, e.around(e.Mean)))
	}
	bounded := reward.Named(a.Reward).Bounded
	s.Scale = attribution.Scale(a.rows(), bounded)
	for _, p := range a.Problems {
		s.Accuracy.ByProblem[p.ID] = stats.OneIf(p.Correct)
		for i, value := range p.Values {
			s.Figures[i].ByProblem[p.ID] = value
		}
		if p.Unfinished == nil {
			continue
		}
		s.Accuracy.Slack[p.ID] = p.Unfinished.Accuracy
		for i, slack := range lists.First(p.Unfinished.Values, len(p.Values)) {
			s.Figures[i].Slack[p.ID] = slack.Scaled(bounded, s.Scale)
		}
	}
	if bounded {
		s.Reach = 2 // each value lies from −1 to 1
	}
	return s, nil
}

// side has no differences for the players, since problems have no values of their own.
func (d *Decisions) side() (compare.Side, error) {
	if err := d.Check(); err != nil {
		return compare.Side{}, err
	}
	s := d.newSide(d.Demo)
	s.Reward = d.Reward
	s.Accuracy = compare.NewFigure("accuracy", d.Accuracy.plain())
	for _, e := range d.Expressions {
		s.Figures = append(s.Figures, compare.Figure{Name: e.Text, Mean: e.DecisionInterval.around(float64(e.Mean))})
	}
	for _, p := range d.Problems {
		s.Accuracy.ByProblem[p.ID] = stats.OneIf(p.Correct[0])
		s.Accuracy.Slack[p.ID] = p.slack(0)
	}
	return s, nil
}

func (e *Evaluation) side() (compare.Side, error) {
	if err := e.Check(); err != nil {
		return compare.Side{}, err
	}
	s := e.newSide(e.Demo)
	s.Reach = 1
	for i, c := range e.Conditions {
		figure := compare.NewFigure(c.Name, c.around(c.Accuracy))
		for _, p := range e.Problems {
			figure.ByProblem[p.ID] = stats.OneIf(p.Correct[i])
			figure.Slack[p.ID] = p.slack(i)
		}
		s.Figures = append(s.Figures, figure)
	}
	s.Accuracy = s.Figures[0]
	return s, nil
}

// Compare sets two attributions, two sets of decisions or two evaluations, side by side: two models or rewards on one
// demo, or a demo before and after.
func Compare(first, second Result) (*Comparison, error) {
	a, badFirst := sideOf(first)
	b, badSecond := sideOf(second)
	if err := cmp.Or(badFirst, badSecond); err != nil {
		return nil, err
	}
	kind := first.Head().Kind
	if other := second.Head().Kind; other != kind {
		return nil, option.Bad("a result of %s cannot be compared with one of %s", kind, other)
	}
	c := &Comparison{Header: newHeader("compare"), Of: kind}
	found := compare.Sides(a, b, c.warn)
	c.Names = found.Names
	c.Paired = found.Paired
	c.Rows = lists.Map(found.Rows, comparedRowOf)
	c.Accuracy = comparedRowOf(found.Accuracy)
	c.Sides = []ComparedSide{comparedSideOf(first), comparedSideOf(second)}
	return c, nil
}

func comparedRowOf(r compare.Row) ComparedRow {
	return ComparedRow{r.Name, estimate(r.First), estimate(r.Second), estimate(r.Difference)}
}

func (r ComparedRow) plain() compare.Row {
	return compare.Row{Name: r.Name, First: r.First.plain(), Second: r.Second.plain(), Difference: r.Difference.plain()}
}

// Check reports a comparison of nothing, or one with a damaged side.
func (c *Comparison) Check() error {
	if len(c.Rows) == 0 {
		return errors.New("the comparison has no rows")
	}
	if len(c.Sides) == 0 {
		return nil
	}
	if len(c.Sides) != 2 {
		return errors.New("the comparison does not have two sides")
	}
	return cmp.Or(c.Sides[0].Demo.Check(), c.Sides[1].Demo.Check())
}

// Finding states the result in plain sentences, of which the first is the verdict.
func (c *Comparison) Finding() string {
	rows := lists.Map(c.Rows, ComparedRow.plain)
	verdict := finding.Verdict(c.Names, c.Accuracy.Difference.plain())
	return verdict + " " + finding.Comparison{
		Comparison:  compare.Comparison{Names: c.Names, Paired: c.Paired, Rows: rows, Accuracy: c.Accuracy.plain()},
		OfValues:    c.Of != "evaluate",
		OtherReward: len(c.Sides) == 2 && c.Sides[0].Reward != c.Sides[1].Reward,
	}.String()
}
