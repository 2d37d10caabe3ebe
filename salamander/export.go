package salamander

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/home/export"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// ExportOptions say how to write a demo. A nil pointer means the defaults.
type ExportOptions struct {
	// Format is "text", "chat" for OpenAI's messages, "lm-eval" for a task of lm-evaluation-harness, or "dspy" for
	// examples. By default it follows the file's ending: .json, .yaml and .jsonl for the last three.
	Format string
	// Problems are an lm-eval task's test set, which is written beside it. That format needs them, and no other takes
	// them.
	Problems Problems
}

// ExportFormat returns the format that [Export] would use, or "" if the ending does not tell.
func (o ExportOptions) ExportFormat(path string) string {
	return cmp.Or(o.Format, export.FormatOf(path))
}

// Export writes a demo for another tool, atomically. [Lab.LoadDemo] reads each format back, and a warning says
// what would then differ. Its files are written as by [Lab.WriteFile]. With no path it only returns the text,
// which by default is chat messages if plain text would lose some of the demo.
func Export(demo *Demo, path string, options *ExportOptions) (*result.Exported, error) {
	o := orDefault(options)
	parsed, err := result.PromptOf(demo)
	if err != nil {
		return nil, err
	}
	if path == "" {
		o.Format = cmp.Or(o.Format, export.FormatFor(parsed))
	}
	h := result.NewHeader("export")
	e := export.Export{Demo: parsed, Format: o.ExportFormat(path), Path: path, Data: o.Problems.data(), Warn: h.Warn}
	e.Output = Lab{}.output()
	if err := e.Write(); err != nil {
		return nil, err
	}
	return &result.Exported{
		Header: h, As: e.Format, Files: append([]string{}, e.Files...), Text: e.Text, Data: e.Data.Name,
	}, nil
}
