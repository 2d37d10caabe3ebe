package endpoint

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

const (
	longReply  = 1024 // in tokens; a shorter reply is stored as it came
	lastTokens = 64   // of a long reply are kept, so that another grader is likely to find its answer among them
)

// keptTokens are those of a long reply whose scores are stored. Their JSON is part of the stored format.
type keptTokens struct {
	// Spelled is what all the tokens after the thinking spell, if that is not the reply's text.
	Spelled string      `json:"spelled,omitempty"`
	Tokens  []keptToken `json:"tokens"`
}

// A keptToken is some bytes of what the tokens spell.
type keptToken struct {
	Start int     `json:"start"`
	End   int     `json:"end"`
	Score float64 `json:"score"`
}

// compact drops the log-probabilities of a long reply, which are nearly all of its size, but for those of its answer
// and its end. Its text and thinking stay whole. It returns the reply as it was if grading would notice.
func compact(r model.Request, reply model.Reply) model.Reply {
	if len(reply.Tokens) <= longReply || r.AnswerTokens == nil || holdsNaN(reply.Raw) {
		return reply
	}
	graded := r.AnswerTokens(reply)
	raw := rawReply{Choices: make([]rawChoice, 1), Provider: reply.Provider, Fingerprint: reply.Fingerprint}
	raw.Model = reply.Model
	raw.Usage = writeUsage(reply.Usage)
	choice := &raw.Choices[0]
	choice.FinishReason = reply.Finish
	choice.Message = &rawMessage{Content: content(reply.Text), Reasoning: content(reply.Thinking)}
	choice.LogProbs.Kept = keep(reply, graded)

	data, err := json.Marshal(raw)
	if err != nil {
		return reply
	}
	small, err := Decode(data)
	sameScore := func(a, b answer.Token) bool { return a.Score == b.Score }
	if err != nil || !slices.EqualFunc(r.AnswerTokens(small), graded, sameScore) {
		return reply
	}
	return small
}

func keep(reply model.Reply, graded []answer.Token) *keptTokens {
	var joined strings.Builder
	for _, t := range reply.Tokens {
		joined.WriteString(t.Text)
	}
	spelled := joined.String()

	kept := new(keptTokens)
	from := strings.LastIndex(spelled, reply.Text)
	length := len(reply.Text)
	if from < 0 { // the server garbles some characters
		from, _ = answer.Visible(spelled)
		kept.Spelled = spelled[from:]
		length = len(kept.Spelled)
	}
	end := -from
	for i, t := range reply.Tokens {
		start := max(0, end)
		end += len(t.Text)
		wanted := i >= len(reply.Tokens)-lastTokens || slices.Contains(graded, t)
		if wanted && hasScore(t) && start < min(end, length) {
			kept.Tokens = append(kept.Tokens, keptToken{start, min(end, length), t.Score})
		}
	}
	return kept
}

// tokens has one with no score for each stretch that was dropped.
func (k *keptTokens) tokens(text string) []answer.Token {
	if k.Spelled != "" {
		text = k.Spelled
	}
	var tokens []answer.Token
	at := 0
	for _, t := range k.Tokens {
		if t.Start < at || t.End < t.Start || t.End > len(text) {
			return nil
		}
		if t.Start > at {
			tokens = append(tokens, answer.Token{Text: text[at:t.Start], Score: math.NaN()})
		}
		tokens = append(tokens, answer.Token{Text: text[t.Start:t.End], Score: t.Score})
		at = t.End
	}
	return tokens
}
