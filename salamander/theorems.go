package salamander

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/theorems"
)

// TheoremOptions size [SimulateTheorems]. A nil pointer means the defaults.
type TheoremOptions struct {
	// Demos is the number of simulated demos behind each figure, from 100 to a million. The default is 20,000.
	Demos int
	Seed  int64
}

// SimulateTheorems checks the paper's two theorems on simulated demos that meet the assumptions of its Appendix A.
// It asks no model.
func SimulateTheorems(options *TheoremOptions) (*Theorems, error) {
	o := orDefault(options)
	demos := cmp.Or(o.Demos, 20_000)
	if demos < 100 || demos > 1_000_000 {
		return nil, option.Bad("Demos is %d; it must be from 100 to 1000000", o.Demos)
	}
	return theorems.Simulate(demos, o.Seed), nil
}
