package result

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Refinement is the result of Lab.Refine. Its Data is the part that the search worked on.
type Refinement struct {
	Header
	Run
	Goal    string   `json:"goal"`
	MaxLoss float64  `json:"max_loss,omitempty"`
	Keep    []string `json:"keep,omitempty"`
	// Improved says that the Gain's interval is above 0, less the [Refinement.Margin].
	Improved bool `json:"improved"`
	// Prompt is the text of Recommended, which is the Candidate if Improved, and else the Original.
	Prompt string `json:"prompt"`
	// Edits turn the Original into the Candidate, the search's pick, which also has its line ends and numbering mended.
	Edits []Edit `json:"edits"`
	// Before and After are the Original and the Candidate on the held-out problems.
	Before Measured `json:"before"`
	After  Measured `json:"after"`
	Gain   Estimate `json:"gain"`
	// ProblemsNeeded is about how many held-out problems would settle a check that is undecided.
	ProblemsNeeded int `json:"problems_needed,omitempty"`

	// Frontier has the Original, and the best prompt found at each of a few lengths, the shortest first.
	Frontier []Point `json:"frontier,omitempty"`

	Search       Search         `json:"search,omitzero"`
	Candidates   []Tried        `json:"candidates"`
	Attributions []*Attribution `json:"attributions,omitempty"` // only in a result of format 1
	Design       Design         `json:"design"`
	Reward       string         `json:"reward"`
	Pool         string         `json:"pool,omitempty"`
	HeldOut      Sample         `json:"held_out"`

	Original    *Demo            `json:"original"`
	Candidate   *Demo            `json:"candidate"`
	Recommended *Demo            `json:"recommended"`
	Problems    []ProblemAnswers `json:"problems"` // the held-out ones: before, then after
}

// A Point is a prompt of a frontier, as measured on so many held-out Problems.
type Point struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"` // the Demo's text
	Measured
	// Difference is its accuracy less the original's on the same problems.
	Difference Estimate `json:"difference"`
	Problems   int      `json:"problems"`
	Demo       *Demo    `json:"demo"`
}

// A Search is the account of a search over sets of parts, without its final check.
type Search struct {
	Evaluations int `json:"evaluations"`
	Reused      int `json:"reused"` // further ones, which an attribution had stored
	// The caps that it was sized by, if any.
	MaxRequests int     `json:"max_requests,omitempty"`
	MaxCost     float64 `json:"max_cost,omitempty"`
}

// An Edit replaces the bytes of the original demo from Start to End.
type Edit struct {
	// Kind is remove, correct, drop-shot or add-shot. Format 1 also has rewrite, swap-shot and no-demo.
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

// Tried is what the search made of a candidate. It flatters the winner, which was picked by it.
type Tried struct {
	Name     string   `json:"name"`
	Problems int      `json:"problems"`
	Gain     Estimate `json:"gain"` // over the original
	Fate     string   `json:"fate"` // won, frontier or dropped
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
	if slices.ContainsFunc(r.Frontier, func(p Point) bool { return p.Demo.Check() != nil }) {
		return errors.New("the result has a damaged prompt in its frontier")
	}
	if slices.ContainsFunc(r.Attributions, func(a *Attribution) bool { return a == nil || a.Check() != nil }) {
		return errors.New("the result has a damaged attribution")
	}
	return nil
}

// Goals of a refinement.
const (
	Either   = "auto"
	Accurate = "accuracy"
	Shorter  = "shorter"
)

// Margin is the accuracy that the Candidate may lose. For the goal [Either],
// it must first save a quarter of the tokens.
func (r *Refinement) Margin() float64 {
	saving := 1 - r.After.PromptTokens/r.Before.PromptTokens
	if r.Goal == Either && saving < 0.25 || saving <= 0 {
		return 0
	}
	return r.MaxLoss
}

// Held returns one of the result's demos with the system prompt that was sent beside it.
func (r *Refinement) Held(d *Demo) HeldDemo {
	if r.Original.System == strings.TrimSpace(r.Decoding.System) { // it was in the demo, and an edit may have cut it
		return HeldDemo{Demo: d}
	}
	return r.holding(d)[0]
}

func (r *Refinement) held() []HeldDemo { return []HeldDemo{r.Held(r.Recommended)} }

// Finding states the result in plain sentences.
func (r *Refinement) Finding() string { return FindingOf(r).String() }

func (r *Refinement) find() Finding {
	measure := fmt.Sprintf("On %s, the best edit takes accuracy from %.1f%% to %.1f%%, a change of %s, "+
		"and the prompt from %.0f to %.0f tokens.", heldOutProblems(len(r.Problems)),
		100*r.Before.Accuracy, 100*r.After.Accuracy, r.Gain.Points(), r.Before.PromptTokens, r.After.PromptTokens)
	return Finding{Headline: r.advice(), Detail: sentences(measure, r.nextStep())}
}

func (r *Refinement) advice() string {
	if r.Margin() > 0 && r.ProblemsNeeded > 0 && r.Gain.Low > -1 {
		return fmt.Sprintf("Keep the original: the shorter prompt may cost up to %.1f points of accuracy, "+
			"which is more than the %.3g that you allowed.", -100*r.Gain.Low, 100*r.Margin())
	}
	allowed := fmt.Sprintf("the %.3g points of accuracy that you allowed", 100*r.Margin())
	switch {
	case r.Improved && r.Margin() == 0:
		return "Use the edited prompt: it is more accurate."
	case r.Improved && r.Gain.Above():
		return "Use the shorter prompt: it is also more accurate."
	case r.Improved:
		return fmt.Sprintf("Use the shorter prompt: a loss of %.3g points of accuracy is ruled out.", 100*r.Margin())
	case r.Margin() > 0 && r.ProblemsNeeded == 0:
		return "Keep the original: the shorter prompt costs more than " + allowed + "."
	case r.Margin() > 0:
		return "Keep the original: the shorter prompt may cost more than " + allowed + "."
	case r.ProblemsNeeded == 0:
		return "Keep the original: the edited prompt is less accurate."
	}
	return "Keep the original: the edited prompt is not shown to be more accurate."
}

func (r *Refinement) nextStep() string {
	needed := r.ProblemsNeeded
	switch {
	case r.Improved:
		return ""
	case needed == 0:
		return "That rules the edit out."
	case float64(r.Gain.Value) <= -r.Margin():
		return fmt.Sprintf("That is no reason to go on, though it would take about %d held-out problems to settle.", needed)
	case needed > r.HeldOut.Total-r.HeldOut.Total/3: // a third of the data is never held out
		return fmt.Sprintf("That is undecided; settling it would take about %d held-out problems, so data of %d or more.",
			needed, 3*needed/2)
	}
	return fmt.Sprintf("That is undecided; if the difference is real, --held-out %d would likely settle it.", needed)
}
