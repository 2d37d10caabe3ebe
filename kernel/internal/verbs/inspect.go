package verbs

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

type doctorVerb struct {
	modelFlags
	patienceFlags
	outputFlags
}

func (v *doctorVerb) Run(c *call) error {
	lab, err := labFlags{modelFlags: v.modelFlags, patienceFlags: v.patienceFlags}.lab(c)
	if err != nil {
		return err
	}
	diagnosis, err := lab.Doctor(c.ctx)
	if err != nil {
		return err
	}
	return v.emit(c, diagnosis)
}

type gradeVerb struct {
	File string `arg:"" help:"JSON Lines or CSV with output, gold and kind (number or choice)."`
	outputFlags
}

func (v *gradeVerb) Run(c *call) error {
	grades, err := salamander.GradeFile(v.File)
	if err != nil {
		return err
	}
	return v.emit(c, grades)
}

type resultArg struct {
	Result string `arg:"" optional:"" complete:"result" help:"A result's file or name. Default: the last."`
}

func (a resultArg) load() (salamander.Result, error) {
	return salamander.Lab{}.Load(cmp.Or(a.Result, lastResult))
}

type showVerb struct {
	resultArg
	outputFlags
}

func (v *showVerb) Run(c *call) error {
	r, err := v.load()
	if err != nil {
		return err
	}
	return v.emit(c, r)
}
