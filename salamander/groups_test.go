package salamander_test

import (
	"fmt"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// reworded has each of so many problems in five wordings.
func reworded(n int) salamander.Problems {
	problems := salamander.Problems{Name: "reworded"}
	for i := range 5 * n {
		p := testProblems(n).Rows[i%n]
		p.Question = fmt.Sprintf("%s, tell me. %s", []string{"Ann", "Bo", "Cy", "Di", "Ed"}[i/n], p.Question)
		problems.Rows = append(problems.Rows, p)
	}
	return problems
}

func TestResultsKeepTheirGroups(t *testing.T) {
	problems := reworded(12)
	lab, _ := mockLab(t, salamandertest.Model{Problems: problems.Rows, Noisy: true})
	saved := func(r salamander.Result) salamander.Result {
		if err := lab.Save("kept", r); err != nil {
			t.Fatal(err)
		}
		return must(lab.Load("kept"))
	}
	e := must(lab.Evaluate(t.Context(), testDemo(), problems, &salamander.EvaluateOptions{Limit: 60}))
	a := must(lab.Attribute(t.Context(), testDemo(), problems, &salamander.AttributeOptions{Limit: 60, Budget: 8}))
	for _, r := range []result.Study{e, a} {
		if data := r.Account().Data; data.Used != 60 || data.Groups != 12 {
			t.Errorf("%s used %+v", r.Head().Kind, data)
		}
		// Nothing differs, and 12 groups leave the interval at ±t·√(2/11/12).
		if gap := must(salamander.Compare(saved(r), r)).Accuracy.Difference; gap.High < 0.27 || gap.High > 0.272 {
			t.Errorf("%s differs from itself by %+v", r.Head().Kind, gap)
		}
	}
}
