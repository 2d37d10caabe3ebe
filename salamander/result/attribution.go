package result

import (
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// An Attribution is the result of Lab.Attribute: each player's mean Shapley value, the decision on it,
// and what its removal does.
type Attribution struct {
	Header
	Run
	Method

	// Expressions has every part that was studied. In a study of the whole prompt, those are the shots and the rules,
	// and then the Demo's own expressions, which alone give CoSP, SSV, NoE, Empty and Full.
	Expressions []ExpressionValue `json:"expressions"`
	// Lengths is accuracy against the prompt's length, in a run with a margin that leaves out shots or rules.
	Lengths []Length `json:"lengths,omitempty"`
	// Next is what would settle the open players, if there are any.
	Next *Forecast `json:"next,omitempty"`
	// Interactions has every pair, where every coalition was evaluated.
	Interactions []Interaction `json:"interactions,omitempty"`

	// CoSP-λ is #{mean > 0} − λ·#{mean ≤ 0}. A range is what the players whose sign is not decided allow.
	CoSP0      float64  `json:"cosp0"`
	CoSP0Range Interval `json:"cosp0_range"`
	CoSP1      float64  `json:"cosp1"`
	CoSP1Range Interval `json:"cosp1_range"`
	Lambda     float64  `json:"lambda"`
	CoSP       float64  `json:"cosp"`
	CoSPRange  Interval `json:"cosp_range"`

	// Pooled CoSP applies the same formula to every pair of player and problem. It needs [Attribution.HasValues].
	PooledCoSP0 Float `json:"pooled_cosp0"`
	PooledCoSP1 Float `json:"pooled_cosp1"`
	PooledCoSP  Float `json:"pooled_cosp"`

	// SSV is the sum of the means, and NoE the number of players.
	SSV         float64  `json:"ssv"`
	SSVInterval Interval `json:"ssv_interval"`
	NoE         int      `json:"noe"`

	// Accuracy is the whole demo's on the Problems, from 0 to 1. It is undefined if there are none.
	Accuracy         Float    `json:"accuracy"`
	AccuracyInterval Interval `json:"accuracy_interval"`

	// Empty and Full are the mean rewards of the whiteboard alone and of the whole demo.
	Empty float64 `json:"empty"`
	Full  float64 `json:"full"`

	// Evaluations counts pairs of problem and coalition, cached ones too.
	Evaluations int `json:"evaluations"`
	// Responded counts the problems whose reward differed between coalitions.
	Responded int `json:"responded"`

	Demo *Demo `json:"demo"`
	// Problems are those that the whole demo answered, in the data's order.
	Problems []ProblemValues `json:"problems"`
}

// A Method is how an attribution's values were found.
type Method struct {
	Reward       string `json:"reward,omitempty"`
	CustomReward bool   `json:"custom_reward,omitempty"`
	// Within, if not 0, is the margin of a run that went on until every player was settled.
	Within float64 `json:"within,omitempty"`
	// Estimator is there if each problem has values of its own.
	Estimator string `json:"estimator,omitempty"`
	Samples   int    `json:"samples,omitempty"`
	Budget    int    `json:"budget,omitempty"` // for paired, or if one was given
}

// An ExpressionValue is a player's mean Shapley value over the problems.
type ExpressionValue struct {
	Text string `json:"text"`
	// Kind is "shot", "rule", "expression", "step", "marked", "instruction" or "system".
	Kind string `json:"kind"`
	// Shot is the one that it lies in, from 1, if any. Start and End count bytes of the demo's text.
	Shot  int `json:"shot,omitempty"`
	Start int `json:"start"`
	End   int `json:"end"`
	Effect
	// Removal is there if it was measured, and then so is the Advice: [Remove], [Keep], [Optional] or [Open].
	Removal *Removal `json:"removal,omitempty"`
	Advice  string   `json:"advice,omitempty"`
	// Positives counts the problems on which its value is above 0. It needs [Attribution.HasValues].
	Positives *int `json:"positives,omitempty"`
	// Example is there, in a run with a margin, for a player that helps or hurts, or whose removal changes a case.
	Example *Example `json:"example,omitempty"`
}

// ProblemValues are the whole demo's answer to one problem and, if it has them, its own Shapley values.
type ProblemValues struct {
	ID string `json:"id"`
	// Group, if other problems are related to this one, is the id of the first of them all.
	Group   string `json:"group,omitempty"`
	Gold    string `json:"gold"`
	Answer  string `json:"answer"`  // empty if there was none
	Correct bool   `json:"correct"` // the score is 1
	// Credit is the score, if a grader gave one between 0 and 1.
	Credit float64 `json:"score,omitempty"`
	// Unfinished is there if a cap cut off some of its replies.
	Unfinished *Unfinished `json:"unfinished,omitempty"`

	// The rest needs [Attribution.HasValues].
	Values      []float64 `json:"values"` // one for each player
	Empty       float64   `json:"empty"`
	Full        float64   `json:"full"`
	Varied      bool      `json:"varied"` // its reward differed between coalitions
	Evaluations int       `json:"evaluations"`

	Question string `json:"question,omitempty"` // experiments leave it out
	// Contrasts show, for each player, the replies that most moved its value. They index Replies.
	// Only the first 200 problems of the shuffle have them.
	Contrasts []Contrast `json:"contrasts,omitempty"`
	Replies   []Reply    `json:"replies,omitempty"`
}

// Score is that of the whole demo's reply, from 0 to 1.
func (p ProblemValues) Score() float64 {
	if p.Correct {
		return 1
	}
	return p.Credit
}

// MarshalJSON leaves out the figures that a problem without values lacks.
func (p ProblemValues) MarshalJSON() ([]byte, error) {
	type fields ProblemValues
	if p.Values != nil {
		return Marshal(fields(p), "")
	}
	answer := map[string]any{"id": p.ID, "gold": p.Gold, "answer": p.Answer, "correct": p.Correct}
	if p.Group != "" {
		answer["group"] = p.Group
	}
	if p.Credit > 0 {
		answer["score"] = p.Credit
	}
	if p.Unfinished != nil {
		answer["unfinished"] = p.Unfinished
	}
	return Marshal(answer, "")
}

// Unfinished says how far below and above its estimate each figure of a problem could lie, were the replies
// that a cap cut off finished, for rewards from 0 to 1. The intervals of a result allow for that.
type Unfinished struct {
	Values   []Slack `json:"values,omitempty"`
	Sum      Slack   `json:"sum"`
	Accuracy Slack   `json:"accuracy"`
}

// An Interaction is the mean Shapley interaction index of two players: what they give together, beyond what each
// gives alone. Its decision is [Complementary], [Redundant] or [Open].
type Interaction struct {
	First  int `json:"first"` // from 0
	Second int `json:"second"`
	Effect
}

// Decisions on a pair.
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

// An Example is the two replies to a problem that differ most clearly in a player. Others may differ too.
type Example struct {
	Problem  string `json:"problem"` // its id
	Question string `json:"question"`
	Gold     string `json:"gold"`
	With     Reply  `json:"with"`
	Without  Reply  `json:"without"`
}

// A Forecast is the likely cost of settling every player with a margin.
type Forecast struct {
	Within      float64 `json:"within"`
	Evaluations int     `json:"evaluations"`
	// Problems is 0 if the problems at hand are enough. Otherwise it is about how many that takes.
	Problems int `json:"problems,omitempty"`
}

// HasValues reports whether each problem has Shapley values of its own. With a margin and more than three players,
// or the likelihood reward, only their means are known.
func (a *Attribution) HasValues() bool { return len(a.Problems) > 0 && a.Problems[0].Values != nil }

// With lists the players that have a decision, counting from 0.
func (a *Attribution) With(decision string) []int {
	has := func(i int) bool { return a.Expressions[i].Decision == decision }
	return lists.Filter(lists.Indices(len(a.Expressions)), has)
}

// Check reports an attribution whose parts do not fit each other.
func (a *Attribution) Check() error {
	if err := a.Demo.Check(); err != nil {
		return err
	}
	n := len(a.Demo.Expressions)
	if a.IsWhole() {
		n = len(a.Expressions)
	}
	misfit := func(p ProblemValues) bool {
		return (a.HasValues() || p.Values != nil) && len(p.Values) != n || !p.contrastsFit()
	}
	if n == 0 || a.Within == 0 && !a.HasValues() || len(a.Expressions) != n || slices.ContainsFunc(a.Problems, misfit) {
		return errors.New("the result does not have one value for each expression and problem")
	}
	if a.Expressions[0].Kind != "" && !a.partsFit() { // format 1 gains them once it is checked
		return errors.New("the result's parts do not match its demo's text")
	}
	if slices.ContainsFunc(a.Expressions, func(e ExpressionValue) bool { return (e.Advice == "") != (e.Removal == nil) }) {
		return errors.New("the result has advice without a removal, or a removal without advice")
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

func (a *Attribution) held() []HeldDemo { return a.holding(a.Demo) }
