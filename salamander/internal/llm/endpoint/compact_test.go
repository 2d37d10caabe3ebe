package endpoint

import (
	"fmt"
	"testing"
)

// Caches hold this form, so it must always be read.
func TestAStoredLongReply(t *testing.T) {
	for kept, want := range map[string]string{
		`{"tokens":[{"start":5,"end":7,"score":-0.5}]}`:                     "[{It is NaN} { 5 -0.5}]",
		`{"spelled":"It ?? 5","tokens":[{"start":5,"end":7,"score":-0.5}]}`: "[{It ?? NaN} { 5 -0.5}]",
		`{"tokens":[{"start":5,"end":70,"score":-0.5}]}`:                    "[]",
	} {
		reply, err := Decode([]byte(`{"choices":[{"message":{"content":"It is 5."},"logprobs":{"kept":` + kept + `}}]}`))
		if got := fmt.Sprint(reply.Tokens); got != want || err != nil {
			t.Errorf("%s gives %s, %v", kept, got, err)
		}
	}
}
