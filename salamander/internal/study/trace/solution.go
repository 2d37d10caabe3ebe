package trace

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/arith"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A solution is a reply to a problem, and what the continuations of its prefixes have shown.
type solution struct {
	result.Solution
	problem *sample.Problem
	counts  []changepoint.Count // for each prefix

	// A text that the user gave may lack what the model would have written before it.
	given bool
	lead  string
	// failed says that the server can never continue some prefix.
	failed bool
	// varied says that two rollouts of some prefix differed.
	varied bool
}

func newSolution(o outcome, steps []prompt.Span) *solution {
	s := &solution{problem: o.problem, Solution: result.Solution{
		Problem:    o.problem.ID,
		Question:   o.problem.Question,
		Gold:       o.problem.Gold.Text,
		Text:       o.text,
		Answer:     o.verdict.Answer,
		Correct:    o.verdict.Correct,
		Truncated:  o.verdict.Truncated,
		Steps:      []result.Step{},
		Stretches:  []result.Stretch{},
		Unfinished: len(steps) > 0,
	}}
	for _, span := range steps {
		s.Steps = append(s.Steps, result.Step{Text: s.Text[span.Start:span.End], Start: span.Start, End: span.End})
	}
	if len(steps) > 0 {
		s.counts = make([]changepoint.Count, len(steps)+1)
		s.Prefixes = slices.Repeat([]result.Prefix{{Continuations: []result.Continuation{}}}, len(steps)+1)
	}
	return s
}

// isOpen reports whether the solution's search goes on.
func (s *solution) isOpen() bool { return s.Unfinished && !s.failed }

// prefix returns the start of the reply, up to the end of so many steps.
func (s *solution) prefix(steps int) string {
	text := strings.TrimRight(s.Text[:s.Steps[0].Start], " \t")
	if steps > 0 {
		text = upTo(s.Text, s.Steps[steps-1].End)
	}
	if !s.given {
		return text
	}
	return strings.TrimRight(s.lead+strings.TrimLeftFunc(text, unicode.IsSpace), " \t")
}

// firstSeed is that of a prefix's first rollout, and the others count on from it. Prefixes get seeds of their own,
// since the intervals take them to be independent. It goes by the text, so all ways of cutting share their rollouts.
func firstSeed(seed int64, p *sample.Problem, prefix string) int64 {
	sum := sha256.Sum256(fmt.Appendf(nil, "trace %d %q %q", seed, p.Question, prefix))
	return 1 + int64(binary.BigEndian.Uint32(sum[:])>>2) // some servers take only 31 bits
}

// add counts a rollout, and keeps it if it is among the first right or the first wrong ones.
func (s *solution) add(o outcome) {
	const kept, longest = 2, 1500
	// The tests take counts. Partial credit is right with its score as the chance, which keeps the mean.
	o.verdict.Correct = rand.New(rand.NewPCG(uint64(o.seed), 0)).Float64() < o.verdict.Score()
	c, p := &s.counts[o.steps], &s.Prefixes[o.steps]
	alike := c.Rollouts - c.Right
	c.Rollouts++
	if o.verdict.Correct {
		alike = c.Right
		c.Right++
	}
	if o.verdict.Truncated {
		p.Truncated++
	}
	if o.verdict.Unfinished() {
		c.Unfinished++
	}
	// How it sets out and how it ends say the most.
	if runes := []rune(o.text); len(runes) > longest {
		o.text = string(runes[:longest*2/3]) + " […] " + string(runes[len(runes)-longest/3:])
	}
	s.varied = s.varied || c.Rollouts > 1 && o.text != p.Continuations[0].Text
	if alike < kept {
		example := result.Continuation{Text: o.text, Answer: o.verdict.Answer, Correct: o.verdict.Correct}
		p.Continuations = append(p.Continuations, example)
	}
}

// rollouts counts them over all prefixes.
func (s *solution) rollouts() int {
	n := 0
	for _, c := range s.counts {
		n += c.Rollouts
	}
	return n
}

// conclude fills in what the rollouts have shown, and checks the arithmetic.
func (s *solution) conclude(goal changepoint.Goal) {
	if len(s.Steps) == 0 {
		return
	}
	shown := goal.Test(s.counts)
	ending := strings.TrimSpace(s.Text[s.Steps[len(s.Steps)-1].End:])
	for i := range s.Steps {
		step := &s.Steps[i]
		step.Change = shown.Steps[i].Change
		if isStump := s.Truncated && ending == "" && i == len(s.Steps)-1; !isStump {
			step.FalseArithmetic, step.Unchecked = slips(step.Text)
		}
	}
	if !s.Truncated {
		s.FinalSlips, _ = slips(ending)
	}
	s.Stretches = append(s.Stretches, shown.Stretches...)
	for i, smoothed := range goal.Smooth(s.counts) {
		c, p := s.counts[i], &s.Prefixes[i]
		p.Rollouts, p.Right, p.Chance, p.Smoothed = c.Rollouts, c.Right, stats.Proportion(c.Right, c.Rollouts), smoothed
	}
	if !s.Correct {
		s.WentWrong = fall(s.Moves())
	}
}

func slips(text string) (_ []result.Slip, unchecked int) {
	found := arith.Check(text)
	return lists.Map(found.Slips, func(s arith.Slip) result.Slip { return result.Slip{Text: s.Text, True: s.True} }),
		found.Unchecked
}

// fall returns where a wrong solution went wrong: the largest fall of which later rises make up less than half.
// It is nil if there is none.
func fall(moves []result.Stretch) (largest *result.Stretch) {
	var regained result.Float
	for _, m := range slices.Backward(moves) {
		if m.Decision == result.Helps {
			regained += m.Value
		} else if regained < -m.Value/2 && (largest == nil || m.Value < largest.Value) {
			largest = &m
		}
	}
	return largest
}
