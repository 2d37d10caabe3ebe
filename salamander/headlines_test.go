package salamander_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// signedDemo has so many sums that raise a right answer's confidence, and then differences that lower it.
func signedDemo(id, length, positive int) *salamander.Demo {
	text := fmt.Sprintf("Question: Demo %d of length %d and CoSP %d?\nAnswer:", id, length, positive)
	for i := range length {
		if i < positive {
			text += fmt.Sprintf(" Then %d + 1 = %d.", 10+i, 11+i)
		} else {
			text += fmt.Sprintf(" Then %d - 1 = %d.", 10+i, 9+i)
		}
	}
	return must(salamander.ParseDemo(text+" The answer is 4.", nil))
}

var signedTitle = regexp.MustCompile(`Demo \d+ of length (\d) and CoSP (\d)`)

// signedLab is right on the problems that give the values, and on the others by a chance.
func signedLab(t *testing.T, problems salamander.Problems, o *salamander.ExperimentOptions, chance func(prompt string) float64) salamander.Lab {
	easy := map[string]bool{}
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Strength: func(prompt string, p salamander.Problem) float64 {
		if !easy[p.Question] && luck(prompt) >= chance(prompt) {
			return 0
		}
		return 0.5 + 0.02*float64(strings.Count(prompt, " + 1 ")-strings.Count(prompt, " - 1 "))
	}})
	lister, _ := mockLab(t, salamandertest.Model{})
	for _, p := range must(lister.Evaluate(t.Context(), testDemo(), problems, &salamander.EvaluateOptions{Limit: o.Limit})).Problems {
		easy["What is twice "+p.ID+"?"] = true
	}
	return lab
}

func TestHeadlinesOnDemosSayWhatIsTrue(t *testing.T) {
	var demos []*salamander.Demo
	for length := 1; length <= 5; length++ {
		for positive := max(0, length-2); positive <= length; positive++ {
			demos = append(demos, signedDemo(len(demos), length, positive))
		}
	}
	problems := testProblems(206)
	for name, c := range map[string]struct {
		perLength, perCoSP float64
		decision, want     string
	}{
		"null":        {0, 0, result.Open, "undecided|not shown|No link"},
		"length only": {0.08, 0, result.Agrees, "more accurate, but their length explains it"},
		"true":        {0, 0.08, result.Agrees, "more accurate, as the paper claims"},
		"reversed":    {0, -0.08, result.Disagrees, "less accurate, so the paper's claim did not hold"},
	} {
		o := &salamander.ExperimentOptions{Limit: 6, HeldOut: 200, Estimator: "exact"}
		lab := signedLab(t, problems, o, func(prompt string) float64 {
			m := signedTitle.FindStringSubmatch(prompt)
			return 0.5 + c.perLength*float64(m[1][0]-'0') + c.perCoSP*float64(m[2][0]-'0')
		})
		r := must(lab.Rank(t.Context(), demos, problems, o))
		grid := must(lab.Correlate(t.Context(), salamander.Grid{Data: []salamander.Problems{problems}, Demos: demos}, o))
		for _, found := range []salamander.Result{r, grid} {
			if f := result.FindingOf(found); !regexp.MustCompile(c.want).MatchString(f.Headline) || r.Decision != c.decision {
				t.Errorf("%s: %s; %v", name, r.Decision, f)
			}
		}
	}
}

func TestRankSeldomNamesADirectionOnNoise(t *testing.T) {
	const runs = 30
	problems, o := testProblems(42), &salamander.ExperimentOptions{Limit: 2, HeldOut: 40, Estimator: "exact"}
	lab, named := signedLab(t, problems, o, func(string) float64 { return 0.5 }), 0
	for run := range runs {
		demos := []*salamander.Demo{signedDemo(run, 1, 0), signedDemo(run, 1, 1), signedDemo(run, 2, 2), signedDemo(run, 3, 3)}
		r := must(lab.Rank(t.Context(), demos, problems, o))
		if r.Decision != result.Open {
			named++
		}
		if strings.HasPrefix(r.Finding(), "Demos with a higher CoSP are more") != (r.Decision == result.Agrees) {
			t.Errorf("%s: %s", r.Decision, r.Finding())
		}
	}
	if named > 3 {
		t.Errorf("%d of %d runs named a direction", named, runs)
	}
}

func TestPerturbsHeadlineSaysWhatIsTrue(t *testing.T) {
	problems := testProblems(306)
	for name, c := range map[string]struct {
		highest, lowest float64 // what each adds to accuracy while it is intact
		want            string
	}{
		"null":        {0, 0, "undecided|not shown"},
		"length only": {0.2, 0.2, "undecided|not shown"},
		"true":        {0.3, 0, "helps on the most problems costs more .* as the paper claims"},
		"reversed":    {0, 0.3, "helps on the most problems costs less .* against the paper's claim"},
	} {
		o := &salamander.ExperimentOptions{Limit: 6, HeldOut: 300, NoDeletions: true}
		lab := signedLab(t, problems, o, func(prompt string) float64 {
			return 0.4 + c.highest*float64(strings.Count(prompt, "10 + 1 = 11")) + c.lowest*float64(strings.Count(prompt, "11 - 1 = 10"))
		})
		f := result.FindingOf(must(lab.Perturb(t.Context(), signedDemo(0, 2, 1), problems, o)))
		if !regexp.MustCompile(c.want).MatchString(f.Headline) {
			t.Errorf("%s: %v", name, f)
		}
	}
}
