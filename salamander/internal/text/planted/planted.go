// Package planted has demos whose parts have a known job, each with problems of its own. All are model-written.
//
// The problems need a fact that they do not state. One shot's expression carries that fact, another's carries
// a wrong one, and the rest are about other things. Whether a model makes use of either is a matter of measurement.
package planted

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Roles of a shot's one expression.
const (
	Needed  = "needed"
	Wrong   = "wrong"
	Nothing = "nothing"
)

// A Case is a demo and the problems that it is for.
type Case struct {
	Name  string
	Shots []Shot
	// A problem's question takes a person's name and a number, for which solve gives its step and its answer.
	question string
	numbers  []int
	multiple int // every number is a multiple of this, unless it is 0
	solve    func(n int) (step string, answer int)
}

// A Shot is a worked example of one step.
type Shot struct {
	Role string
	prompt.Pair
}

func shot(role, question, step string, answer int) Shot {
	return Shot{role, prompt.Pair{Question: question, Answer: solution(step, answer)}}
}

func solution(step string, answer int) string {
	return fmt.Sprintf("%s\nThe answer is %d.", step, answer)
}

// Named returns the case of that name, or nil.
func Named(name string) *Case {
	for _, c := range Cases {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Pairs returns the demo's shots.
func (c *Case) Pairs() []prompt.Pair {
	return lists.Map(c.Shots, func(s Shot) prompt.Pair { return s.Pair })
}

var people = []string{"Ada", "Ben", "Cora", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "June", "Kai", "Lena"}

// Problems returns the question for each person and number.
func (c *Case) Problems() []dataset.Problem {
	var problems []dataset.Problem
	for _, person := range people {
		for _, n := range c.numbers {
			problems = append(problems, c.problem(len(problems)+1, person, n))
		}
	}
	return problems
}

var strangers = []string{"Max", "Nia", "Otto", "Rosa", "Sam", "Tess", "Uma"}

// Fresh returns problems that share no person and no number with [Case.Problems], and no number with each other.
// They take the next numbers that have a whole answer.
func (c *Case) Fresh(count int) []dataset.Problem {
	var problems []dataset.Problem
	for n := c.numbers[0]; len(problems) < count; n += max(1, c.multiple) {
		if !slices.Contains(c.numbers, n) {
			problems = append(problems, c.problem(len(problems)+1, strangers[len(problems)%len(strangers)], n))
		}
	}
	return problems
}

func (c *Case) problem(id int, person string, n int) dataset.Problem {
	step, answer := c.solve(n)
	return dataset.Problem{
		ID:       strconv.Itoa(id),
		Group:    strconv.Itoa(id), // a case is about just these numbers, each with every name, so the problems stand alone
		Question: fmt.Sprintf(c.question, person, n),
		Answer:   strconv.Itoa(answer),
		Solution: solution(step, answer),
	}
}
