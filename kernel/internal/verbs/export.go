package verbs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type exportVerb struct {
	Demo   string `arg:"" name:"prompt" optional:"" help:"A prompt, or a result for the prompt that it recommends or for its numbers. Default: the last result."`
	Format string `choices:"text,chat,lm-eval,dspy,csv" placeholder:"text" help:"text, chat, lm-eval, dspy, or csv for a result's numbers. Default: by --out: .txt, .json, .yaml, .jsonl, .csv."`
	Out    string `placeholder:"FILE" help:"The file to write. Default: print the prompt."`
	Data   string `placeholder:"DATA" help:"An lm-eval task's test set. Default: the result's, else starter."`
	JSON   bool   `help:"Print the result alone, as JSON."`
	readingFlags
}

func (v *exportVerb) Run(c *call) error {
	if err := checkWritable(v.Out); err != nil {
		return err
	}
	source := cmp.Or(v.Demo, lastResult)
	o := salamander.ExportOptions{Format: v.Format}
	isTask := o.ExportFormat(v.Out) == "lm-eval"
	for _, flag := range append([]string{"data"}, readingNames...) {
		if !isTask && c.gave(flag) {
			return usage("--%s is for an lm-eval task", flag)
		}
	}
	if v.Format == "csv" || v.Format == "" && isCSV(v.Out) {
		return v.numbers(c, source)
	}

	lab := plainLab
	var run result.Run // a result's numbers depend on its data too
	if !isSavedDemo(lab, source) {
		run = storedRun(lab, source)
	}
	demo, err := lab.LoadDemo(c.ctx, source, nil)
	if err != nil {
		return err
	}
	if isTask {
		o.Problems, err = v.testSet(c, run.Data).problems(c, lab, demo)
		if err != nil {
			return err
		}
	}
	c.screen.note(whichPrompt(c, source, demo))

	e, err := salamander.Export(demo, v.Out, &o)
	if err != nil {
		return err
	}
	e.Warnings = append(e.Warnings, o.Problems.Warnings...)
	if v.JSON || v.Out != "" {
		return outputFlags{JSON: v.JSON}.emit(c, e)
	}
	for _, w := range e.Warnings {
		c.screen.note("Warning (" + w.Code + "): " + w.Message)
	}
	return c.screen.text(plots.Printable(strings.TrimRight(e.Text, "\n")) + "\n")
}

// testSet is the result's data, read as it was then, but for what the line says otherwise.
func (v *exportVerb) testSet(c *call, used result.Sample) dataFlag {
	if c.gave("data") || used.Name == "" {
		return dataFlag{v.Data, v.readingFlags}
	}
	f := dataFlag{used.Name, v.readingFlags} // whatever a notebook's default is
	if !c.gave("columns") {
		f.Columns = []string{used.Columns}
	}
	if !c.gave("where") {
		f.Where = []string{used.Where}
	}
	if !c.gave("skip-bad") {
		f.SkipBad = used.SkipBad
	}
	return f
}

func isCSV(path string) bool { return strings.EqualFold(filepath.Ext(path), ".csv") }

// observationTables have a row for each observation.
var observationTables = []string{"values", "answers", "demos", "alterations"}

// numbers writes the table that has a row for each observation.
func (v *exportVerb) numbers(c *call, source string) error {
	if !isCSV(v.Out) {
		return usage("--format csv needs an --out that ends in .csv")
	}
	r, err := resultArg{source}.load()
	if err != nil {
		return err
	}
	tables, err := plots.Tables(r)
	if err != nil {
		return err
	}
	report := reportVerb{resultArg: resultArg{source}, Out: v.Out, JSON: v.JSON}
	for _, t := range tables {
		if slices.Contains(observationTables, t.Name) {
			report.Table = t.Name
			break
		}
	}
	return report.Run(c)
}
