package salamander_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// editParts rewrites the per-demo results in a folder, as if another version had saved them.
func editParts(t *testing.T, dir string, oldAndNew ...string) {
	for _, path := range must(filepath.Glob(filepath.Join(dir, "*", "*.json"))) {
		edited := strings.NewReplacer(oldAndNew...).Replace(string(must(os.ReadFile(path))))
		if err := os.WriteFile(path, []byte(edited), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func dropCache(t *testing.T, lab salamander.Lab) {
	for _, path := range must(filepath.Glob(filepath.Join(lab.Home, "cache.db*"))) {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRefineAndChooseKeepNoVerdicts(t *testing.T) {
	pool := salamander.Problems{Name: "pool", Rows: []salamander.Problem{
		{Question: "Pears?", Answer: "8", Solution: "So 4 + 4 = 8 pears."},
		{Question: "Figs?", Answer: "6", Solution: "So 3 + 3 = 6 figs."},
	}}
	for verb, accuracy := range map[string]func(salamander.Lab) float64{
		"refine": func(lab salamander.Lab) float64 {
			o := &salamander.RefineOptions{Limit: 12}
			return must(lab.Refine(t.Context(), testDemo(), testProblems(20), o)).Before.Accuracy
		},
		"choose": func(lab salamander.Lab) float64 {
			o := &salamander.ChooseOptions{Shots: 1, Limit: 2, HeldOut: 4}
			return must(lab.Choose(t.Context(), pool, testProblems(20), o)).Methods[0].Accuracy
		},
	} {
		var wrong atomic.Bool
		lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
			return wrong.Load() && reply(w, "The answer is -1.", "stop")
		}})
		before := accuracy(lab)
		dropCache(t, lab)
		wrong.Store(true)
		if after := accuracy(lab); before != 1 || after != 0 {
			t.Errorf("%s gives %v on right replies, and then %v on wrong ones", verb, before, after)
		}
		if _, err := os.Stat(filepath.Join(lab.Home, "experiments")); err == nil {
			t.Errorf("%s saved per-demo results", verb)
		}
	}
}

// rankTwo returns a demo's accuracy on the held-out problems, and on those and the values' together.
func rankTwo(t *testing.T, lab salamander.Lab, o *salamander.ExperimentOptions) (heldOut, overall float64) {
	demos := []*salamander.Demo{testDemo(), must(salamander.ParseDemo(demoText+" Done.", nil))}
	first := must(lab.Rank(t.Context(), demos, testProblems(20), o)).Demos[0]
	return first.Accuracy, first.Overall
}

func TestStoredRepliesOutrankSavedVerdicts(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{})
	o := smallPerturbation(t)
	rankTwo(t, lab, o)
	sent := server.Requests()
	for _, lab.Offline = range []bool{true, false} {
		editParts(t, o.Results, `"correct":true`, `"correct":false`)
		if heldOut, overall := rankTwo(t, lab, o); heldOut != 1 || overall != 1 {
			t.Errorf("offline %v: right replies give %v and %v", lab.Offline, heldOut, overall)
		}
	}
	dropCache(t, lab)
	if heldOut, overall := rankTwo(t, lab, o); heldOut != 1 || overall != 1 || server.Requests() != sent {
		t.Errorf("the folder alone gives %v and %v, after %d requests", heldOut, overall, server.Requests()-sent)
	}
}

func TestSavedVerdictsOnCutRepliesAreAskedAgain(t *testing.T) {
	for maxTokens, want := range map[int]float64{0: 1, 64: 0} { // the user's own cap stands
		lab, server := mockLab(t, salamandertest.Model{})
		lab.MaxTokens = maxTokens
		o := smallPerturbation(t)
		rankTwo(t, lab, o)
		editParts(t, o.Results, `"correct":true`, `"correct":false,"truncated":true`, `"truncated":0`, `"truncated":1`)
		dropCache(t, lab)
		sent := server.Requests()
		heldOut, overall := rankTwo(t, lab, o)
		if heldOut != want || overall != want || (server.Requests() > sent) != (maxTokens == 0) {
			t.Errorf("--max-tokens %d gives %v and %v, after %d requests", maxTokens, heldOut, overall, server.Requests()-sent)
		}
	}
}
