package view

import (
	"image/color"
	"math"
	"slices"
)

// Bars are horizontal, so that long labels fit. The first is at the top.
type Bars struct {
	Axis string // names the values
	Bars []Bar
	// Expected names someone's claim that the values are above 0. If it is not empty, that side is shaded.
	Expected string
}

// ExpectedShade is the colour behind the values that a claim expects.
var ExpectedShade = color.NRGBA{R: Green.R, G: Green.G, B: Green.B, A: 36}

// A Bar is a value with its interval.
type Bar struct {
	Label     string
	Tip       string // shown on hover
	Value     float64
	Low, High float64 // NaN if there is no interval
	Colour    color.NRGBA
	Meaning   string // of the colour, for the legend; empty if it only adds emphasis
	Part      int    // as in [Span]
}

// HasInterval reports whether Low and High are to be drawn.
func (b Bar) HasInterval() bool { return !math.IsNaN(b.Low) }

// Labels returns each bar's label.
func (b Bars) Labels() []string {
	var labels []string
	for _, bar := range b.Bars {
		labels = append(labels, bar.Label)
	}
	return labels
}

// Legend returns a bar that stands for the shaded side, if there is one, and the first bar of each meaning.
func (b Bars) Legend() (firsts []Bar) {
	if b.Expected != "" {
		firsts = []Bar{{Meaning: b.Expected, Colour: ExpectedShade}}
	}
	for _, bar := range b.Bars {
		if bar.Meaning != "" && !slices.ContainsFunc(firsts, func(first Bar) bool { return first.Meaning == bar.Meaning }) {
			firsts = append(firsts, bar)
		}
	}
	return firsts
}

// Range has round ends, and holds 0, the values, their intervals, and some of the shaded side.
func (b Bars) Range() Range {
	var r Range
	for _, bar := range b.Bars {
		r.include(bar.Value, bar.Value)
		if bar.HasInterval() {
			r.include(bar.Low, bar.High)
		}
	}
	if r.Min == r.Max {
		r = Range{-1, 1}
	}
	if b.Expected != "" {
		r.Max = max(r.Max, -r.Min/2)
	}
	step := RoundStep(r.Span() / 10)
	return Range{math.Floor(r.Min/step) * step, math.Ceil(r.Max/step) * step}
}
