package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/catalogue"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Problem is a question with its right answer.
type Problem struct {
	ID       string   `json:"id"` // by default the row number, from 1
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`  // without their letters
	Answer   string   `json:"answer"`             // a number, an expression, or an option's letter
	Solution string   `json:"solution,omitempty"` // what the likelihood reward scores

	// Fields is the whole row, by its file's names. They fill a prompt's placeholders, such as {customer_name}.
	Fields map[string]any `json:"fields,omitempty"`
	// Group is the same for related problems, such as the questions on one passage.
	Group string `json:"group,omitempty"`

	read dataset.Problem // it knows which field is which part
}

func problemOf(p dataset.Problem) Problem {
	return Problem{p.ID, p.Question, p.Choices, p.Answer, p.Solution, p.Fields, p.Group, p}
}

func (p Problem) row() dataset.Problem {
	row := p.read
	row.ID, row.Question, row.Choices, row.Answer, row.Solution = p.ID, p.Question, p.Choices, p.Answer, p.Solution
	row.Fields, row.Group = p.Fields, p.Group
	return row
}

// Problems are what a demo is tried on.
type Problems struct {
	Name     string
	Rows     []Problem
	Warnings []result.Warning
	// Options are those that the rows were read with. A result records them.
	Options ProblemOptions
}

// ProblemOptions say how to read a file of problems, or a published data set. A nil pointer means the defaults.
type ProblemOptions struct {
	// Columns names the fields that hold the parts of a problem, as in "question=Item,answer=Key".
	// A field is a name, a path such as qa.question, or a table's column from 1, and + joins several.
	// The parts are question, answer, context, options, solution, unit, group and id. In place of answer,
	// index0 and index1 name an option's place from 0 or from 1, and value names its text.
	Columns string
	// Where keeps the rows that meet every condition, as in "split=test,level=5".
	// A field that is named twice may have either value.
	Where string
	// SkipBad leaves out the rows that cannot be read, and lists them in a warning.
	SkipBad bool
}

func (o ProblemOptions) reading() dataset.Reading {
	return dataset.Reading{Columns: o.Columns, Where: o.Where, SkipBad: o.SkipBad}
}

// DataNames lists the data sets that [Lab.LoadProblems] knows by name.
func DataNames() []string { return catalogue.Names() }

func (ps Problems) isZero() bool { return ps.Name == "" && ps.Rows == nil }

// orLoad loads a default in place of zero problems.
func (l Lab) orLoad(ctx context.Context, problems Problems, source string) (Problems, error) {
	if problems.isZero() {
		return l.LoadProblems(ctx, source)
	}
	return problems, nil
}

// LoadProblems reads one of [DataNames], or a file: JSON Lines, JSON, YAML or CSV, and with package tables,
// xlsx or Parquet. A published data set without a split means its test split.
func (l Lab) LoadProblems(ctx context.Context, source string) (Problems, error) {
	return l.LoadProblemsWith(ctx, source, nil)
}

// LoadProblemsWith is [Lab.LoadProblems] with options. The built-in data sets take none.
func (l Lab) LoadProblemsWith(ctx context.Context, source string, options *ProblemOptions) (Problems, error) {
	o := orDefault(options)
	var loading result.Header
	reading := o.reading()
	reading.AnyGold = l.hasGrader()
	rows, err := l.catalogue(loading.Warn).Read(ctx, source, reading)
	public := lists.Map(rows, problemOf)
	return Problems{Name: source, Rows: public, Warnings: loading.Warnings, Options: o}, err
}

func (l Lab) catalogue(warn notice.Warn) catalogue.Catalogue {
	l, _ = l.withUse()
	return catalogue.Catalogue{Home: l.Home, Offline: l.Offline, Warn: warn}
}

func (ps Problems) data() sample.Data {
	return sample.Data{Name: ps.Name, Rows: lists.Map(ps.Rows, Problem.row), Reading: ps.Options.reading()}
}
