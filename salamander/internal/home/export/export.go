// Package export writes a demo for another tool, and warns of what that tool's format cannot hold.
package export

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/demofile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Formats.
const (
	text   = "text"
	chat   = "chat"
	lmEval = "lm-eval"
	dspy   = "dspy"
)

var endings = map[string]string{
	"": text, ".txt": text, ".md": text, ".json": chat, ".yaml": lmEval, ".yml": lmEval, ".jsonl": dspy,
}

// FormatOf returns the format that a path's ending stands for, or "".
func FormatOf(path string) string { return endings[strings.ToLower(filepath.Ext(path))] }

// FormatFor returns the plainest format that holds all of a demo.
func FormatFor(d *prompt.Demo) string {
	if d.Messages != nil || !d.Settings.IsZero() || d.System > 0 || d.Text == "" {
		return chat
	}
	return text
}

// An Export is one demo on its way to a file.
type Export struct {
	Demo   *prompt.Demo
	Format string
	Path   string      // empty if only the text is wanted
	Data   sample.Data // an lm-eval task's test set
	Warn   notice.Warn
	Output files.Writer

	// These are set by [Export.Write].
	Text  string
	Files []string

	testSetPath, testSet string
}

// Write makes the text, and writes its files atomically.
func (e *Export) Write() error {
	if err := cmp.Or(option.OneOf("--format", e.Format, text, chat, lmEval, dspy), e.check()); err != nil {
		return err
	}
	fileFormat, err := e.encode()
	if err != nil {
		return fmt.Errorf("the prompt cannot be written for %s: %w", e.Format, err)
	}
	if err := e.warnOfLoss(fileFormat); err != nil {
		return fmt.Errorf("the prompt cannot be written for %s, since it could not be read back: %w", e.Format, err)
	}
	if e.Path == "" {
		return nil
	}
	e.Files = []string{e.Path}
	if e.testSetPath != "" {
		e.Files = append(e.Files, e.testSetPath)
		if err := e.Output.CheckFor(e.Path, []byte(e.Text)); err != nil { // so that both are written, or neither
			return err
		}
		if err := e.Output.Write(e.testSetPath, []byte(e.testSet)); err != nil {
			return err
		}
	}
	return e.Output.Write(e.Path, []byte(e.Text))
}

func (e *Export) check() error {
	hasData := len(e.Data.Rows) > 0
	switch {
	case e.Format == "":
		return option.Bad("%s does not end in .txt, .json, .yaml or .jsonl, so give --format", e.Path)
	case e.Format == lmEval && (e.Path == "" || !hasData):
		return option.Bad("an lm-eval task needs --out and problems, which are written beside it")
	case e.Format == lmEval:
		return checkGolds(e.Data.Rows)
	case hasData:
		return option.Bad("--data is for an lm-eval task; %s holds only the prompt", e.Format)
	}
	return nil
}

func (e *Export) stem() string { return strings.TrimSuffix(e.Path, filepath.Ext(e.Path)) }

// encode sets the text, and returns the format in which it would be read back.
func (e *Export) encode() (fileFormat string, err error) {
	switch e.Format {
	case chat:
		e.Text = demofile.Chat(e.Demo)
		return dataset.JSON, nil
	case dspy:
		e.Text, err = demofile.DSPy(e.Demo)
		return dataset.JSON, err
	case lmEval:
		rows := lists.Filter(e.Data.Rows, func(p dataset.Problem) bool { return !sample.LeavesOutShot(p, e.Warn, e.Demo) })
		if e.testSetPath, err = filepath.Abs(e.stem() + ".problems.jsonl"); err != nil {
			return "", err
		}
		e.Text, e.testSet, err = demofile.Task(e.Demo, files.SafeName(e.stem()), e.testSetPath, rows)
		return dataset.YAML, err
	}
	e.Text = e.Demo.PlainText()
	return "", nil
}

// checkGolds refuses problems on which an lm-eval task would give a wrong accuracy.
func checkGolds(rows []dataset.Problem) error {
	for _, p := range rows {
		if gold, err := answer.ParseGold(p.Answer, "", p.Choices); err == nil && gold.Kind == answer.Math {
			return option.Bad("an lm-eval task grades a reply's last number, so it would fail a right answer such as %s; "+
				"give --data whose answers are numbers or letters", p.Answer)
		}
	}
	return nil
}

// labels are those that a text must be read with.
func (e *Export) labels() string {
	if e.Format != text {
		return ""
	}
	return e.Demo.Labels
}

// warnOfLoss reads the text back.
func (e *Export) warnOfLoss(fileFormat string) error {
	back, err := demofile.Reader{Players: prompt.Expressions, Labels: e.labels()}.Parse(e.Text, fileFormat)
	if err != nil {
		return err
	}
	d := e.Demo
	samePrompt := back.Prompt(prompt.Everyone, "?") == d.Prompt(prompt.Everyone, "?") && back.System == d.System
	switch {
	case e.Format == chat && d.Messages != nil: // they were written as they are sent
	case e.Format != dspy && d.Messages != nil:
		e.Warn("not-the-same", "This is a chat prompt, and the format holds one text. Export it as .json to keep its turns.")
	case e.Format == text && !d.Settings.IsZero():
		e.Warn("not-the-same", "A text cannot hold the prompt's own settings, such as its stop strings and token cap.")
	case e.Format != dspy && back.SystemPrompt(prompt.Everyone) != d.SystemPrompt(prompt.Everyone):
		e.Warn("not-the-same", "This format has no system prompt, so that goes above the rest.")
	case samePrompt:
	case e.Format == dspy:
		e.Warn("not-the-same", "DSPy has its own labels, and takes an instruction or a system prompt in the signature, "+
			"so only the shots were written.")
	default:
		e.Warn("not-the-same",
			"Read back, this differs from the prompt in its labels or spacing, which the format cannot hold.")
	}
	return nil
}
