package verbs

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

type doctorVerb struct {
	Wait patience `placeholder:"30m" help:"First wait for a server that is starting or loading, for 30 minutes or as long as given."`
	modelFlags
	patienceFlags
	outputFlags
}

func (v *doctorVerb) Run(c *call) error {
	lab, err := labFlags{modelFlags: v.modelFlags, patienceFlags: v.patienceFlags}.lab(c)
	if err != nil {
		return err
	}
	if limit := time.Duration(v.Wait); limit > 0 {
		ctx, cancel := context.WithTimeoutCause(c.ctx, limit, fmt.Errorf("the server was not ready in %v", limit))
		defer cancel()
		if err := lab.Wait(ctx); err != nil {
			return err
		}
	}
	diagnosis, err := lab.Doctor(c.ctx)
	if err != nil {
		return err
	}
	return v.emit(c, diagnosis)
}

// patience is a duration whose flag may come without a value.
type patience time.Duration

// Decode implements [kong.MapperValue].
func (p *patience) Decode(ctx *kong.DecodeContext) error {
	if !ctx.Scan.Peek().IsValue() {
		*p = patience(30 * time.Minute)
		return nil
	}
	text := ctx.Scan.Pop().String()
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return fmt.Errorf("%q must be a time such as 90s or 10m", text)
	}
	*p = patience(limit)
	return nil
}

type gradeVerb struct {
	File string `arg:"" help:"JSON Lines or CSV with output, gold and kind (number, choice or math)."`
	gradingFlags
	patienceFlags
	priceFlag
	capFlags
	outputFlags
	Offline bool `group:"Endpoint" help:"Use the judge's stored replies only."`
	Plan    bool `group:"Output" help:"Print the requests, tokens and money that the judge needs, and run nothing."`
}

func (v *gradeVerb) Run(c *call) error {
	flags := labFlags{gradingFlags: v.gradingFlags, patienceFlags: v.patienceFlags, priceFlag: v.priceFlag}
	flags.capFlags, flags.Offline = v.capFlags, v.Offline
	lab, err := flags.lab(c)
	if err != nil {
		return err
	}
	grade := func(lab salamander.Lab) (salamander.Result, error) { return lab.GradeFileContext(c.ctx, v.File) }
	var r salamander.Result
	if v.Plan {
		r, err = lab.Plan(grade)
	} else {
		r, err = grade(lab)
	}
	if err != nil {
		return err
	}
	return v.emit(c, r)
}

type resultArg struct {
	Result string `arg:"" optional:"" help:"A result's file or name. Default: the last."`
}

func (a resultArg) load() (salamander.Result, error) {
	return salamander.Lab{}.Load(cmp.Or(a.Result, lastResult))
}

type showVerb struct {
	resultArg
	Problem    string `placeholder:"ID" help:"Show that one of many traces, or with --expression the replies behind a cell of the heat map."`
	Expression int    `positive:"" placeholder:"N" help:"The part's number."`
	outputFlags
}

func (v *showVerb) check() error {
	if v.Expression != 0 && v.Problem == "" {
		return usage("--problem and --expression must be used together")
	}
	if v.Expression != 0 && v.Out != "" {
		return usage("--out writes a whole result, so it cannot go with --problem; --json prints the replies")
	}
	return v.outputFlags.check()
}

func (v *showVerb) Run(c *call) error {
	r, err := v.load()
	if err != nil {
		return err
	}
	c.markIfEdited(r, v.Result, !v.JSON && v.Out == "")
	if v.Problem == "" {
		v.savedAs = cmp.Or(v.Result, lastResult)
		return v.emit(c, r)
	}
	if v.Expression == 0 {
		return v.showTrace(c, r)
	}
	a, ok := r.(*salamander.Attribution)
	if !ok {
		return usage("--problem and --expression need the result of attribute, not of %s", r.Head().Kind)
	}
	cell, err := plots.CellOf(a, v.Problem, v.Expression-1)
	if err != nil {
		return err
	}
	return v.emit(c, cell)
}

func (v *showVerb) showTrace(c *call, r salamander.Result) error {
	many, ok := r.(*salamander.Trace)
	if !ok {
		return usage("--problem and --expression must be used together, except for the result of trace")
	}
	one, err := many.Of(v.Problem)
	if err != nil {
		return err
	}
	return v.emit(c, one)
}
