package answer

import (
	"fmt"
	"strings"
	"testing"
)

func TestRunsAway(t *testing.T) {
	lines := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, 7*i*i, 7*i*i+10)
		}
		return text.String()
	}
	const sum, count = "He won %d+10=%d tickets.\n", "Step %d of %d is done.\n"
	for text, want := range map[string]bool{
		"First he counts.\n" + lines(60, sum) + "He won 1": true,
		lines(60, count):                        false,
		lines(8, sum):                           false,
		lines(60, count) + lines(30, sum):       false,
		lines(60, sum) + "So the answer is 12.": false,
	} {
		if RunsAway(text) != want {
			t.Errorf("%v for %q", !want, text)
		}
	}
}
