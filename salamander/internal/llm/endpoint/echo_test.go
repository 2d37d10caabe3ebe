package endpoint

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestEchoScoresEveryTokenOfATargetOutsideASCII(t *testing.T) {
	// Tokens are split at |, and those of the target start with !.
	for _, c := range []struct {
		prompt, target, tokens string
		requests               int
	}{
		{"A:", " 共有 7 个", "A|:|! 共|!有|! 7|! 个", 1},
		{"答：", "共有七个", "答|：|!共|!有|!七|!个", 1},
		{"答：", "共 7", "答|：|!|!共|! 7", 1},
		{"答：", "共 7", `答|：|!bytes:\xe5\x85|!bytes:\xb1|! 7`, 1},
		{"答：", "共 7", "答|：|!<0xE5>|!<0x85>|!<0xB1>|! 7", 1},
		{"A:", " 共 7", "A|:| |!\uFFFD|!\uFFFD|! 7", 1},
		{"A:", " 共有", "A|:|! \uFFFD|!\uFFFD|!有", 1},
		{"1 答：", "共 7", "1| 答|：|!\uFFFD|!\uFFFD|! 7", 1},
		{"1 答", "共 7", "1| \uFFFD|\uFFFD|!\uFFFD|!\uFFFD|! 7", 2},
	} {
		var want []float64
		all := strings.Split(c.tokens, "|")
		for i := range all {
			var isTarget bool
			if all[i], isTarget = strings.CutPrefix(all[i], "!"); isTarget {
				want = append(want, -float64(i))
			}
		}
		requests := 0
		client := mock(t, Config{}, routes{"/v1/completions": func(w http.ResponseWriter, _ *http.Request, body object) {
			requests++
			tokens := all
			if body["prompt"] == c.prompt {
				tokens = all[:len(all)-len(want)]
			}
			tokens = append(slices.Clone(tokens), "new")
			values := make([]int, len(tokens))
			for i := range values {
				values[i] = -i
			}
			choice := object{"text": "new", "logprobs": object{"tokens": tokens, "token_logprobs": values}}
			json.NewEncoder(w).Encode(object{"choices": []object{choice}})
		}})
		got := scores(t, client, Profile{Scoring: ByEcho}, model.Request{Prompt: c.prompt, Target: c.target})
		if !slices.Equal(got, want) || requests != c.requests {
			t.Errorf("%q: got %v in %d requests, want %v", c.tokens, got, requests, want)
		}
	}
}

// scoresBytes acts as llama-server with a token for each byte, whose log-probability is minus its position.
// It withholds a token that ends inside a character, and ranks the alternatives by their ids.
func scoresBytes(w http.ResponseWriter, _ *http.Request, body object) {
	at := len(body["prompt"].([]any))
	var content []object
	if body["grammar"] == `root ::= "0"` {
		var count int
		asked, _ := json.Marshal(body["logprobs"])
		json.Unmarshal(asked, &count)
		var top []object
		for id := range min(count, 256) {
			top = append(top, object{"id": id, "logprob": -at})
		}
		content = []object{{"id": '0', "logprob": -99, "top_logprobs": top}}
	} else {
		var written []byte
		for i, rule := range strings.Fields(body["grammar"].(string))[2:] {
			var id byte
			json.Unmarshal([]byte(strings.Trim(rule, "<[]>")), &id)
			if written = append(written, id); utf8.Valid(written) {
				content = append(content, object{"id": id, "logprob": -at - i})
			}
		}
	}
	json.NewEncoder(w).Encode(object{"choices": []object{{"text": "", "logprobs": object{"content": content}}}})
}

func TestTokensThatLlamaServerWithholdsAreLookedUp(t *testing.T) {
	c := mock(t, Config{}, routes{
		"/tokenize": func(w http.ResponseWriter, _ *http.Request, body object) {
			var ids []int
			for _, b := range []byte(body["content"].(string)) {
				ids = append(ids, int(b))
			}
			json.NewEncoder(w).Encode(object{"tokens": ids})
		},
		"/v1/completions": scoresBytes,
	})
	// The last two bytes of দ are the same.
	got := scores(t, c, Profile{Server: Server{Kind: LlamaCpp}, Scoring: ByGrammar}, model.Request{Prompt: "a", Target: "দ 2×"})
	if !slices.Equal(got, []float64{-1, -2, -3, -4, -5, -6, -7}) {
		t.Errorf("scores %v", got)
	}
}
