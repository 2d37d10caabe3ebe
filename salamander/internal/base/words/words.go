// Package words puts counts, lists and excerpts into sentences for people.
package words

import (
	"fmt"
	"slices"
	"strings"
)

// Plural returns the noun as it goes with the number n.
func Plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Count returns such as "1 problem" or "3 problems".
func Count(n int, noun string) string { return fmt.Sprint(n, " ", Plural(n, noun)) }

// List returns such as "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// Numbered names things by their indices, in order and counting from 1: "step 2" or "steps 1, 3".
func Numbered(noun string, indices []int) string {
	var numbers []string
	for _, i := range slices.Sorted(slices.Values(indices)) {
		numbers = append(numbers, fmt.Sprint(i+1))
	}
	return Plural(len(indices), noun) + " " + strings.Join(numbers, ", ")
}

// Excerpt is the start of a text, on one line.
func Excerpt(text string) string {
	const longest = 60
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return string(runes)
}
