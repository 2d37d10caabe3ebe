//go:build peers

package salamander_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func wholeRequest(t *testing.T, lab salamander.Lab, source, question string) (b sentBody) {
	demo := must(lab.LoadDemo(t.Context(), source, nil))
	var all []int
	for i := range demo.Expressions {
		all = append(all, i)
	}
	json.Unmarshal(must(lab.Request(t.Context(), demo, all, salamander.Problem{Question: question}, 0)), &b)
	return b
}

func TestPeerLMEvalSendsWhatWeReadInItsTasks(t *testing.T) {
	const dir = "internal/text/demofile/testdata"
	lab, sent := watchedLab(t, salamandertest.Model{})
	lab.API, lab.Model = "completions", "mock"
	cmd := exec.Command(filepath.Join(toolsPython(t), "lm_eval"), "--model", "local-completions", "--include_path", ".", "--tasks", "bare,delimited,prefixed,split",
		"--model_args", "model=mock,base_url="+lab.URL+"/completions,tokenizer_backend=None,tokenized_requests=False,max_gen_toks=512")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "HF_HOME="+t.TempDir(), "HF_DATASETS_OFFLINE=1", "HF_HUB_OFFLINE=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	tasks := must(filepath.Glob(dir + "/*.yaml"))
	for _, task := range tasks {
		ours := wholeRequest(t, lab, task, "What is twice 1?")
		if !slices.ContainsFunc(sent(), func(theirs sentBody) bool { return reflect.DeepEqual(ours, theirs) }) {
			t.Errorf("we send %+v, and lm-eval %+v", ours, sent())
		}
	}
	if len(tasks) != 4 {
		t.Errorf("the tasks are %q", tasks)
	}
}

func TestPeerDSPySendsWhatWeReadInItsPrograms(t *testing.T) {
	checkDSPy(t, toolsPython(t))
	checkDSPy(t, testenv.Python(t, nil, "dspy==3.4.1")) // the last with ChatAdapter as its default
}

func checkDSPy(t *testing.T, python string) {
	lab, sent := watchedLab(t, salamandertest.Model{})
	var sources []string
	testenv.RunPython(t, python, "internal/benchmark/peers/save_programs.py", map[string]any{"folder": t.TempDir(), "url": lab.URL}, &sources)
	for _, source := range sources {
		ours := wholeRequest(t, lab, source, "What is twice 1?").Messages
		if !slices.ContainsFunc(sent(), func(theirs sentBody) bool { return reflect.DeepEqual(ours, theirs.Messages) }) {
			t.Errorf("we send %q, and DSPy %+v", ours, sent())
		}
	}
	if len(sources) != 3 {
		t.Errorf("the programs are %q", sources)
	}
}
