package answer

import (
	"math"
	"strings"
)

// Rewards. A changed formula gets a new name.
const (
	Confidence = "confidence" // exp(mean log p) of the answer's tokens if right, else 0
	Logprob    = "logprob"    // mean log p if right, else 0
	Logit      = "logit"      // mean raw logit if right, else 0
	Correct    = "correct"    // 1 or 0
	Likelihood = "likelihood" // mean log p of the reference solution's tokens
)

// A Token is a piece of a reply with its log-probability or logit, which is NaN if the server gave no true one.
type Token struct {
	Text  string
	Score float64
}

// Reward scores a reply from its verdict and the tokens that the reward is about.
// It is NaN if it needs a score that is missing.
func Reward(name string, right bool, tokens []Token) float64 {
	switch {
	case !right && name != Likelihood:
		return 0
	case name == Correct:
		return 1
	}
	sum := 0.0
	for _, t := range tokens {
		sum += t.Score
	}
	mean := sum / float64(len(tokens))
	if name == Confidence {
		return math.Exp(mean)
	}
	return mean
}

// Tokens returns those that spell the answer, or none if they cannot be told.
//
// A server's tokens may begin with thinking that the text leaves out, run past a stop
// string, and garble characters outside ASCII. So the answer is located by its rank among
// equal strings after the thinking, and confirmed by the text just before it.
func (a Answer) Tokens(text, thinking string, tokens []Token) []Token {
	var spelled strings.Builder
	for _, t := range tokens {
		spelled.WriteString(t.Text)
	}
	joined := spelled.String()
	at, _ := Visible(joined)
	if thinking = strings.TrimSpace(thinking); at == 0 && thinking != "" {
		if i := strings.Index(joined, thinking); i >= 0 && len(joined)-i-len(thinking) >= a.End-a.Start {
			at = i + len(thinking)
		}
	}
	from, _ := Visible(text)
	const context = 12
	lead := a.Start
	for lead > from && a.Start-lead < context && text[lead-1] < 0x80 {
		lead--
	}
	needle := strings.TrimLeft(text[lead:a.End], " \n")
	for rest := text[from:a.End]; ; {
		i, j := strings.Index(rest, needle), strings.Index(joined[at:], needle)
		if i < 0 || j < 0 {
			return nil
		}
		if at += j; i+len(needle) == len(rest) {
			break
		}
		rest, at = rest[i+1:], at+1
	}
	end := at + len(needle)
	return overlapping(tokens, end-(a.End-a.Start), end)
}

func overlapping(tokens []Token, start, end int) []Token {
	var found []Token
	at := 0
	for _, t := range tokens {
		if at < end && at+len(t.Text) > start {
			found = append(found, t)
		}
		at += len(t.Text)
	}
	return found
}
