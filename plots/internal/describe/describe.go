// Package describe decides what a result says: its sections, sentences, tables, and the data of its charts.
// It reads salamander's public results and fills in package view. It draws nothing.
//
// A new kind of result is a file with a function from it to a [view.Document], and a case in [Result].
package describe

import (
	"errors"
	"reflect"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// ErrNotOurs is the error for a value that has no description.
var ErrNotOurs = errors.New("there is nothing to show: the value is nil, or was not made by SalaMAnder")

// Result checks a result, and describes it.
func Result(r salamander.Result) (view.Document, error) {
	if err := Check(r); err != nil {
		return view.Document{}, err
	}
	var d view.Document
	switch r := r.(type) {
	case *salamander.Attribution:
		d = attribution(r)
	case *salamander.Batch:
		d = batch(r)
	case *salamander.Cache:
		d = cache(r)
	case *salamander.Choice:
		d = choice(r)
	case *salamander.Comparison:
		d = comparison(r)
	case *salamander.Convergence:
		d = convergence(r)
	case *salamander.Correlation:
		d = correlation(r)
	case *salamander.Decisions:
		d = decisions(r)
	case *salamander.Demo:
		d = demo(r)
	case *salamander.Diagnosis:
		d = diagnosis(r)
	case *salamander.Evaluation:
		d = evaluation(r)
	case *salamander.Exported:
		d = exported(r)
	case *salamander.Grades:
		d = grades(r)
	case *salamander.Perturbation:
		d = perturbation(r)
	case *salamander.Plan:
		d = plan(r)
	case *salamander.Ranking:
		d = ranking(r)
	case *salamander.Refinement:
		d = refinement(r)
	case *salamander.Suite:
		d = suite(r)
	case *salamander.Theorems:
		d = theorems(r)
	case *salamander.Trace:
		d = trace(r)
	case *salamander.Transfer:
		d = transfer(r)
	default:
		return view.Document{}, ErrNotOurs
	}
	d.Warnings = append(warnings(r.Head()), d.Warnings...)
	if next := mendFirst(r); next != nil {
		d.Next = next
	}
	if readsResult(d.Next) {
		d.Next.Note = "For " + resultFile + ", put this result's name or file; just after the run, that is last."
	}
	explain(&d.Section)
	return d, nil
}

// Check refuses a nil result, and one whose parts do not fit together, as they may not in an edited file.
func Check(r salamander.Result) error {
	v := reflect.ValueOf(r)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return ErrNotOurs
	}
	if checked, ok := r.(interface{ Check() error }); ok {
		return checked.Check()
	}
	return nil
}

func warnings(h *salamander.Header) []view.Warning {
	var all []view.Warning
	for _, w := range h.Warnings {
		all = append(all, view.Warning{Label: w.Code, Message: w.Message})
	}
	return all
}
