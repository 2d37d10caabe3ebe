package replies

import (
	"encoding/json"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// mostPromptTokens also counts the extra fields, since a server puts tools and schemas in the prompt.
func mostPromptTokens(r model.Request) int {
	tokens := r.MostPromptTokens()
	for _, fields := range []map[string]any{r.Extra, r.Own} {
		if len(fields) > 0 {
			encoded, _ := json.Marshal(fields) // if it fails, the request is never sent
			tokens += len(encoded)
		}
	}
	return tokens
}

// A load is some requests and their tokens. They are not whole numbers once it has been scaled.
type load struct{ requests, prompt, completion float64 }

func (a load) plus(b load) load {
	return load{a.requests + b.requests, a.prompt + b.prompt, a.completion + b.completion}
}

func (a load) times(n float64) load { return load{n * a.requests, n * a.prompt, n * a.completion} }

// A bound is the most that some evaluations can take.
type bound struct {
	sent      load
	rescoring load // besides, on a server that can score a given text
	lifted    bool // some request has no cap, so there is none
}

func (a bound) plus(b bound) bound {
	return bound{a.sent.plus(b.sent), a.rescoring.plus(b.rescoring), a.lifted || b.lifted}
}

func (a bound) times(n float64) bound {
	return bound{a.sent.times(n), a.rescoring.times(n), a.lifted && n > 0}
}

// boundOf covers a request and all that its reply can lead to: the same with each longer cap, all of those again
// if the stop string ended a thought, and the scoring of the answer.
func boundOf(r model.Request) bound {
	const longestAnswer = 256 // tokens
	prompt := float64(mostPromptTokens(r))
	if r.IsScoring() {
		return bound{sent: load{1, prompt, float64(r.MostCompletionTokens())}}
	}
	sent, last := ladder(r, prompt)
	b := bound{sent: sent, lifted: r.LiftsCap()}
	if r.Stop != "" {
		if r.Ceiling > 0 { // the second try starts from the default cap, which r may be past
			r.MaxTokens = min(r.MaxTokens, model.PlainMaxTokens)
		}
		again, _ := ladder(r, prompt)
		b.sent = b.sent.plus(again)
	}
	if !r.NoLogprobs {
		b.rescoring = load{1, prompt + last, min(last, longestAnswer)}
	}
	return b
}

// ladder returns the load of a request at its cap and at each longer one, and the last of those caps.
func ladder(r model.Request, prompt float64) (all load, last float64) {
	for more := true; more; r, more = r.Longer() {
		last = float64(r.MostCompletionTokens())
		all = all.plus(load{1, prompt, last})
	}
	return all, last
}
