package salamander

import (
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// An Attribution is the result of [Lab.Attribute].
type Attribution struct {
	Header
	Run
	Reward       string  `json:"reward"`
	CustomReward bool    `json:"custom_reward,omitempty"`
	Estimator    string  `json:"estimator"`
	Samples      int     `json:"samples,omitempty"`
	Budget       int     `json:"budget,omitempty"` // for paired, or if one was given
	Precision    float64 `json:"precision,omitempty"`
	Within       float64 `json:"within,omitempty"` // if it is part of [Decisions]

	Expressions []ExpressionValue `json:"expressions"`
	// Next is what would settle the open players, if there are any.
	Next *Forecast `json:"next,omitempty"`
	// Interactions has every pair, where every coalition was evaluated.
	Interactions []Interaction `json:"interactions,omitempty"`

	// CoSP-λ is #{mean > 0} − λ·#{mean ≤ 0}. A range is what the undecided expressions allow.
	CoSP0      float64  `json:"cosp0"`
	CoSP0Range Interval `json:"cosp0_range"`
	CoSP1      float64  `json:"cosp1"`
	CoSP1Range Interval `json:"cosp1_range"`
	Lambda     float64  `json:"lambda"`
	CoSP       float64  `json:"cosp"`
	CoSPRange  Interval `json:"cosp_range"`
	// Pooled CoSP applies the same formula to every pair of expression and problem.
	PooledCoSP0 float64 `json:"pooled_cosp0"`
	PooledCoSP1 float64 `json:"pooled_cosp1"`
	PooledCoSP  float64 `json:"pooled_cosp"`
	// SSV is the sum of the means, and NoE the number of expressions.
	SSV         float64  `json:"ssv"`
	SSVInterval Interval `json:"ssv_interval"`
	NoE         int      `json:"noe"`
	// Accuracy is the full demo's, from 0 to 1.
	Accuracy         float64  `json:"accuracy"`
	AccuracyInterval Interval `json:"accuracy_interval"`
	// Empty and Full are the mean rewards of the whiteboard alone and of the whole demo.
	Empty float64 `json:"empty"`
	Full  float64 `json:"full"`
	// Evaluations counts pairs of problem and coalition, cached ones too.
	Evaluations int `json:"evaluations"`

	Demo     *Demo           `json:"demo"`
	Problems []ProblemValues `json:"problems"` // in the data's order
}

// An ExpressionValue is an expression's mean Shapley value over the problems.
type ExpressionValue struct {
	Text string  `json:"text"`
	Mean float64 `json:"mean"`
	Interval
	Positives int `json:"positives"` // problems on which its value is above 0
	// Verdict and Interval are for this expression alone, so among many, some verdicts are chance.
	Verdict string `json:"verdict"`
	// Decision is [Helps], [Hurts] or [Open]. It and its interval allow for all the expressions at once.
	Decision         string   `json:"decision"`
	DecisionInterval Interval `json:"decision_interval"`
}

// ProblemValues are the Shapley values on one problem.
type ProblemValues struct {
	ID          string    `json:"id"`
	Values      []float64 `json:"values"` // one for each expression
	Empty       float64   `json:"empty"`
	Full        float64   `json:"full"`
	Varied      bool      `json:"varied"` // its reward differed between coalitions
	Gold        string    `json:"gold"`
	Answer      string    `json:"answer"` // with the full demo; empty if there was none
	Correct     bool      `json:"correct"`
	Evaluations int       `json:"evaluations"`

	// Unfinished is there if a cap cut off some of its replies.
	Unfinished *Unfinished `json:"unfinished,omitempty"`

	Question string `json:"question,omitempty"` // experiments leave it out
	// Contrasts show, for each expression, the replies that most moved its value. They index Replies.
	// Only the first 200 problems of the shuffle have them.
	Contrasts []Contrast `json:"contrasts,omitempty"`
	Replies   []Reply    `json:"replies,omitempty"`
}

// Unfinished says how far below and above its estimate each figure of a problem could lie, were the replies
// that a cap cut off finished. The intervals of a result allow for that.
type Unfinished = attribution.Unfinished

// An Interaction is the mean Shapley interaction index of two expressions: what they give together, beyond what each
// gives alone.
type Interaction struct {
	First  int     `json:"first"` // from 0
	Second int     `json:"second"`
	Mean   float64 `json:"mean"`
	Interval
	Verdict string `json:"verdict"` // Complementary, Redundant or Undecided
}

// Verdicts on a pair.
const (
	Complementary = "complementary" // they need each other
	Redundant     = "redundant"     // either stands in for the other
)

// A Contrast is a pair of replies, with an expression and without it. Their prompts differ in nothing else,
// unless the estimator drew no such pair.
type Contrast struct {
	With    int `json:"with"`
	Without int `json:"without"`
}

// A Reply is what the model made of one coalition.
type Reply struct {
	Coalition []int   `json:"coalition"` // the expressions present, from 0
	Reward    float64 `json:"reward"`
	// The rest is empty under the likelihood reward, which generates nothing.
	Answer  string `json:"answer,omitempty"`
	Correct bool   `json:"correct,omitempty"`
	Text    string `json:"text,omitempty"` // at most its last 4,000 bytes
}

// attributionOf returns the figures of some values. It has no header, run, decisions or text yet.
func attributionOf(demo *Demo, rules *attribution.Rules, s *attribution.Summary, lambda float64) *Attribution {
	a := &Attribution{
		Reward:           rules.Reward.Name,
		Estimator:        rules.Estimator.Name,
		Samples:          rules.Estimator.Samples,
		Budget:           rules.Estimator.Budget,
		CoSP0:            s.CoSP(0).Value,
		CoSP0Range:       interval(s.CoSP(0)),
		CoSP1:            s.CoSP(1).Value,
		CoSP1Range:       interval(s.CoSP(1)),
		Lambda:           lambda,
		CoSP:             s.CoSP(lambda).Value,
		CoSPRange:        interval(s.CoSP(lambda)),
		PooledCoSP0:      s.PooledCoSP(0),
		PooledCoSP1:      s.PooledCoSP(1),
		PooledCoSP:       s.PooledCoSP(lambda),
		SSV:              s.Sum.Value,
		SSVInterval:      interval(s.Sum),
		NoE:              len(s.Players),
		Accuracy:         s.Accuracy.Value,
		AccuracyInterval: interval(s.Accuracy),
		Empty:            s.Empty,
		Full:             s.Full,
		Evaluations:      s.Evaluations,
		Demo:             demo,
		Problems:         lists.Map(s.Rows, problemValuesOf),
	}
	for i, p := range s.Players {
		a.Expressions = append(a.Expressions, ExpressionValue{
			Text:      demo.Expressions[i].Text,
			Mean:      p.Value,
			Interval:  interval(p.Estimate),
			Positives: p.Positives,
			Verdict:   p.Verdict(),
		})
	}
	return a
}

func problemValuesOf(r attribution.Row) ProblemValues {
	return ProblemValues{
		ID:          r.ID,
		Values:      r.Values,
		Empty:       r.Empty,
		Full:        r.Full,
		Varied:      r.Varied,
		Gold:        r.Gold,
		Answer:      r.Answer,
		Correct:     r.Correct,
		Evaluations: r.Evaluations,
		Unfinished:  r.Unfinished,
	}
}

func interactionOf(i attribution.Interaction) Interaction {
	return Interaction{i.First, i.Second, i.Value, interval(i.Estimate), i.Side(Complementary, Redundant, Undecided)}
}

// addText gives the problems their questions, and the replies that most moved their values.
func (a *Attribution) addText(games []attribution.Game, evidence map[string]attribution.Evidence) {
	questions := map[string]string{}
	for _, g := range games {
		questions[g.Problem.ID] = prompt.Question(g.Problem.Question, g.Problem.Choices)
	}
	for k := range a.Problems {
		p := &a.Problems[k]
		p.Question = questions[p.ID]
		p.Contrasts = lists.Map(evidence[p.ID].Contrasts, func(c attribution.Contrast) Contrast { return Contrast(c) })
		p.Replies = lists.Map(evidence[p.ID].Replies, func(r attribution.Reply) Reply { return Reply(r) })
	}
}

// Check reports an attribution whose parts do not fit each other, as may happen when its file is edited.
func (a *Attribution) Check() error {
	if err := a.Demo.Check(); err != nil {
		return err
	}
	n := len(a.Demo.Expressions)
	misfit := func(p ProblemValues) bool { return len(p.Values) != n || !p.contrastsFit() }
	if n == 0 || len(a.Problems) == 0 || len(a.Expressions) != n || slices.ContainsFunc(a.Problems, misfit) {
		return errors.New("the result does not have one value for each expression and problem")
	}
	outside := func(i Interaction) bool { return i.First < 0 || i.First >= i.Second || i.Second >= n }
	if slices.ContainsFunc(a.Interactions, outside) {
		return errors.New("the result has an interaction of expressions that it lacks")
	}
	return nil
}

func (p ProblemValues) contrastsFit() bool {
	outside := func(c Contrast) bool { return min(c.With, c.Without) < 0 || max(c.With, c.Without) >= len(p.Replies) }
	return len(p.Contrasts) == 0 || len(p.Contrasts) == len(p.Values) && !slices.ContainsFunc(p.Contrasts, outside)
}

// Finding states the result in a plain sentence.
func (a *Attribution) Finding() string {
	if len(a.Expressions) == 0 || a.Demo == nil {
		return "There are no values."
	}
	player := func(e ExpressionValue) finding.Player {
		return finding.Player{Text: e.Text, Mean: e.Mean, Decision: sequential.Decision(e.Decision)}
	}
	return a.LeftOut.preface() + finding.Attribution{
		Problems: len(a.Problems),
		Varied:   slices.ContainsFunc(a.Problems, func(p ProblemValues) bool { return p.Varied }),
		Noun:     a.Demo.Noun(),
		Within:   a.Within,
		Players:  lists.Map(a.Expressions, player),
	}.String()
}
