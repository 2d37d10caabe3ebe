package starter

import (
	"crypto/sha256"
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

var integer = regexp.MustCompile(`\d+`)

// checkWorking has Go's own evaluator redo each calculation, and returns how many there are.
func checkWorking(t *testing.T, p dataset.Problem) int {
	t.Helper()
	d, err := prompt.Build("", []prompt.Pair{p.Shot()}, prompt.DefaultLayout, prompt.Auto)
	if err != nil {
		t.Fatal(err)
	}
	var last string
	for _, player := range d.Players {
		last = d.Slice(player)
		exact := strings.Replace(integer.ReplaceAllString(last, "$0.0"), "=", "==", 1)
		if v, err := types.Eval(token.NewFileSet(), nil, token.NoPos, exact); err != nil || !constant.BoolVal(v.Value) {
			t.Errorf("row %s: %s does not hold (%v)", p.ID, last, err)
		}
	}
	if !strings.HasSuffix(last, "= "+p.Answer) || strings.ContainsAny(d.Text, "{}[]") {
		t.Errorf("row %s does not work out to %s: %s", p.ID, p.Answer, d.Text)
	}
	return len(d.Players)
}

func TestDemos(t *testing.T) {
	demos, err := Demos()
	if err != nil || len(demos) != 36 {
		t.Fatalf("%d demos, %v", len(demos), err)
	}
	for i, d := range demos {
		want := i/5 + 1
		if i == 35 {
			want = 10
		}
		if got := checkWorking(t, d); got != want {
			t.Errorf("demo %s has %d expressions, want %d", d.ID, got, want)
		}
	}
}

func TestProblems(t *testing.T) {
	for seed := range uint64(2) {
		questions := map[string]bool{}
		for i, p := range Problems(seed) {
			questions[p.Question] = true
			if got, want := checkWorking(t, p), i/PerLevel+1; got != want {
				t.Errorf("problem %s has %d steps, want %d", p.ID, got, want)
			}
		}
		if len(questions) != Levels*PerLevel {
			t.Errorf("seed %d gives %d distinct questions", seed, len(questions))
		}
	}
}

// Stored replies and published numbers depend on these exact problems.
func TestBuiltInProblemsNeverChange(t *testing.T) {
	var parts []any
	for _, p := range Problems(0) {
		parts = append(parts, fmt.Sprintf("{%s %s %v %s %s}", p.ID, p.Question, p.Choices, p.Answer, p.Solution))
	}
	if got := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, parts))); got != "12c4b6b4ee8d" {
		t.Errorf("their hash is now %s", got)
	}
}
