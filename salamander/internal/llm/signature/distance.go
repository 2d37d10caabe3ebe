package signature

import (
	"math"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A Distance is how far apart two sets of replies to the same requests are.
type Distance struct {
	Renamed bool // they name different models or providers

	// Logprobs is the mean absolute difference of the log-probabilities, over the Scored tokens with which
	// the replies start alike.
	Logprobs float64
	Scored   int

	// Forks is the share of the tokens, up to and including each reply's first difference, at which the replies part.
	// It estimates the chance that they part at any one token. It is NaN if there is no text to compare.
	Forks float64

	// Results counts the replies that part at a number or at their last word: the same working, to another result.
	Results int
}

// The limits lie between the largest distance of a model from itself, and the smallest from another.
const (
	mostLogprobs = 0.1
	mostForks    = 0.2
	enoughScored = 8
)

// ByText reports whether the distance rests on the texts alone, which also differ if the server samples.
func (d Distance) ByText() bool { return !d.Renamed && d.Scored < enoughScored }

// Differs reports whether the replies are too far apart to be one model's.
func (d Distance) Differs() bool {
	if d.ByText() {
		return d.Forks > mostForks
	}
	return d.Renamed || d.Logprobs > mostLogprobs
}

// Between compares the replies that both signatures have.
func Between(a, b Signature) Distance {
	const bytesPerToken = 4
	var d Distance
	var forks, agreed float64
	for i := range min(len(a), len(b)) {
		x, y := a[i], b[i]
		d.Renamed = d.Renamed || conflict(x.Model, y.Model) || conflict(x.Provider, y.Provider)
		shared, forked := sharedText(x, y)
		agreed += float64(shared) / bytesPerToken
		if forked {
			forks++
			if partAtResult(x, y, shared) {
				d.Results++
			}
		}
		sum, scored := scoreGaps(x.Tokens, y.Tokens, forked)
		d.Logprobs += sum
		d.Scored += scored
	}
	d.Logprobs /= float64(max(1, d.Scored))
	d.Forks = forks / (forks + agreed)
	return d
}

func conflict(a, b string) bool { return a != "" && b != "" && a != b }

// sharedText returns the number of bytes with which two replies start alike, and whether they then part.
func sharedText(a, b Start) (bytes int, forked bool) {
	if len(a.Text) > len(b.Text) {
		a, b = b, a
	}
	short := strings.TrimRight(a.Text, "\uFFFD") // the cap may have split a character
	for bytes < len(short) && short[bytes] == b.Text[bytes] {
		bytes++
	}
	endsSooner := !a.Cut && a.Text != "" && len(a.Text) < len(b.Text)
	return bytes, bytes < len(short) || endsSooner
}

// partAtResult is for replies that part after so many bytes.
func partAtResult(a, b Start, shared int) bool {
	wordOf := func(s Start) (word string, isLast bool) {
		from := strings.LastIndexAny(s.Text[:shared], " \n") + 1
		words := strings.Fields(s.Text[from:])
		return strings.Join(lists.First(words, 1), ""), len(words) <= 1 && !s.Cut
	}
	x, xIsLast := wordOf(a)
	y, yIsLast := wordOf(b)
	const digits = "0123456789"
	return xIsLast && yIsLast || strings.ContainsAny(x, digits) && strings.ContainsAny(y, digits)
}

// scoreGaps sums the differences in log-probability of the tokens with which two replies start alike.
// Where they part, the two tokens' probabilities add up to at most 1 for one model, so any excess counts too.
func scoreGaps(a, b []Token, forked bool) (sum float64, scored int) {
	for i := range min(len(a), len(b)) {
		if a[i].Text == b[i].Text {
			sum += math.Abs(a[i].Logprob - b[i].Logprob)
			scored++
			continue
		}
		if forked {
			sum += max(0, math.Log(math.Exp(a[i].Logprob)+math.Exp(b[i].Logprob)))
		}
		break
	}
	return sum, scored
}
