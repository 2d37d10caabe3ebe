package stats

import "strconv"

// Above reports whether the whole interval lies above 0. It is false for an undefined one.
func (e Estimate) Above() bool { return e.Low > 0 }

// Below reports whether the whole interval lies below 0. It is false for an undefined one.
func (e Estimate) Below() bool { return e.High < 0 }

// Side picks a word by whether the interval lies above 0, below it, or neither.
func (e Estimate) Side(above, below, neither string) string {
	switch {
	case e.Above():
		return above
	case e.Below():
		return below
	}
	return neither
}

// OneIf turns a success into an observation.
func OneIf(success bool) float64 {
	if success {
		return 1
	}
	return 0
}

// TwoFigures rounds a number to two significant figures, for one that people will type.
func TwoFigures(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 1, 64), 64) // it was just written
	return rounded
}
