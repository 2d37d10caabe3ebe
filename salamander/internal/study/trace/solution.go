package trace

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Solution is a reply to a problem, and what the continuations of its prefixes have shown.
type Solution struct {
	Problem *sample.Problem
	Text    string
	reward.Verdict
	Steps []prompt.Span

	// These have an entry for each prefix: the one before the first step, and the one that ends with each step.
	Counts   []changepoint.Count
	Examples [][]Example
	CutOff   []int // rollouts that hit the token cap

	// Finished says that the search came to its end.
	Finished bool

	// A text that the user gave may lack what the model would have written before it.
	given bool
	lead  string
	// failed says that the server can never continue some prefix.
	failed bool
	// varied says that two rollouts of some prefix differed.
	varied bool
}

// An Example is one continuation of a prefix.
type Example struct {
	Text string
	reward.Verdict
}

// prefix returns the start of the reply, up to the end of so many steps.
func (s *Solution) prefix(steps int) string {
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
func (s *Solution) add(steps int, e Example) {
	const kept, longest = 2, 1500
	c := &s.Counts[steps]
	alike := c.Rollouts - c.Right
	c.Rollouts++
	if e.Correct {
		alike = c.Right
		c.Right++
	}
	if e.Truncated {
		s.CutOff[steps]++
	}
	if e.Unfinished() {
		c.Unfinished++
	}
	// How it sets out and how it ends say the most.
	if runes := []rune(e.Text); len(runes) > longest {
		e.Text = string(runes[:longest*2/3]) + " […] " + string(runes[len(runes)-longest/3:])
	}
	s.varied = s.varied || c.Rollouts > 1 && e.Text != s.Examples[steps][0].Text
	if alike < kept {
		s.Examples[steps] = append(s.Examples[steps], e)
	}
}

// Rollouts counts them over all prefixes.
func (s *Solution) Rollouts() int {
	n := 0
	for _, c := range s.Counts {
		n += c.Rollouts
	}
	return n
}

// Ending is what follows the last step.
func (s *Solution) Ending() string { return strings.TrimSpace(s.Text[s.Steps[len(s.Steps)-1].End:]) }

// Fall returns where a wrong solution went wrong: the largest fall of which later rises make up less than half.
func Fall(f changepoint.Findings) (fall changepoint.Change, found bool) {
	changes := slices.Concat(f.Steps, f.Stretches)
	slices.SortFunc(changes, func(a, b changepoint.Change) int { return b.From - a.From })
	regained := 0.0
	for _, c := range changes {
		if c.Decision == sequential.Helps {
			regained += c.Value
		}
		if c.Decision == sequential.Hurts && c.Value < fall.Value && regained < -c.Value/2 {
			fall, found = c, true
		}
	}
	return fall, found
}
