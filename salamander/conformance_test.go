package salamander_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// The conformance suite runs on real servers in .ci/peers, and here on tapes of what those answered.

// The problem is the demo's own but for a name, so that the smallest model solves it.
func easyStudy() (*salamander.Demo, salamander.Problems) {
	const question, solution = "Ann has 2 figs and buys 3 more. How many figs has she?", "She has 2 + 3 = 5 figs. The answer is 5."
	demo := must(salamander.ParseDemo("Question: "+question+"\nAnswer: "+solution, nil))
	return demo, salamander.Problems{Name: "figs", Rows: []salamander.Problem{{Question: strings.Replace(question, "Ann", "Eve", 1), Solution: solution, Answer: "5"}}}
}

func attributeEasy(t *testing.T, lab salamander.Lab, reward string) *salamander.Attribution {
	t.Helper()
	demo, problems := easyStudy()
	a, err := byProblem(t.Context(), lab, demo, problems, &options{Reward: reward})
	if err != nil || a.Status != result.Complete {
		t.Fatalf("%s through %q: %v", reward, lab.API, err)
	}
	return a
}

func easyLab(t *testing.T, url string) salamander.Lab {
	return salamander.Lab{URL: url, Home: t.TempDir(), MaxTokens: 32, Retries: -1}
}

// conform checks what every kind of server must do.
func conform(t *testing.T, lab salamander.Lab, kind string) {
	d := must(lab.Doctor(t.Context()))
	rewards := []string{"confidence", "correct", "likelihood", "logprob"}
	if kind == "ollama" {
		rewards = []string{"confidence", "correct", "logprob"}
	}
	if d.Endpoint.Server != kind || len(d.APIs) != 2 || !slices.Equal(slices.Sorted(slices.Values(d.Rewards)), rewards) || d.Thinks || d.Context == 0 {
		t.Fatalf("doctor: %+v", d)
	}
	for _, lab.API = range d.APIs {
		if kind == "ollama" && lab.API == "completions" { // which has no log-probabilities there
			rewards = []string{"correct"}
		}
		full := map[string]float64{}
		for _, reward := range rewards {
			full[reward] = attributeEasy(t, lab, reward).Full
		}
		t.Log(lab.API, full)
		if p, ok := full["confidence"]; full["correct"] != 1 || ok && !(0.2 < p && p < 1 && near(math.Log(p), full["logprob"])) {
			t.Errorf("%s gives %v", lab.API, full)
		}
		if mean, ok := full["likelihood"]; ok && !(-1.5 < mean && mean < 0) {
			t.Errorf("%s gives %v", lab.API, full)
		}
	}
	lab.API = "chat"
	conformAtTheEnd(t, lab, d.Context)
}

// A reply that has no room must not be graded.
func conformAtTheEnd(t *testing.T, lab salamander.Lab, context int) {
	demo, problems := easyStudy()
	attribute := func(padding int) (*salamander.Attribution, error) {
		row := problems.Rows[0]
		row.Question = "Ann is" + strings.Repeat(" very", padding) + " fond of figs. " + row.Question
		return byProblem(t.Context(), lab, demo, salamander.Problems{Rows: []salamander.Problem{row}}, &options{Reward: "correct"})
	}
	const expressionTokens = 8 // which one of the two prompts lacks
	room := context - (must(attribute(0)).Usage.PromptTokens+expressionTokens)/2
	for _, padding := range []int{room - 4, room + 50} {
		_, err := attribute(padding)
		t.Logf("with room for %d tokens: %v", room-padding, err)
		if err == nil || !strings.Contains(err.Error(), "fewer shots") || !strings.Contains(err.Error(), "no problem could be evaluated") {
			t.Error("the prompt was not found too long")
		}
	}
}

// throughEcho has an extra field, which only OpenAI's routes are given.
func throughEcho(lab salamander.Lab) salamander.Lab {
	lab.ExtraBody = map[string]any{"user": "echo"}
	return lab
}

func conformFromThePrefixCache(t *testing.T, lab salamander.Lab) {
	for _, lab.API = range []string{"chat", "completions"} {
		lab.CacheTag = "prefix"
		lab.System = "Be" + strings.Repeat(" very", 140) + " exact." // vLLM caches 128 tokens at a time
		lab.Concurrency = 1
		prefix, echo := attributeEasy(t, lab, "likelihood"), attributeEasy(t, throughEcho(lab), "likelihood")
		if !(math.Abs(prefix.Full-echo.Full) < 1e-3 && math.Abs(prefix.Empty-echo.Empty) < 1e-3) || prefix.Full == prefix.Empty {
			t.Errorf("%s: %v to %v, but by echo %v to %v", lab.API, prefix.Empty, prefix.Full, echo.Empty, echo.Full)
		}
		if prefix.Usage.CachedPromptTokens < echo.Usage.CachedPromptTokens+64 {
			t.Errorf("%s: %+v, and by echo %+v", lab.API, prefix.Usage, echo.Usage)
		}
	}
}

// SGLang's log-probabilities follow the temperature, and confidence must not.
func conformWhenSampled(t *testing.T, lab salamander.Lab) {
	lab.API = "completions"
	greedy := attributeEasy(t, lab, "confidence")
	lab.Temperature = 0.05
	sampled := attributeEasy(t, lab, "confidence")
	if !(math.Abs(sampled.Full-greedy.Full) < 1e-3) || !warned(sampled, "refused-setting") || warned(greedy, "refused-setting") {
		t.Errorf("confidence is %v, and %v when sampled, with %v", greedy.Full, sampled.Full, sampled.Warnings)
	}
}

const vllmTape, sglangTape = "testdata/tapes/vllm.jsonl", "testdata/tapes/sglang.jsonl"

func conformAsVLLM(t *testing.T, url string) {
	conform(t, easyLab(t, url), "vllm")
	conformFromThePrefixCache(t, easyLab(t, url))
}

func conformAsSGLang(t *testing.T, url string) {
	conform(t, easyLab(t, url), "sglang")
	conformFromThePrefixCache(t, easyLab(t, url))
	conformWhenSampled(t, easyLab(t, url))
}

func TestTapeOfVLLM(t *testing.T)   { conformAsVLLM(t, testenv.Replay(t, vllmTape, nil)) }
func TestTapeOfSGLang(t *testing.T) { conformAsSGLang(t, testenv.Replay(t, sglangTape, nil)) }
