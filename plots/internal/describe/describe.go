// Package describe decides what a result says: its sections, sentences, tables, and the data of its charts.
// It reads package result and fills in package view. It draws nothing.
//
// A new kind of result is a file with a function from it to a [view.Document], and a case in [Result].
package describe

import (
	"errors"
	"reflect"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// ErrNotOurs is the error for a value that has no description.
var ErrNotOurs = errors.New("there is nothing to show: the value is nil, or was not made by SalaMAnder")

// Result checks a result, and describes it.
func Result(r result.Result) (view.Document, error) {
	if err := Check(r); err != nil {
		return view.Document{}, err
	}
	var d view.Document
	switch r := r.(type) {
	case *result.Attribution:
		d = attribution(r)
	case *result.Batch:
		d = batch(r)
	case *result.Cache:
		d = cache(r)
	case *result.Choice:
		d = choice(r)
	case *result.Comparison:
		d = comparison(r)
	case *result.Convergence:
		d = convergence(r)
	case *result.Correlation:
		d = correlation(r)
	case *result.Demo:
		d = demo(r)
	case *result.Diagnosis:
		d = diagnosis(r)
	case *result.Evaluation:
		d = evaluation(r)
	case *result.Exported:
		d = exported(r)
	case *result.Grades:
		d = grades(r)
	case *result.Perturbation:
		d = perturbation(r)
	case *result.Plan:
		d = plan(r)
	case *result.Ranking:
		d = ranking(r)
	case *result.Refinement:
		d = refinement(r)
	case *result.Suite:
		d = suite(r)
	case *result.Theorems:
		d = theorems(r)
	case *result.Trace:
		d = trace(r)
	case *result.Transfer:
		d = transfer(r)
	default:
		return view.Document{}, ErrNotOurs
	}
	d.Warnings = append(warnings(r.Head()), d.Warnings...)
	if next := mendFirst(runsOf(r)); next != nil {
		d.Next = next
	}
	if readsResult(d.Next) {
		d.Next.Note = "For " + resultFile + ", put this result's name or file."
	}
	d.Brief = brief(d, r)
	explain(&d.Section)
	return d, nil
}

// Check refuses a nil result, and one whose parts do not fit together, as they may not in an edited file.
func Check(r result.Result) error {
	v := reflect.ValueOf(r)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return ErrNotOurs
	}
	return result.Check(r)
}

func warnings(h *result.Header) []view.Warning {
	var all []view.Warning
	for _, w := range h.Warnings {
		all = append(all, view.Warning{Label: w.Code, Message: w.Message})
	}
	return all
}
