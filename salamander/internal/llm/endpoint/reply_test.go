package endpoint

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

func TestDecodeDialects(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		raw  string
		want model.Reply
		ids  []int
	}{
		{
			raw: `{"choices":[{"text":"a NaN","logprobs":{"tokens":["a","ĠNaN","x","y"],
				"token_logprobs":[-0.123456789012,null,-9999.0,-Infinity],"text_offset":[-1]}}],"usage":null}`,
			want: model.Reply{Text: "a NaN", Tokens: []answer.Token{
				{Text: "a", Score: -0.123456789012},
				{Text: " NaN", Score: nan},
				{Text: "x", Score: nan},
				{Text: "y", Score: nan},
			}},
		},
		{
			raw: `{"choices":[{"text":"ab","logprobs":{"content":[
				{"id":1,"token":"a","logprob":0.0,"top_logprobs":[{}]},
				{"id":2,"token":"","bytes":[98],"logprob":0.0,"top_logprobs":[]}]}}]}`,
			want: model.Reply{Text: "ab", Tokens: []answer.Token{{Text: "a"}, {Text: "b", Score: nan}}},
			ids:  []int{1, 2},
		},
		{
			raw: `{"provider":"P","choices":[
				{"message":{"content":null,"reasoning":"hm"},"finish_reason":"length","logprobs":null}]}`,
			want: model.Reply{Thinking: "hm", Finish: "length", Provider: "P"},
		},
		{
			raw: `{"choices":[{"message":{
				"content":[{"type":"thinking"},{"type":"text","text":"5"}],"reasoning_content":"hm"}}]}`,
			want: model.Reply{Text: "5", Thinking: "hm"},
		},
		{ // go-openai's own types refuse this id and time, and read the null as 0.
			raw: `{"id":7,"created":1.5,"choices":[{"message":{"content":"ab"},"logprobs":{"content":[
				{"token":"a","logprob":null},{"token":"b","logprob":-0.123456789012}]}}]}`,
			want: model.Reply{
				Text:   "ab",
				Tokens: []answer.Token{{Text: "a", Score: nan}, {Text: "b", Score: -0.123456789012}},
			},
		},
	} {
		c.want.Raw = []byte(c.raw)
		got, err := decode([]byte(c.raw))
		if err != nil || fmt.Sprint(got.Reply) != fmt.Sprint(c.want) || !slices.Equal(got.ids, c.ids) {
			t.Errorf("%s\ngives %+v, %v", c.raw, got, err)
		}
	}
}

func TestReasoningTokensOutsideTheCompletionAreCounted(t *testing.T) {
	for _, usage := range []string{
		`"prompt_tokens":10,"completion_tokens":25,"total_tokens":35,"completion_tokens_details":{"reasoning_tokens":20}`,
		`"prompt_tokens":10,"completion_tokens":5,"total_tokens":35,"completion_tokens_details":{"reasoning_tokens":20}`,
		`"prompt_tokens":10,"completion_tokens":5,"total_tokens":35`,
	} {
		r, _ := Decode([]byte(`{"choices":[{"text":""}],"usage":{` + usage + `}}`))
		if r.Usage.Completion != 25 || r.Usage.Reasoning != 20 {
			t.Errorf("%s gives %+v", usage, r.Usage)
		}
	}
}

func TestTokenCountsMayBeWrittenAsFloats(t *testing.T) {
	got, err := Decode([]byte(`{"choices":[{"text":"5","index":0.0}],"usage":{"prompt_tokens":40.0,
		"completion_tokens":6.5,"total_tokens":46.5,"prompt_tokens_details":{"cached_tokens":3.2e1,"audio_tokens":0.0},
		"completion_tokens_details":{"reasoning_tokens":2.0}}}`))
	if want := (model.Usage{Prompt: 40, CachedPrompt: 32, Completion: 7, Reasoning: 2}); err != nil || got.Usage != want {
		t.Errorf("got %+v, %v", got.Usage, err)
	}
}
