package salamander_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// This example uses a mock with planted values. For a real model, give the Lab your endpoint's URL, or none.
func ExampleLab_Attribute() {
	ctx := context.Background()
	home, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)
	lab := salamander.Lab{Home: home}

	demo, _ := lab.LoadDemo(ctx, "starter:demos:6", nil)
	problems, _ := lab.LoadProblems(ctx, "starter:level4")

	mock := salamandertest.NewServer(salamandertest.Model{
		Problems: problems.Rows, Base: 0.5, Values: map[string]float64{"3 * 4 = 12": 0.25, "12 - 5 = 7": -0.125},
	})
	defer mock.Close()
	lab.URL = mock.URL

	a, err := lab.Attribute(ctx, demo, problems, &salamander.AttributeOptions{Limit: 20, Estimator: "exact", Reward: "confidence"})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, e := range a.Expressions {
		fmt.Printf("%s: %+.3f, %s\n", e.Text, e.Mean, e.Decision)
	}
	// Output:
	// 3 * 4 = 12: +0.250, helps
	// 12 - 5 = 7: -0.125, hurts
}

func ExampleParseDemo() {
	demo, err := salamander.ParseDemo("Q: Ann has 2 bags of 3 figs and eats 1. How many are left?\nA: She has 2 * 3 = 6 figs, then 6 - 1 = 5 figs.", nil)
	if err != nil {
		log.Fatal(err)
	}
	text, _ := demo.Render([]int{1})
	fmt.Println(len(demo.Expressions), "expressions")
	fmt.Println(text)
	// Output:
	// 2 expressions
	// Q: Ann has 2 bags of 3 figs and eats 1. How many are left?
	// A: She has figs, then 6 - 1 = 5 figs.
}

func ExampleGrade() {
	verdict, _ := salamander.Grade("So she pays **$1,250.00** for the 3 chairs.", "1250", "number")
	fmt.Println(verdict.Answer, verdict.Correct)
	// Output: 1250 true
}
