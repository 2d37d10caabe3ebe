package compare

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// leastLikeness is that of a part and its edited self.
const leastLikeness = 0.5

// matched pairs each figure with the one of its name, or else a part with its edited self: the most alike of its kind.
// The pairs are in the first's order, and then come the figures that only the second has.
func matched(first, second []figure) []pair {
	type candidate struct {
		i, j     int
		likeness float64
	}
	var candidates []candidate
	ours, theirs := lists.Map(first, tokensOf), lists.Map(second, tokensOf)
	for i, x := range first {
		for j, y := range second {
			if x.name == y.name {
				candidates = append(candidates, candidate{i, j, 2})
			} else if alike := likeness(ours[i], theirs[j]); alike >= leastLikeness && x.part.Kind == y.part.Kind {
				candidates = append(candidates, candidate{i, j, alike})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })

	lacking := figure{mean: result.Undefined()}
	pairs := lists.Map(first, func(x figure) pair { return pair{x, lacking} })
	paired, taken := make([]bool, len(first)), make([]bool, len(second))
	for _, c := range candidates {
		if !paired[c.i] && !taken[c.j] {
			pairs[c.i].second, paired[c.i], taken[c.j] = second[c.j], true, true
		}
	}
	for j, y := range second {
		if !taken[j] {
			pairs = append(pairs, pair{lacking, y})
		}
	}
	return pairs
}

var wordOrSign = regexp.MustCompile(`[\pL\pN]+|\S`)

// tokensOf returns the set of a part's words and signs.
func tokensOf(f figure) map[string]bool {
	set := map[string]bool{}
	for _, token := range wordOrSign.FindAllString(f.part.Text, -1) {
		set[token] = true
	}
	return set
}

// likeness is Dice's coefficient, from 0 to 1.
func likeness(a, b map[string]bool) float64 {
	shared := 0
	for token := range a {
		if b[token] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}
