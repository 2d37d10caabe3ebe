package salamander

import (
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/pooled"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Decisions on a player. The chance that any of a result's is false is at most 5%.
const (
	Helps      = string(sequential.Helps)      // its interval lies above 0
	Hurts      = string(sequential.Hurts)      // it lies below 0
	Negligible = string(sequential.Negligible) // it holds 0, and lies inside ±Within
	Open       = string(sequential.Open)       // anything else
)

// Decisions are the result of [Lab.Decide].
type Decisions struct {
	Header
	Run
	Reward       string  `json:"reward"`
	CustomReward bool    `json:"custom_reward,omitempty"`
	Within       float64 `json:"within"`

	Expressions []Decided `json:"expressions"`
	// Next is what would settle the open players, if there are any.
	Next *Forecast `json:"next,omitempty"`

	// Evaluations counts pairs of problem and coalition, cached ones too.
	Evaluations int `json:"evaluations"`
	// Responded counts the problems whose reward differed between coalitions.
	Responded int `json:"responded"`
	// Empty and Full are the mean rewards of the whiteboard alone and of the whole demo, and Gain is their difference,
	// which the means add up to. They and Accuracy are from some of the problems, and have plain 95% intervals.
	Empty    Float    `json:"empty"`
	Full     Float    `json:"full"`
	Gain     Estimate `json:"gain"`
	Accuracy Estimate `json:"accuracy"` // the whole demo's; undefined under likelihood

	Demo *Demo `json:"demo"`
	// Problems are the whole demo's answers, in the data's order.
	Problems []ProblemAnswers `json:"problems"`
	// Attribution is there for up to three players, where each problem has values of its own, unless the reward
	// is likelihood. It has the same decisions.
	Attribution *Attribution `json:"attribution,omitempty"`
}

// Decided is a player's mean Shapley value, and the decision on it.
type Decided struct {
	Text             string   `json:"text"`
	Mean             Float    `json:"mean"`
	Decision         string   `json:"decision"`
	DecisionInterval Interval `json:"decision_interval"`
	// Example is there for a player that helps or hurts.
	Example *Example `json:"example,omitempty"`
}

// An Example is the two replies to a problem that differ most clearly in a player. Others may differ too.
type Example struct {
	Problem  string `json:"problem"` // its id
	Question string `json:"question"`
	Gold     string `json:"gold"`
	With     Reply  `json:"with"`
	Without  Reply  `json:"without"`
}

// A Forecast is the likely cost of settling every player with [Lab.Decide].
type Forecast struct {
	Within      float64 `json:"within"`
	Evaluations int     `json:"evaluations"`
	// Problems is 0 if the problems at hand are enough. Otherwise it is about how many that takes.
	Problems int `json:"problems,omitempty"`
}

// forecastOf is nil if nothing can be said.
func forecastOf(within float64, need sequential.Need) *Forecast {
	if need.Evaluations <= 0 {
		return nil
	}
	return &Forecast{within, need.Evaluations, need.Problems}
}

func decisionsOf(demo *Demo, found *pooled.Found) *Decisions {
	d := &Decisions{
		Reward:      found.Rules.Reward.Name,
		Within:      found.Rules.Margin,
		Next:        forecastOf(found.Rules.Margin, found.More),
		Evaluations: found.Evaluations,
		Responded:   found.Responded,
		Empty:       Float(found.Empty),
		Full:        Float(found.Full),
		Gain:        estimate(found.Gain),
		Accuracy:    estimate(found.Accuracy()),
		Demo:        demo,
	}
	for i, p := range found.Players {
		decided := Decided{demo.Expressions[i].Text, Float(p.Mean), string(p.Decision), decisionInterval(p), nil}
		d.Expressions = append(d.Expressions, decided)
	}
	whole := accuracy.Sheet{Verdicts: found.Whole}
	answered := sample.InDataOrder(lists.Filter(found.Visited, whole.Has))
	d.Problems = answersOf(answered, whole.On(answered))
	return d
}

func (d *Decisions) addExamples(contrasts []*pooled.Contrast) {
	for i, c := range contrasts {
		if c != nil {
			question := prompt.Question(c.Problem.Question, c.Problem.Choices)
			d.Expressions[i].Example = &Example{c.Problem.ID, question, c.Problem.Gold.Text, Reply(c.With), Reply(c.Without)}
		}
	}
}

func decisionInterval(p sequential.Player) Interval { return Interval{Float(p.Low), Float(p.High)} }

// Check reports decisions whose parts do not fit each other.
func (d *Decisions) Check() error {
	if err := d.Demo.Check(); err != nil {
		return err
	}
	if n := len(d.Expressions); n == 0 || n != len(d.Demo.Expressions) || !allHave(d.Problems, 1) {
		return errors.New("the result does not have one decision for each expression")
	}
	if d.Attribution != nil {
		return d.Attribution.Check()
	}
	return nil
}

// Finding states the result in plain sentences.
func (d *Decisions) Finding() string {
	if d.Check() != nil {
		return "There are no decisions."
	}
	player := func(e Decided) finding.Player {
		return finding.Player{Text: e.Text, Mean: float64(e.Mean), Decision: sequential.Decision(e.Decision)}
	}
	return d.LeftOut.preface() + finding.Attribution{
		Problems: d.Data.Used,
		Varied:   d.Responded > 0,
		Noun:     d.Demo.Noun(),
		Within:   d.Within,
		Players:  lists.Map(d.Expressions, player),
	}.String()
}

// decide derives the decisions from the problems' values.
func (a *Attribution) decide() {
	rows := a.rows()
	bounded := reward.Named(a.Reward).Bounded
	for i, p := range attribution.Decisions(rows, bounded) {
		a.Expressions[i].Decision = string(p.Decision)
		a.Expressions[i].DecisionInterval = decisionInterval(p)
	}
	if slices.ContainsFunc(a.Expressions, func(e ExpressionValue) bool { return e.Decision == Open }) {
		a.Next = forecastOf(attribution.GoingOn(rows, bounded, max(len(rows), a.Data.Total-a.Data.Skip)))
	}
	a.allowForLeftOut()
}

func (a *Attribution) rows() []attribution.Row {
	return lists.Map(a.Problems, func(p ProblemValues) attribution.Row {
		return attribution.Row{Values: p.Values, Evaluations: p.Evaluations, Unfinished: p.Unfinished}
	})
}

// addDecisions brings the attributions in a result that was stored without decisions up to date.
func addDecisions(r Result) {
	var all []*Attribution
	switch r := r.(type) {
	case *Attribution:
		all = append(all, r)
	case *Perturbation:
		all = append(all, r.Attribution)
	case *Refinement:
		all = r.Attributions
	}
	for _, a := range all {
		if a.Expressions[0].Decision == "" {
			a.decide()
		}
	}
}
