//go:build peers

package salamander_test

import (
	"encoding/json"
	"io"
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

func toolsPython(tb testing.TB) string {
	tb.Setenv("LITELLM_LOCAL_MODEL_COST_MAP", "true") // or DSPy downloads a price list
	return testenv.Python(tb, nil, "dspy==3.5.1", "lm-eval[api]==0.4.13", "pandas")
}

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
