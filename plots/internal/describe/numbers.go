package describe

import (
	"fmt"
	"math"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func number[T ~float64](v T, format string) view.Number {
	return view.Number{Value: float64(v), Format: format}
}

// shapley is a Shapley value, or anything else that needs a sign and four decimals.
func shapley[T ~float64](v T) view.Number { return number(v, "%+.4f") }

// share is such as an accuracy.
func share[T ~float64](v T) view.Number { return number(v, "%.3f") }

// change is a difference of shares.
func change[T ~float64](v T) view.Number { return number(v, "%+.3f") }

// count is a number that is mostly whole, such as a CoSP.
func count(v float64) view.Number { return number(v, "%g") }

// withInterval makes three cells: a value, and its interval's ends.
func withInterval[T ~float64](format func(float64) view.Number, v T, i result.Interval) []any {
	return []any{format(float64(v)), format(float64(i.Low)), format(float64(i.High))}
}

// row joins cells, and groups of cells such as those from [withInterval].
func row(parts ...any) []any {
	var cells []any
	for _, part := range parts {
		if group, ok := part.([]any); ok {
			cells = append(cells, group...)
		} else {
			cells = append(cells, part)
		}
	}
	return cells
}

// shapleyRange is a value and its interval in words.
func shapleyRange[T ~float64](v T, i result.Interval) string {
	return fmt.Sprintf("%v (%v to %v)", shapley(v), shapley(i.Low), shapley(i.High))
}

// money keeps two figures of a small sum.
func money(dollars float64) string {
	decimals := 2
	if dollars > 0 {
		decimals = max(2, 1-int(math.Floor(math.Log10(dollars))))
	}
	return fmt.Sprintf("$%.*f", decimals, dollars)
}

// blankIfUndefined is for numbers that are missing because they were never measured.
func blankIfUndefined(cells []any) []any {
	for i, cell := range cells {
		if n, ok := cell.(view.Number); ok {
			n.Optional = true
			cells[i] = n
		}
	}
	return cells
}

// twoFigures rounds a count to two significant figures.
func twoFigures(n float64, round func(float64) float64) float64 {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(n))-1))
	return round(n/unit) * unit
}

// roughly writes a forecast.
func roughly(n int) string { return wholeNumber(twoFigures(float64(n), math.Round)) }

// roundUp is for a size that must keep its promise.
func roundUp(n int) int { return int(twoFigures(float64(n), math.Ceil)) }
