package salamander

import (
	"cmp"
	"math"
)

// Scales size the paper's experiments.
const (
	Smoke  = "smoke"  // minutes: it shows that everything runs, and nothing else
	Laptop = "laptop" // hours on the local model
	Paper  = "paper"  // the full design, for a GPU
)

const everything = math.MaxInt32

// A scale is the defaults that its name stands for.
type scale struct {
	name            string
	size            int // demos of a suite
	limit           int // problems for values
	estimator       string
	samples, budget int
	// Problems for accuracy.
	correlating, ranking, perturbing int
	// data is for rank and perturb, and grid for correlate.
	data  string
	grid  []string
	shots []int
}

var scales = map[string]scale{
	Smoke: {name: Smoke, size: 4, limit: 2, budget: 4, correlating: 4, ranking: 4, perturbing: 2,
		data: "multiarith", grid: []string{"multiarith"}, shots: []int{1}},
	Laptop: {name: Laptop, size: 14, limit: 20, budget: 8, correlating: 100, ranking: 200, perturbing: 24,
		data: "multiarith", grid: []string{"multiarith"}, shots: []int{1}},
	Paper: {name: Paper, size: everything, limit: 100, estimator: salama, samples: 5, correlating: everything, ranking: everything, perturbing: everything,
		data: "gsm8k", grid: []string{"gsm8k", "mathqa", "aqua", "multiarith", "svamp"}, shots: []int{1, 2, 4}},
}

// chooseScale falls back on the notebook's scale, and then on the given one.
func chooseScale(name, fallback string) (scale, error) {
	name = cmp.Or(name, notebookDefault("scale"), fallback)
	return scales[name], oneOf("--scale", name, Smoke, Laptop, Paper)
}

// fill gives the scale's sizes to the options that lack them.
func (s scale) fill(o AttributeOptions) AttributeOptions {
	if o.Precision == 0 {
		o.Limit = cmp.Or(o.Limit, s.limit)
	}
	if o.Samples != 0 || o.Budget != 0 {
		return o
	}
	switch o.Estimator = cmp.Or(o.Estimator, s.estimator); o.Estimator {
	case salama:
		o.Samples = s.samples
	case "", auto, paired:
		o.Budget = s.budget
	}
	return o
}
