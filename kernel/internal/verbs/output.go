package verbs

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

type outputFlags struct {
	JSON    bool     `group:"Output" help:"Print the result alone, as JSON."`
	Out     string   `group:"Output" placeholder:"FILE" help:"Write the result to a file, as JSON."`
	Only    []string `group:"Output" placeholder:"PART,..." help:"Show only these charts and tables, or 'finding'."`
	Verbose bool     `group:"Output" help:"Print all of a study's findings and tables."`

	savedAs string // what a next command can call the result
}

// check runs before the verb, so that a bad path costs no requests.
func (f outputFlags) check() error {
	if f.JSON && len(f.Only) > 0 {
		return usage("--json prints the whole result, so it cannot go with --only")
	}
	return checkOutput(f.Out)
}

// reportEndings are those of the files that report writes, which a result's JSON must not pass for.
var reportEndings = []string{".html", ".htm", ".png", ".svg", ".pdf", ".csv", ".tex"}

// sayEnding tells if --out will not hold what its name suggests.
func (f outputFlags) sayEnding(c *call) {
	if ending := strings.ToLower(filepath.Ext(f.Out)); slices.Contains(reportEndings, ending) {
		c.screen.note("--out writes the result as JSON, whatever the ending. For a " + ending +
			" file, run `report --out " + f.Out + "` after this.")
	}
}

func (f outputFlags) write(r salamander.Result) error {
	if f.Out == "" {
		return nil
	}
	data, err := salamander.MarshalResult(r)
	if err != nil {
		return err
	}
	return plainLab.WriteFile(f.Out, data)
}

// emit writes a result to --out and shows it. It is shown even if it cannot be written.
func (f outputFlags) emit(c *call, r salamander.Result) error {
	writeErr := f.write(r)
	return errors.Join(writeErr, f.show(c, r))
}

func (f outputFlags) show(c *call, r salamander.Result) error {
	if len(f.Only) > 0 {
		part, err := plots.Only(r, f.Only...)
		if err != nil {
			return usage("--only: %w", err)
		}
		r = part
	}
	if !f.JSON {
		if f.savedAs != "" {
			r = plots.SavedAs(r, f.savedAs)
		}
		return c.screen.result(r, f.Verbose)
	}
	data, err := salamander.MarshalResult(r)
	return errors.Join(err, c.screen.text(string(data)))
}

// transferred shows what was copied, which may come with an error about the rest.
func (f outputFlags) transferred(c *call, t *result.Transfer, err error) error {
	if t == nil || err != nil && t.Added+t.Known+t.Failed == 0 {
		return err
	}
	return errors.Join(err, f.emit(c, t))
}

// lastResult names the latest finished study.
const lastResult = "last"

type studyFlags struct {
	outputFlags
	Name string `group:"Output" placeholder:"NAME" help:"Save the result under this name too. An attribution of a saved prompt takes the prompt's name."`
	Plan bool   `group:"Output" help:"Print the requests, tokens and money needed, and run nothing."`

	saysCost bool
}

func (f studyFlags) check() error {
	if f.Plan && (f.Name != "" || len(f.Only) > 0) {
		return usage("--name and --only are for a result, and --plan makes none")
	}
	if f.Name != "" {
		if err := cmp.Or(salamander.CheckName(f.Name), checkNotNewer(f.Name)); err != nil {
			return err
		}
	}
	return f.outputFlags.check()
}

// storedRun returns the run of the study that a file or a name holds. It is zero if there is none.
func storedRun(lab salamander.Lab, name string) result.Run {
	r, err := lab.Load(name)
	if err != nil {
		return result.Run{}
	}
	return runOf(r)
}

// runOf is zero for a result that is no study.
func runOf(r salamander.Result) result.Run {
	if study, ok := r.(result.Study); ok {
		return *study.Account()
	}
	return result.Run{}
}

func holdsComplete(lab salamander.Lab, name string) bool {
	return storedRun(lab, name).Status == result.Complete
}

// A resultPointer is a result that can be compared with nil, which a study returns if it has nothing to show.
type resultPointer[T any] interface {
	*T
	salamander.Result
}

// perform runs a study and concludes it, or with --plan prices it. demo is as for [conclude].
func perform[T any, R resultPointer[T]](
	c *call, f studyFlags, lab salamander.Lab, demo string, study func(salamander.Lab) (R, error),
) error {
	if f.Plan || f.saysCost && !lab.Offline {
		plan, err := lab.Plan(func(lab salamander.Lab) (salamander.Result, error) { return study(lab) })
		if err != nil || f.Plan {
			return conclude(c, f, lab, "", plan, err)
		}
		c.screen.note(plots.CostLine(plan))
	}
	r, err := study(lab)
	return conclude(c, f, lab, demo, r, err)
}

// sayingCost is for a study that may take days, and so says what it will cost before it starts.
func (f studyFlags) sayingCost() studyFlags {
	f.saysCost = true
	return f
}

// conclude shows and saves what a study returned. What an early stop left is shown, but replaces nothing.
// A cap's stop was asked for, so its result replaces all but a complete one.
// If demo is a saved demo's name, the result takes it by default.
func conclude[T any, R resultPointer[T]](c *call, f studyFlags, lab salamander.Lab, demo string, r R, err error) error {
	if r == nil {
		return err
	}
	stopped := err != nil && !errors.Is(err, salamander.ErrCapped)
	cutShort := err != nil || r.Head().Warns("scaled-down")

	if _, err := os.Stat(f.Out); err == nil {
		switch {
		case stopped || cutShort && holdsComplete(lab, f.Out):
			c.screen.note(f.Out + " is left as it was, since this run was cut short.")
			f.Out = ""
		case f.Plan && storedRun(lab, f.Out).Status != "":
			c.screen.note(f.Out + " is left as it was, since a plan never replaces a result.")
			f.Out = ""
		}
	}
	if _, lacking := plots.Only(r, f.Only...); lacking != nil && len(f.Only) > 0 { // what was paid for is still shown
		c.screen.note("--only: " + lacking.Error() + ". So all of it is shown.")
		f.Only = nil
	}
	if stopped || f.Plan {
		return errors.Join(err, f.emit(c, r))
	}

	name := f.Name
	if name == "" && isSavedDemo(lab, demo) {
		name = demo
	}
	since := c.sinceEdit(name, r)
	f.savedAs = lastResult
	switch {
	case name == "":
	case cutShort && holdsComplete(lab, name):
		c.screen.note("The saved result " + name + " is left as it was, since this run was cut short.")
	default:
		c.sayReplaced(name, storedRun(lab, name), runOf(r))
		f.savedAs, err = name, errors.Join(err, lab.Save(name, r))
	}
	err = errors.Join(f.emit(c, r), err)
	if since != nil && !f.JSON && len(f.Only) == 0 {
		err = errors.Join(err, c.screen.result(since, f.Verbose))
	}
	return errors.Join(err, c.saveLast(lab, r), checkCoverage(runOf(r)))
}

func isSavedDemo(lab salamander.Lab, name string) bool {
	demos, _ := lab.Names()
	return slices.Contains(demos, name)
}
