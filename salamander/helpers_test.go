package salamander_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestMain(m *testing.M) {
	for _, name := range []string{"SALAMANDER_URL", "SALAMANDER_MODEL", "SALAMANDER_API_KEY", "SALAMANDER_DATA", "OPENAI_BASE_URL", "OPENAI_API_KEY"} {
		os.Unsetenv(name)
	}
	os.Exit(m.Run())
}

const demoText = "Q: How many figs?\nA: First 2 + 3 = 5, then 5 * 2 = 10, then 10 - 1 = 9.\nThe answer is 9."

var planted = map[string]float64{"2 + 3 = 5": 0.3, "10 - 1 = 9": -0.1}

// must ends the test by a panic, which shows the line.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func testDemo() *salamander.Demo { return must(salamander.ParseDemo(demoText, nil)) }

func testProblems(n int) salamander.Problems {
	problems := salamander.Problems{Name: "doubles"}
	for i := 1; i <= n; i++ {
		problems.Rows = append(problems.Rows, salamander.Problem{
			Question: fmt.Sprintf("What is twice %d?", i), Answer: fmt.Sprint(2 * i), Solution: fmt.Sprintf("%d × 2 = %d", i, 2*i),
		})
	}
	return problems
}

// mockLab serves the planted values, unless the model has its own.
func mockLab(t testing.TB, model salamandertest.Model) (salamander.Lab, *salamandertest.Server) {
	if model.Problems == nil {
		model.Problems = testProblems(100).Rows
	}
	if model.Values == nil {
		model.Base, model.Values = 0.4, planted
	}
	server := salamandertest.NewServer(model)
	t.Cleanup(server.Close)
	return salamander.Lab{URL: server.URL, Home: t.TempDir()}, server
}

func warned(r salamander.Result, code string) bool {
	return slices.ContainsFunc(r.Head().Warnings, func(w result.Warning) bool { return w.Code == code })
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
