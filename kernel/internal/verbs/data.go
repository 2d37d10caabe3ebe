package verbs

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

type dataFlag struct {
	Data string `group:"Problems" placeholder:"DATA" help:"A file, or a name such as gsm8k:test or starter. Default: what the prompt's file names."`
	readingFlags
}

// problems reads --data, or else the problems that go with the first demo, if there is one.
func (f dataFlag) problems(c *call, lab salamander.Lab, demos ...*salamander.Demo) (salamander.Problems, error) {
	if f.Data == "" && len(demos) > 0 && demos[0] != nil {
		d := demos[0]
		f.Data = cmp.Or(d.Problems, builtInProblems(c, d))
		if len(f.Columns) == 0 && d.Columns != "" {
			f.Columns = []string{d.Columns}
		}
	}
	if f.Data == "" {
		return salamander.Problems{}, usage("name the problems with --data: a file of your own, " +
			"a published set such as gsm8k:test, or starter for the built-in word problems")
	}
	return lab.LoadProblemsWith(c.ctx, f.Data, f.problemOptions())
}

// builtInProblems names those that a built-in demo was written for, under whatever name it is saved, or is "".
func builtInProblems(c *call, d *salamander.Demo) string {
	if strings.HasPrefix(d.Name, "planted:") && slices.Contains(salamander.DataNames(), d.Name) {
		return d.Name
	}
	demos, _ := plainLab.LoadProblems(c.ctx, starterDemos) // they are built in
	isOwn := func(s salamander.Shot) bool {
		return !slices.ContainsFunc(demos.Rows, func(p salamander.Problem) bool { return p.Question == s.Question })
	}
	if len(d.Shots) == 0 || slices.ContainsFunc(d.Shots, isOwn) {
		return ""
	}
	return starter
}

const starter, starterDemos = "starter", "starter:demos"

// readingFlags say how to read --data.
type readingFlags struct {
	Columns []string `group:"Problems" sep:"none" placeholder:"PART=FIELD,…" help:"Where --data has the question, answer, context, options, solution, unit, group or id: a name, a dotted path, or a position from 1."`
	Where   []string `group:"Problems" sep:"none" placeholder:"FIELD=VALUE" help:"Keep only the rows of --data that have this value. Repeatable."`
	SkipBad bool     `group:"Problems" help:"Leave out the rows of --data that cannot be read, and list them."`
}

var readingNames = []string{"columns", "where", "skip-bad"}

// problemOptions joins a repeated flag's values by commas, which means the same.
func (f readingFlags) problemOptions() *salamander.ProblemOptions {
	return &salamander.ProblemOptions{
		Columns: strings.Join(f.Columns, ","),
		Where:   strings.Join(f.Where, ","),
		SkipBad: f.SkipBad,
	}
}

// checkUnused is for a line without data.
func (f readingFlags) checkUnused() error {
	if *f.problemOptions() != (salamander.ProblemOptions{}) {
		return usage("--columns, --where and --skip-bad need --data")
	}
	return nil
}

// loadIfGiven leaves the default to the library.
func (f readingFlags) loadIfGiven(c *call, lab salamander.Lab, source string) (salamander.Problems, error) {
	if source == "" {
		return salamander.Problems{}, f.checkUnused()
	}
	return lab.LoadProblemsWith(c.ctx, source, f.problemOptions())
}

// loadSets reads each of the data sets in a list.
func (f readingFlags) loadSets(c *call, lab salamander.Lab, list string) (sets []salamander.Problems, _ error) {
	names := setNames(list)
	if len(names) == 0 {
		return nil, f.checkUnused()
	}
	for _, name := range names {
		problems, err := lab.LoadProblemsWith(c.ctx, name, f.problemOptions())
		if err != nil {
			return nil, fmt.Errorf("--data: %w", err)
		}
		sets = append(sets, problems)
	}
	return sets, nil
}

// setNames splits a list at commas, unless all of it is a file's name.
func setNames(list string) (names []string) {
	if _, err := os.Stat(list); err == nil {
		return []string{list}
	}
	for _, name := range splitList(list) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

// loadPool reads shots. If they come from the file of problems, they have its columns and its bad rows.
// --where never applies, since it chooses problems.
func (f readingFlags) loadPool(c *call, lab salamander.Lab, pool, data string) (salamander.Problems, error) {
	if slices.Contains(setNames(data), pool) {
		f.Where = nil
		return f.loadIfGiven(c, lab, pool)
	}
	problems, err := readingFlags{}.loadIfGiven(c, lab, pool)
	if _, notFile := os.Stat(pool); err != nil && notFile == nil {
		err = fmt.Errorf("--pool: %w (--columns and --skip-bad hold for a pool only if it is the file of --data too)", err)
	}
	return problems, err
}
