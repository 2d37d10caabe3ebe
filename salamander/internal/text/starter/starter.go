// Package starter holds the project's own demos and problems, all model-written.
package starter

import (
	_ "embed"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

//go:embed demos.yaml
var demos string

// Demos returns five demos each of 1 to 7 expressions, in that order, and then one of 10.
func Demos() ([]dataset.Problem, error) { return dataset.Parse(demos, dataset.YAML) }

// The problems come in Levels runs of PerLevel. Those of level n take n steps.
const (
	Levels   = 4
	PerLevel = 250
)

// Problems generates distinct problems, easiest level first. The built-in set has seed 0.
func Problems(seed uint64) []dataset.Problem {
	random := rand.New(rand.NewPCG(seed, 1))
	seen := map[string]bool{}
	var problems []dataset.Problem
	for _, l := range levels {
		for n := 0; n < PerLevel; {
			p, ok := l.templates[n%len(l.templates)].draw(random, l.large)
			if !ok || seen[p.Question] {
				continue // draw again from the same template
			}
			seen[p.Question] = true
			p.ID = strconv.Itoa(len(problems) + 1)
			problems = append(problems, p)
			n++
		}
	}
	return problems
}

// draw fails if a step's result is not a whole number above 1, which keeps every plural right.
func (t template) draw(random *rand.Rand, large int) (dataset.Problem, bool) {
	between := func(low, high int) string { return strconv.Itoa(low + random.IntN(high-low+1)) }
	// Each slot is followed by its text. The order of the draws fixes the built-in problems.
	slots := []string{
		"{who}", names[random.IntN(len(names))],
		"{things}", things[random.IntN(len(things))],
		"{a}", between(10, large),
		"{b}", between(10, large),
		"{c}", between(2, 9),
		"{d}", between(2, 9),
		"{e}", between(2, 9),
	}
	fill := func(s string) string {
		for i := 0; i < len(slots); i += 2 {
			s = strings.ReplaceAll(s, slots[i], slots[i+1])
		}
		return s
	}
	p := dataset.Problem{Question: fill(t.question)}
	for i, step := range t.steps {
		before, rest, _ := strings.Cut(fill(step), "[")
		calculation, after, _ := strings.Cut(rest, "]")
		result := calculate(strings.Fields(calculation))
		if result < 2 {
			return p, false
		}
		p.Answer = strconv.Itoa(result)
		p.Solution += before + calculation + " = " + p.Answer + after + "\n"
		slots = append(slots, "{"+strconv.Itoa(i+1)+"}", p.Answer)
	}
	p.Solution += "The answer is " + p.Answer + "."
	return p, true
}

// calculate works from left to right, and gives 0 for a division that leaves a remainder.
func calculate(parts []string) int {
	result, _ := strconv.Atoi(parts[0])
	for i := 1; i < len(parts); i += 2 {
		operand, _ := strconv.Atoi(parts[i+1])
		switch parts[i] {
		case "+":
			result += operand
		case "-":
			result -= operand
		case "*":
			result *= operand
		case "/":
			if result%operand != 0 {
				return 0
			}
			result /= operand
		}
	}
	return result
}
