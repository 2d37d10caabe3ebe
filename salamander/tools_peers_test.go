//go:build peers

package salamander_test

import (
	"encoding/json"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestPeerLMEvalSendsOurPrompts(t *testing.T) {
	bin, dir, problems := toolsPython(t), t.TempDir(), testProblems(6)
	var sent sync.Map
	lab, server := mockLab(t, salamandertest.Model{Noisy: true, Intercept: func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		var body struct{ Prompt string }
		json.Unmarshal(must(io.ReadAll(r.Body)), &body)
		sent.Store(body.Prompt, true)
		return false
	}})
	lab.API = "completions"
	demos := map[string]*salamander.Demo{}
	for text, lossy := range exportCases {
		if name := "task" + strings.Repeat("x", len(demos)); !strings.Contains(lossy, "lm-eval") {
			demos[name] = must(salamander.ParseDemo(text, nil))
			must(salamander.Export(demos[name], filepath.Join(dir, name+".yaml"), &salamander.ExportOptions{Problems: problems}))
		}
	}
	var names []string
	for name := range demos {
		names = append(names, name)
	}
	cmd := exec.Command(filepath.Join(bin, "lm_eval"), "--model", "local-completions", "--include_path", dir, "--tasks", strings.Join(names, ","),
		"--model_args", "model=mock,base_url="+server.URL+"/completions,tokenizer_backend=None,tokenized_requests=False", "--output_path", filepath.Join(dir, "out.json"))
	cmd.Env = append(os.Environ(), "HF_HOME="+dir, "HF_DATASETS_OFFLINE=1", "HF_HUB_OFFLINE=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	var scores struct{ Results map[string]map[string]any }
	json.Unmarshal(must(os.ReadFile(must(filepath.Glob(filepath.Join(dir, "out*.json")))[0])), &scores)
	for _, demo := range demos {
		var ours struct{ Prompt string }
		json.Unmarshal(must(lab.Request(t.Context(), demo, []int{0, 1}[:len(demo.Expressions)], problems.Rows[0], 0)), &ours)
		if _, ok := sent.Load(ours.Prompt); !ok {
			t.Errorf("lm-eval never sent %q", ours.Prompt)
		}
	}
	for name, demo := range demos {
		if accuracy := must(lab.Evaluate(t.Context(), demo, problems, nil)).Accuracy; scores.Results[name]["exact_match,last"] != accuracy {
			t.Errorf("we score %q at %v, and lm-eval at %v", demo.Text, accuracy, scores.Results[name])
		}
	}
}

func TestPeerDSPyAndPandasLoadOurFiles(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true})
	dir, demo := t.TempDir(), must(lab.LoadDemo(t.Context(), "starter:demos:12,3", nil))
	must(salamander.Export(demo, filepath.Join(dir, "demo.jsonl"), nil))
	a, e := must(byProblem(t.Context(), lab, demo, testProblems(20), nil)), must(lab.Evaluate(t.Context(), demo, testProblems(20), nil))
	for name, r := range map[string]salamander.Result{"values": a, "answers": e} {
		tables := must(plots.Tables(r))
		tables[slices.IndexFunc(tables, func(t *plots.Table) bool { return t.Name == name })].Save(filepath.Join(dir, name+".csv"))
	}
	var loaded struct {
		Means    []float64
		Accuracy float64
	}
	t.Setenv("HF_HOME", dir)
	t.Setenv("HF_HUB_OFFLINE", "1")
	testenv.RunPython(t, toolsPython(t), "internal/benchmark/peers/load_exports.py", map[string]any{"folder": dir}, &loaded)
	if len(loaded.Means) != 4 || !near(loaded.Means[2], a.Expressions[2].Mean) || !near(loaded.Accuracy, e.Accuracy) {
		t.Errorf("pandas has %+v", loaded)
	}
	lab.ShotsAs = "text"
	if back := must(lab.LoadDemo(t.Context(), filepath.Join(dir, "program.json"), nil)); back.Text != demo.Text {
		t.Errorf("DSPy's program reads as %q", back.Text)
	}
}

// The baselines of BenchmarkRefine must be able to win, and must spend what they are given.
func TestPeerBaselinesOfRefine(t *testing.T) {
	lab, server, problems := refineLab(t, salamandertest.Model{Base: 0.5, Values: map[string]float64{"5 * 2 = 10": -0.3, "Answer: The answer is": 0.3}})
	demo, o := must(salamander.ParseDemo(figsDemo, nil)), salamander.RefineOptions{Limit: 144, HeldOut: 300}
	random := must(lab.RefineAtRandom(t.Context(), demo, problems, o, 400))
	dspy, spent := refineWithDSPy(t, lab, map[string]any{"url": server.URL, "key": "none", "model": "mock"}, demo, problems, o, 400)
	if !random.Improved || dspy.After.Accuracy < 0.7 || !(math.Abs(float64(spent)-400) <= 100) || !(math.Abs(float64(searched(random))-400) <= 150) {
		t.Errorf("random, with %d requests: %s\nDSPy, with %d: %s", searched(random), random.Finding(), spent, dspy.Finding())
	}
}

// So must those of BenchmarkRefinePlanted. The mock answers GEPA's reflections with a text that has no wrong fact.
func TestPeerBaselinesOfRefineWithin(t *testing.T) {
	reflect := func(w http.ResponseWriter, r *http.Request, _ int) bool {
		if !strings.Contains(string(must(io.ReadAll(r.Body))), "write a new instruction") {
			return false
		}
		io.WriteString(w, `{"choices": [{"message": {"content": "Think it over."}}]}`)
		return true
	}
	lab, server, problems := refineLab(t, salamandertest.Model{Base: 0.9, Values: map[string]float64{"10 pears per": -0.8}, Intercept: reflect})
	demo := must(lab.LoadDemo(t.Context(), "planted:crates", nil))
	c := contest{t, lab, demo, problems, salamander.RefineOptions{Limit: 120}, 200}
	pruned, prunedFor := c.leaveOneOut()
	if !pruned.Improved || len(pruned.Candidate.Shots) != 3 || prunedFor != 200 {
		t.Errorf("leave-one-out, with %d requests: %s", prunedFor, pruned.Finding())
	}
	rewritten, rewrittenFor := c.gepa(map[string]any{"url": server.URL, "key": "none", "model": "mock"})
	if !rewritten.Improved || rewrittenFor > 230 {
		t.Errorf("GEPA, with %d requests: %s", rewrittenFor, rewritten.Finding())
	}
}
