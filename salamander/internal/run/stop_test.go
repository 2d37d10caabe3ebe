package run

import "testing"

func TestAReplyEndsAtItsEarliestStopAfterAnyThought(t *testing.T) {
	for text, want := range map[string]string{
		"7\nQ: and?\nEND":                       "7\n",
		"7\nEND\nQ: and?":                       "7\n",
		"<think>Q: hm. END</think>\n\n7 END or": "<think>Q: hm. END</think>\n\n7 ",
		"7":                                     "7",
	} {
		if got, found := (Stops{"Q:", "END"}).Cut(text); got != want || found != (want != text) {
			t.Errorf("%q was cut to %q (%v), want %q", text, got, found, want)
		}
	}
}
