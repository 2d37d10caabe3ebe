package salamander

import (
	"errors"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/finding"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/refine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Refinement is the result of [Lab.Refine]. Its Data is the part for attributing and choosing.
type Refinement struct {
	Header
	Run
	Goal    string  `json:"goal"`
	MaxLoss float64 `json:"max_loss,omitempty"`
	// Improved says that the Gain's interval is above 0, or for [Shorter], above −MaxLoss.
	Improved bool `json:"improved"`
	// Prompt is the text of Recommended, which is the Candidate if Improved, and else the Original.
	Prompt string `json:"prompt"`
	// Edits turn the Original into the Candidate, the winner of the search, which also has its line ends and numbering
	// mended.
	Edits []Edit `json:"edits"`
	// Before and After are the Original and the Candidate on the held-out problems.
	Before Measured `json:"before"`
	After  Measured `json:"after"`
	Gain   Estimate `json:"gain"`
	// ProblemsNeeded is about how many held-out problems would settle a check that is undecided.
	ProblemsNeeded int `json:"problems_needed,omitempty"`

	Candidates   []Tried        `json:"candidates"`
	Attributions []*Attribution `json:"attributions"`        // that suggested them, without the problems' text
	Decisions    []*Decisions   `json:"decisions,omitempty"` // in their place, with Within; their Run is the whole refinement's
	Design       Design         `json:"design"`
	Reward       string         `json:"reward"`
	Pool         string         `json:"pool,omitempty"`
	HeldOut      Sample         `json:"held_out"`

	Original    *Demo            `json:"original"`
	Candidate   *Demo            `json:"candidate"`
	Recommended *Demo            `json:"recommended"`
	Problems    []ProblemAnswers `json:"problems"` // the held-out ones: before, then after
}

// An Edit replaces the bytes of the original demo from Start to End.
type Edit struct {
	// Kind is remove, correct, rewrite, drop-shot, swap-shot or no-demo.
	Kind     string `json:"kind"`
	Start    int    `json:"start"`
	End      int    `json:"end"`
	Before   string `json:"before"`
	After    string `json:"after"`
	Evidence string `json:"evidence"` // what suggested it
}

// Measured is a prompt's accuracy, and its mean length with a problem, as the server counts it.
type Measured struct {
	Accuracy float64 `json:"accuracy"`
	Interval
	PromptTokens float64 `json:"prompt_tokens"`
}

// Tried is a candidate's showing on the problems for choosing. It flatters the winner, which was picked by it.
type Tried struct {
	Name     string   `json:"name"`
	Problems int      `json:"problems"` // before it was dropped
	Gain     Estimate `json:"gain"`     // over the original
	Fate     string   `json:"fate"`     // won, lost, dropped, or why it was not run
}

// Check reports a refinement whose parts do not fit each other.
func (r *Refinement) Check() error {
	if err := errors.Join(r.Original.Check(), r.Candidate.Check(), r.Recommended.Check()); err != nil {
		return err
	}
	at := 0
	for _, e := range r.Edits {
		if e.Start < at || e.End < e.Start || e.End > len(r.Original.Text) {
			return errors.New("the result's edits do not fit its demo")
		}
		at = e.End
	}
	if !allHave(r.Problems, 2) {
		return errors.New("the result does not have two answers for each problem")
	}
	if slices.ContainsFunc(r.Attributions, func(a *Attribution) bool { return a == nil || a.Check() != nil }) {
		return errors.New("the result has a damaged attribution")
	}
	if slices.ContainsFunc(r.Decisions, func(d *Decisions) bool { return d == nil || d.Check() != nil }) {
		return errors.New("the result has damaged decisions")
	}
	return nil
}

// Finding states the result in plain sentences.
func (r *Refinement) Finding() string {
	return r.LeftOut.preface() + finding.Refinement{
		Outcome:  refine.Outcome{Gain: r.Gain.plain(), Improved: r.Improved, ProblemsNeeded: r.ProblemsNeeded},
		MaxLoss:  r.MaxLoss,
		Problems: len(r.Problems),
		Before:   finding.Prompt{Accuracy: r.Before.Accuracy, Tokens: r.Before.PromptTokens},
		After:    finding.Prompt{Accuracy: r.After.Accuracy, Tokens: r.After.PromptTokens},
		DataSize: r.HeldOut.Total,
	}.String()
}

// refinementOf returns what the held-out problems say of a search's winner.
func refinementOf(search *refine.Search, original *Demo, winner *refine.Candidate, checked refine.Answers) *Refinement {
	before, after := checked.Original, checked.Edited[0]
	outcome := search.Conclude(before, after)
	r := &Refinement{
		Goal:           Accurate,
		MaxLoss:        search.MaxLoss,
		Improved:       outcome.Improved,
		Edits:          []Edit{},
		Before:         measuredOf(before),
		After:          measuredOf(after),
		Gain:           estimate(outcome.Gain),
		ProblemsNeeded: outcome.ProblemsNeeded,
		Candidates:     lists.Map(search.Tried, triedOf),
		Original:       original,
		Candidate:      demoOf(prompt.Named{Demo: winner.Demo, Name: strings.TrimSpace(original.Name + " refined")}),
		Recommended:    original,
		Problems:       answersOf(checked.Problems, before, after),
	}
	r.Candidate.Warnings = []Warning{} // it may well have no expression left
	for _, e := range winner.Edits() {
		r.Edits = append(r.Edits, Edit(e))
	}
	if search.WantsShorter() {
		r.Goal = Shorter
	}
	if r.Improved {
		r.Recommended = r.Candidate
	}
	r.Prompt = r.Recommended.Text
	return r
}

func measuredOf(c accuracy.Column) Measured {
	return Measured{c.Accuracy().Value, interval(c.Accuracy()), c.PromptTokens()}
}

func triedOf(t *refine.Tried) Tried { return Tried{t.Name, t.Problems, estimate(t.Gain), t.Fate} }
