package signature

import (
	"math"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// said is a reply that was cut off, whose tokens are its words and all have one probability.
func said(text string, probability float64) Start {
	s := Start{Text: text, Cut: true}
	for word := range strings.FieldsSeq(text) {
		if probability > 0 {
			s.Tokens = append(s.Tokens, Token{word, math.Log(probability)})
		}
	}
	return s
}

func TestBetween(t *testing.T) {
	const text, late, early = "one two three four five six seven eight nine ten eleven twelve", "one two three four five six seven eight nine ten or so", "one more"
	for name, c := range map[string]struct {
		a, b            Start
		differs, byText bool
	}{
		"noise in the log-probabilities":      {said(text, 0.5), said(text, 0.51), false, false},
		"the same words, by another model":    {said(text, 0.5), said(text, 0.8), true, false},
		"a tie that fell the other way":       {said(text, 0.4), said(late, 0.4), false, false},
		"a late fork in plain text":           {said(text, 0), said(late, 0), false, true},
		"an early fork in plain text":         {said(text, 0), said(early, 0), true, true},
		"a short reply to a long one":         {said(text, 0), said("one two", 0), false, true},
		"a reply that ends where one goes on": {Start{Text: "5"}, Start{Text: "57"}, true, true},
		"a character that the cap split":      {said("né\uFFFD", 0), said("né世界", 0), false, true},
		"a reply that was refused":            {said(text, 0), Start{}, false, true},
		"another snapshot":                    {Start{Model: "may"}, Start{Model: "june"}, true, false},
		"another provider":                    {Start{Provider: "a"}, Start{Provider: "b"}, true, false},
		"a provider that was not recorded":    {Start{Text: "5"}, Start{Text: "5", Provider: "b"}, false, true},
	} {
		for _, d := range []Distance{Between(Signature{c.a}, Signature{c.b}), Between(Signature{c.b}, Signature{c.a})} {
			if d.Differs() != c.differs || d.ByText() != c.byText {
				t.Errorf("%s: %+v", name, d)
			}
		}
	}
}

func TestAStartHasOnlyTrueLogprobs(t *testing.T) {
	for want, scores := range map[int][]float64{2: {-1, -2, math.NaN(), -1}, 0: {12, -3}, MostTokens: make([]float64, 100)} {
		reply := model.Reply{Tokens: lists.Map(scores, func(score float64) answer.Token { return answer.Token{Text: "a", Score: score} })}
		if got := len(StartOf(reply).Tokens); got != want {
			t.Errorf("%v gives %d tokens", scores, got)
		}
	}
}
