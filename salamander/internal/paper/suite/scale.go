package suite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
)

// A Scale is a set of defaults. The zero value has none.
type Scale struct {
	Name      string
	Demos     int // of a suite
	Limit     int // problems for values
	Estimator estimator.Options
	Blocks    int // of problems that share their coalitions; with 0 each has its own
	// These are the problems for accuracy in each experiment, or 0 for all the others.
	Correlating, Ranking, Perturbing int
	// Data is for rank and perturb, and Grid for correlate.
	Data  string
	Grid  []string
	Shots []int
}

// The scales.
var (
	Smoke = Scale{
		Name: "smoke", Demos: 4, Limit: 2, Estimator: estimator.Options{Budget: 4},
		Correlating: 4, Ranking: 4, Perturbing: 2,
		Data: "multiarith", Grid: []string{"multiarith"}, Shots: []int{1},
	}
	Laptop = Scale{
		Name: "laptop", Demos: 14, Limit: 20, Estimator: estimator.Options{Budget: 8},
		Correlating: 100, Ranking: 200, Perturbing: 24,
		Data: "multiarith", Grid: []string{"multiarith"}, Shots: []int{1},
	}
	// GPU's grid takes under 500,000 requests. BenchmarkScales finds no sizes that are clearly more powerful.
	GPU = Scale{
		Name: "gpu", Demos: sample.All, Limit: 48, Estimator: estimator.Options{Budget: 24}, Blocks: 12,
		Correlating: 900, Data: "gsm8k", Grid: Paper.Grid, Shots: Paper.Shots,
	}
	Paper = Scale{
		Name: "paper", Demos: sample.All, Limit: 100, Estimator: estimator.Options{Name: estimator.Salama, Samples: 5},
		Data: "gsm8k", Grid: []string{"gsm8k", "mathqa", "aqua", "multiarith", "svamp"}, Shots: []int{1, 2, 4},
	}
)

// ScaleNamed returns the scale of a name, or else the notebook's, or else the fallback.
func ScaleNamed(name string, fallback Scale) (Scale, error) {
	name = cmp.Or(name, notebook.Default("scale"))
	for _, s := range []Scale{Smoke, Laptop, GPU, Paper} {
		if s.Name == name {
			return s, nil
		}
	}
	return fallback, option.OneOf("--scale", name, Smoke.Name, Laptop.Name, GPU.Name, Paper.Name)
}

// Fill gives the scale's estimator and cost to options that set no cost of their own.
func (s Scale) Fill(o estimator.Options) estimator.Options {
	if o.Samples != 0 || o.Budget != 0 {
		return o
	}
	o.Name = cmp.Or(o.Name, s.Estimator.Name)
	switch o.Name {
	case estimator.Exact:
	case estimator.Salama:
		o.Samples = s.Estimator.Samples
	default:
		o.Budget = s.Estimator.Budget
	}
	return o
}

// Family is the name of one of the paper's data sets without its split, and any other name as it is.
func Family(data string) string {
	family, _, _ := strings.Cut(strings.ToLower(data), ":")
	if slices.Contains(Paper.Grid, family) {
		return family
	}
	return data
}
