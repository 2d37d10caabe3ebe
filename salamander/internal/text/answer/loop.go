package answer

import (
	"regexp"
	"strings"
)

// A greedy reply that has said the same thing this often, and at this length, says it until it is cut off.
const (
	loopRepeats = 4
	loopBytes   = 240
	longestLoop = 1000 // bytes
)

// Loops reports whether text ends in one passage, repeated exactly.
func Loops(text string) bool { return repeatedEnd(text, loopRepeats, loopBytes) != "" }

var numberOrOperator = regexp.MustCompile(`\d[\d.,]*|[-+*/×÷]`)

// RunsAway reports whether the last half of a text is one calculation, done a dozen times or more on new numbers.
// A sound solution may tabulate so for a while, so this says little of a short text.
func RunsAway(text string) bool {
	pattern := numberOrOperator.ReplaceAllLiteralString(text, "#")
	return strings.Contains(repeatedEnd(pattern, 12, len(pattern)/2), "=")
}

// repeatedEnd returns the passage that text ends in so many times, and over so many bytes, or "".
func repeatedEnd(text string, repeats, bytes int) string {
	for period := 1; period <= longestLoop; period++ {
		span := max(repeats*period, bytes)
		if span > len(text) {
			break
		}
		// A text has a period if shifting it by that much changes nothing.
		tail := text[len(text)-span:]
		if tail[period:] == tail[:span-period] {
			return tail[:period]
		}
	}
	return ""
}
