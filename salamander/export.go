package salamander

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// ExportOptions say how to write a demo. A nil pointer means the defaults.
type ExportOptions struct {
	// Format is "text", "chat" for OpenAI's messages, "lm-eval" for a task of lm-evaluation-harness, or "dspy" for examples.
	// By default it follows the file's ending: .json, .yaml and .jsonl for the last three.
	Format string
	// Problems are an lm-eval task's test set, which is written beside it. That format needs them, and no other takes them.
	Problems Problems
}

// An Exported is the result of [Export].
type Exported struct {
	Header
	As    string   `json:"as"`
	Files []string `json:"files"`
	Text  string   `json:"text"`
	Data  string   `json:"data,omitempty"` // an lm-eval task's test set
}

const lmEval = "lm-eval"

var exportEndings = map[string]string{"": "text", ".txt": "text", ".md": "text", ".json": "chat", ".yaml": lmEval, ".yml": lmEval, ".jsonl": "dspy"}

// ExportFormat returns the format that [Export] would use, or "" if the ending does not tell.
func (o ExportOptions) ExportFormat(path string) string {
	return cmp.Or(o.Format, exportEndings[strings.ToLower(filepath.Ext(path))])
}

// Export writes a demo for another tool, atomically. [Lab.LoadDemo] reads each format back, and a warning says
// what would then differ. With no path it only returns the text.
func Export(demo *Demo, path string, options *ExportOptions) (*Exported, error) {
	o := orDefault(options)
	e := &Exported{Header: newHeader("export"), As: o.ExportFormat(path), Files: []string{}}
	d, err := demo.parsed()
	if err := cmp.Or(err, oneOf("--format", e.As, "text", "chat", lmEval, "dspy")); err != nil {
		return nil, err
	} else if e.As == "" {
		return nil, badOption("%s does not end in .txt, .json, .yaml or .jsonl, so give --format", path)
	} else if e.As == lmEval && (path == "" || len(o.Problems.Rows) == 0) {
		return nil, badOption("an lm-eval task needs --out and problems, which are written beside it")
	} else if e.As != lmEval && len(o.Problems.Rows) > 0 {
		return nil, badOption("--data is for an lm-eval task; %s holds only the demo", e.As)
	}
	format, beside := dataset.JSON, map[string]string{}
	switch e.As {
	case "text":
		format, e.Text = "", d.PlainText()
	case "chat":
		e.Text = dataset.Chat(d)
	case "dspy":
		e.Text, err = dataset.DSPy(d)
	case lmEval:
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		var testSet string
		if testSet, err = filepath.Abs(stem + ".problems.jsonl"); err == nil {
			e.Text, beside[testSet], err = dataset.Task(d, fileName(stem), testSet, e.testSet(demo, o.Problems))
		}
		if ours, notThere := os.Stat(testSet); notThere == nil {
			if input, _ := os.Stat(o.Problems.Name); os.SameFile(ours, input) {
				return nil, badOption("the task's test set would replace %s, which is its source; choose another --out", o.Problems.Name)
			} else if task, _ := os.ReadFile(path); !strings.Contains(string(task), filepath.Base(testSet)) {
				return nil, badOption("the task's test set would replace %s, which no task at %s uses; remove it, or choose another --out", testSet, path)
			}
		}
		format = dataset.YAML
	}
	if err != nil {
		return nil, fmt.Errorf("the demo cannot be written for %s: %w", e.As, err)
	}
	e.warnOfLoss(d, format)
	if path == "" {
		return e, nil
	}
	e.Files = append(e.Files, path)
	for other, text := range beside {
		if err := files.Write(other, []byte(text)); err != nil {
			return nil, err
		}
		e.Files = append(e.Files, other)
	}
	if err := files.Write(path, []byte(e.Text)); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Exported) testSet(demo *Demo, problems Problems) (rows []dataset.Problem) {
	for _, p := range problems.Rows {
		if (problem{Problem: p}).isShotOf(demo) {
			e.warn("shot-in-data", "Problem %s is also a shot of the demo, so it was left out.", p.ID)
		} else {
			rows = append(rows, dataset.Problem(p))
		}
	}
	e.Data = problems.Name
	return rows
}

// warnOfLoss reads the text back.
func (e *Exported) warnOfLoss(d *prompt.Demo, format string) {
	whole := func(int) bool { return true }
	back, err := parseDemo(e.Text, format, prompt.Expressions)
	switch {
	case err != nil:
		e.warn("not-the-same", "SalaMAnder cannot read this back: %v.", err)
	case back.SystemPrompt(whole) != d.SystemPrompt(whole) && e.As != "dspy":
		e.warn("not-the-same", "This format has no system prompt, so that goes above the rest.")
	case back.Prompt(whole, "?") != d.Prompt(whole, "?") || back.System != d.System:
		e.warn("not-the-same", "%s", map[bool]string{
			true:  "DSPy has its own labels, and takes an instruction or a system prompt in the signature, so only the shots were written.",
			false: "Read back, this differs from the demo in its labels or spacing, which the format cannot hold.",
		}[e.As == "dspy"])
	}
}
