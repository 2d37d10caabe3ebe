package verbs

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

type compareVerb struct {
	Inputs []string `arg:"" help:"Prompts, the baseline first; or two results of attribute or evaluate. Repeat --model to compare models."`
	playersFlag
	dataFlag
	windowFlags
	withinFlag
	FailIfWorse float64 `group:"Method" positive:"" placeholder:"0.05" help:"Exit with 4 unless a loss in accuracy of this much is ruled out. It sets --within."`
	labFlags
	studyFlags
}

// asksModel reports whether the inputs are prompts to run. A result is one too, with --data.
func (v *compareVerb) asksModel(c *call) bool {
	isDemo := func(source string) bool {
		r, err := plainLab.Load(source)
		_, isDemo := r.(*salamander.Demo)
		isNoResult := err != nil && !errors.Is(err, salamander.ErrNewerFormat)
		return isDemo || isNoResult && (isFile(source) || strings.Contains(source, ":"))
	}
	return c.gave("data") || len(v.Inputs) != 2 || isDemo(v.Inputs[0]) && isDemo(v.Inputs[1])
}

func (v *compareVerb) Run(c *call, line *kong.Context) error {
	if v.FailIfWorse >= 1 || v.FailIfWorse < 0 {
		return usage("--fail-if-worse is %g, and must lie between 0 and 1; write 0.05 for five points", v.FailIfWorse)
	}
	if v.asksModel(c) {
		return v.prompts(c, modelsOn(line))
	}
	return v.results(c)
}

// modelsOn returns the value of each --model on a line, of which the parser keeps only the last.
func modelsOn(line *kong.Context) (models []string) {
	for i, word := range line.Args {
		if model, ok := strings.CutPrefix(word, "--model="); ok {
			models = append(models, model)
		} else if i > 0 && line.Args[i-1] == "--model" {
			models = append(models, word)
		}
	}
	return models
}

func (v *compareVerb) prompts(c *call, models []string) error {
	if c.gave("absent") {
		return usage("compare runs whole prompts, so it takes no --absent")
	}
	v.Absent = ""
	lab, err := v.lab(c)
	if err != nil {
		return err
	}
	var demos []*salamander.Demo
	for _, source := range v.Inputs {
		c.sayOrigin(source, demosFolder, resultsFolder)
		demo, err := v.prompt(c, lab, source)
		if err != nil {
			return err
		}
		demos = append(demos, demo)
	}
	problems, err := v.problems(c, lab, demos...)
	if err != nil {
		return err
	}
	named := map[string]int{}
	for _, demo := range demos {
		named[demo.Name]++
	}
	for i, demo := range demos {
		if named[demo.Name] > 1 { // as mine and mine@previous are
			demo.Name, demo.Source = v.Inputs[i], ""
		}
	}
	options := &salamander.CompareOptions{
		Models: models, FailIfWorse: v.FailIfWorse, Limit: v.Limit, Skip: v.Skip, Seed: v.Seed,
	}
	if c.gave("within") || v.FailIfWorse == 0 {
		options.Within = v.Within
	}
	var worse error
	err = perform(c, v.sayingCost(), lab, "", func(lab salamander.Lab) (*salamander.Comparison, error) {
		found, err := lab.Compare(c.ctx, demos, problems, options)
		if err == nil {
			worse = v.gate(found)
		}
		return found, err
	})
	return errors.Join(err, worse)
}

// prompt also takes a bare instruction, such as "Be brief.", in which other verbs would find nothing to study.
func (v *compareVerb) prompt(c *call, lab salamander.Lab, source string) (*salamander.Demo, error) {
	demo, err := demoArg{source, v.playersFlag}.load(c, lab)
	if err == nil || v.playersFlag != (playersFlag{}) {
		return demo, err
	}
	bare, other := demoArg{source, playersFlag{Players: "instruction"}}.load(c, lab)
	if other != nil || len(bare.Shots) > 0 || strings.Contains(bare.Text, "[[") {
		return nil, err
	}
	return bare, nil
}

func (v *compareVerb) results(c *call) error {
	for _, f := range c.given {
		if f.Name == "plan" || f.Name != "fail-if-worse" && (f.Group == nil || f.Group.Key != "Output") {
			return usage("--%s is for running prompts, and these are results; give --data to run their prompts", f.Name)
		}
	}
	var both [2]salamander.Result
	for i, source := range v.Inputs {
		c.sayOrigin(source, resultsFolder, demosFolder)
		r, err := resultArg{source}.load()
		if err != nil {
			return err
		}
		both[i] = r
	}
	found, err := salamander.Compare(both[0], both[1])
	if err != nil {
		return err
	}
	// Where nothing in the results tells them apart, the user's names for them may.
	names := [2]string{filepath.Base(v.Inputs[0]), filepath.Base(v.Inputs[1])}
	if found.Names == [2]string{"first", "second"} && names[0] != names[1] {
		found.Names = names
	}
	return errors.Join(conclude(c, v.studyFlags, salamander.Lab{}, "", found, nil), v.gate(found))
}

// gate applies --fail-if-worse.
func (v *compareVerb) gate(found *salamander.Comparison) error {
	if worse := found.CheckLoss(v.FailIfWorse); worse != nil && v.FailIfWorse != 0 {
		return worseError{worse}
	}
	return nil
}
