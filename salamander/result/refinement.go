package result

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Refinement is the result of Lab.Refine. Its Data is the part for attributing and choosing.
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
	Attributions []*Attribution `json:"attributions"` // that suggested them, without the problems' text; their Run is the whole search's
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
	return nil
}

// Goals of a refinement.
const (
	Accurate = "accuracy"
	Shorter  = "shorter"
)

func (r *Refinement) held() []HeldDemo {
	if r.Original.System == strings.TrimSpace(r.Decoding.System) { // it was in the demo, and an edit may have cut it
		return r.Recommended.held()
	}
	return r.holding(r.Recommended)
}

// Finding states the result in plain sentences.
func (r *Refinement) Finding() string { return FindingOf(r).String() }

func (r *Refinement) find() Finding {
	measure := fmt.Sprintf("On %s, the best edit takes accuracy from %.1f%% to %.1f%%, a change of %s, "+
		"and the prompt from %.0f to %.0f tokens.", heldOutProblems(len(r.Problems)),
		100*r.Before.Accuracy, 100*r.After.Accuracy, r.Gain.Points(), r.Before.PromptTokens, r.After.PromptTokens)
	return Finding{Headline: r.advice(), Detail: sentences(measure, r.nextStep())}
}

func (r *Refinement) advice() string {
	allowed := fmt.Sprintf("the %.3g points of accuracy that you allowed", 100*r.MaxLoss)
	switch {
	case r.Improved && r.MaxLoss == 0:
		return "Use the edited prompt: it is more accurate."
	case r.Improved && r.Gain.Above():
		return "Use the shorter prompt: it is also more accurate."
	case r.Improved:
		return "Use the shorter prompt: if it costs anything, that is less than " + allowed + "."
	case r.MaxLoss > 0 && r.ProblemsNeeded == 0:
		return "Keep the original: the shorter prompt costs more than " + allowed + "."
	case r.MaxLoss > 0:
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
	case float64(r.Gain.Value) <= -r.MaxLoss:
		return fmt.Sprintf("That is no reason to go on, though it would take about %d held-out problems to settle.", needed)
	case needed > r.HeldOut.Total-r.HeldOut.Total/3: // a third of the data is never held out
		return fmt.Sprintf("That is undecided; settling it would take about %d held-out problems, so data of %d or more.",
			needed, 3*needed/2)
	}
	return fmt.Sprintf("That is undecided; if the difference is real, --held-out %d would likely settle it.", needed)
}
