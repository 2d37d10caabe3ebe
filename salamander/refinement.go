package salamander

import (
	"errors"
	"fmt"
	"math"
	"slices"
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
	// Edits turn the Original into the Candidate, the winner of the search, which also has its line ends and numbering mended.
	Edits []Edit `json:"edits"`
	// Before and After are the Original and the Candidate on the held-out problems.
	Before Measured `json:"before"`
	After  Measured `json:"after"`
	Gain   Estimate `json:"gain"`
	// ProblemsNeeded is about how many held-out problems would settle a check that is undecided.
	ProblemsNeeded int `json:"problems_needed,omitempty"`

	Candidates   []Tried        `json:"candidates"`
	Attributions []*Attribution `json:"attributions"` // that suggested them, without the problems' text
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

func measured(rows []ProblemAnswers, conditions []Condition, i int) Measured {
	tokens := 0
	for _, p := range rows {
		tokens += p.promptTokens[i]
	}
	return Measured{conditions[i].Accuracy, conditions[i].Interval, float64(tokens) / float64(len(rows))}
}

func gainOf(c Condition) Estimate { return Estimate{Float(c.Difference), c.DifferenceInterval} }

func (r *Refinement) conclude(rows []ProblemAnswers) {
	conditions := compareConditions(rows, "before", "after")
	r.Problems, r.Before, r.After, r.Gain = rows, measured(rows, conditions, 0), measured(rows, conditions, 1), gainOf(conditions[1])
	if r.Improved, r.Recommended = float64(r.Gain.Low) > -r.MaxLoss, r.Original; r.Improved {
		r.Recommended = r.Candidate
	}
	if r.Prompt = r.Recommended.Text; r.Improved || float64(r.Gain.High) < -r.MaxLoss {
		return
	}
	// A margin under a point is not worth finding.
	n, margin := float64(len(rows)), max(0.01, math.Abs(float64(r.Gain.Value)+r.MaxLoss))
	discord := float64(conditions[1].Changed+2) / n
	r.ProblemsNeeded = max(len(rows)+1, 10*int(math.Ceil(discord*detectableErrors*detectableErrors/(margin*margin)/10)))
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
	if slices.ContainsFunc(r.Problems, func(p ProblemAnswers) bool { return len(p.Correct) != 2 || len(p.Answers) != 2 }) {
		return errors.New("the result does not have two answers for each problem")
	}
	for _, a := range r.Attributions {
		if a == nil || a.Check() != nil {
			return errors.New("the result has a damaged attribution")
		}
	}
	return nil
}

// Finding states the result in plain sentences.
func (r *Refinement) Finding() string {
	measure := fmt.Sprintf("On %s, the best candidate takes accuracy from %.1f%% to %.1f%%, a change of %v, and the prompt from %.0f to %.0f tokens.",
		counted(len(r.Problems), "held-out problem"), 100*r.Before.Accuracy, 100*r.After.Accuracy, r.Gain.points(), r.Before.PromptTokens, r.After.PromptTokens)
	switch {
	case r.Improved && r.Goal == Shorter:
		return fmt.Sprintf("Use the shorter prompt: it loses under %.3g points. %s", 100*r.MaxLoss, measure)
	case r.Improved:
		return "Use the edited prompt. " + measure
	case r.ProblemsNeeded > 0 && float64(r.Gain.Value) <= -r.MaxLoss:
		return fmt.Sprintf("Keep the original. %s That is no reason to go on, though it would take about %d held-out problems to settle.", measure, r.ProblemsNeeded)
	case r.ProblemsNeeded > r.HeldOut.Total-r.HeldOut.Total/3:
		return fmt.Sprintf("Keep the original. %s That is undecided; settling it would take about %d held-out problems, so data of %d or more.", measure, r.ProblemsNeeded, 3*r.ProblemsNeeded/2)
	case r.ProblemsNeeded > 0:
		return fmt.Sprintf("Keep the original. %s That is undecided; if the difference is real, --held-out %d would likely settle it.", measure, r.ProblemsNeeded)
	}
	return "Keep the original. " + measure + " That rules the candidate out."
}
