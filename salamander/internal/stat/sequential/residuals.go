package sequential

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// The fitErrors are what a fit's residuals say of each player's value.
type fitErrors struct {
	shifts   [][]float64 // how far each group's visits move it
	noise    []float64   // the part of the shifts' squares that comes from the draws; a single visit tells nothing of it
	ofBlocks []float64   // the variance that comes from two groups being in one block

	// These are sums over the pairs of residuals that have one block and two groups.
	pairs, products float64
	meanSquare      float64 // of all the residuals
}

// errors goes through the residuals. A regression is drawn towards its own data, so plain ones would understate its
// error. So a block's mean is divided by √(1 − h), where h is its leverage, as in CR2 (Bell and McCaffrey, 2002),
// and each residual again for its own part of h. A visit on its own thus has its leave-one-out residual, as in HC3.
func (f *pooledFit) errors() fitErrors {
	e := fitErrors{shifts: make([][]float64, len(f.groups)), noise: make([]float64, f.n), ofBlocks: make([]float64, f.n)}
	for g := range e.shifts {
		e.shifts[g] = make([]float64, f.n)
	}
	influence, squares, ofEmpty := make([]float64, f.n), make([]float64, f.n), f.influenceOfEmpty()
	var members []int
	for _, b := range f.blocks {
		members = b.set.AppendTo(members[:0])
		size, mean := float64(len(b.observations)), b.mean()
		const mostLeverage = 0.9
		leverage := min(mostLeverage, size*f.setInfluence(influence, members, ofEmpty))
		common, own := (mean-dot(f.slopes, members))/math.Sqrt(1-leverage), 1/math.Sqrt(1-leverage/size)

		var sum, count, ofGroup, inGroup, products, noise float64
		for k, o := range b.observations {
			residual := own * (o.y - mean + common)
			e.meanSquare += residual * residual / float64(f.visits)
			if visits := float64(f.groups[o.group].visits); visits > 1 {
				noise += residual * residual * visits / (visits - 1)
			}
			ofGroup, inGroup = ofGroup+residual, inGroup+1
			if k+1 == len(b.observations) || b.observations[k+1].group != o.group {
				floats.AddScaled(e.shifts[o.group], ofGroup, influence)
				products, e.pairs = products+sum*ofGroup, e.pairs+count*inGroup
				sum, count, ofGroup, inGroup = sum+ofGroup, count+inGroup, 0, 0
			}
		}
		e.products += products
		floats.MulTo(squares, influence, influence)
		floats.AddScaled(e.ofBlocks, 2*products, squares)
		floats.AddScaled(e.noise, noise, squares)
	}
	for g, shifts := range e.shifts {
		if visits := float64(f.groups[g].visits); visits > 1 {
			floats.AddScaled(e.noise, -1/(visits-1), floats.MulTo(squares, shifts, shifts))
		}
	}
	return e
}

// influenceOfEmpty is the inverse times the x of the empty set, or nil without a regression.
func (f *pooledFit) influenceOfEmpty() []float64 {
	if f.inverse == nil {
		return nil
	}
	return lists.Map(lists.Indices(f.n), func(i int) float64 { return dot(f.inverse.RawRowView(i), nil) })
}

// setInfluence sets how far a unit of residual at a set moves each value, and returns the leverage of one visit there.
func (f *pooledFit) setInfluence(influence []float64, members []int, ofEmpty []float64) (leverage float64) {
	if f.inverse == nil { // it is taken to be as expected
		clear(influence)
		for _, i := range members {
			influence[i] = float64(f.n) * f.totalWeight() / float64(f.visits)
		}
	} else {
		copy(influence, ofEmpty)
		for _, i := range members {
			floats.Add(influence, f.inverse.RawRowView(i))
		}
		leverage = dot(influence, members)
	}
	weight := f.weight(len(members))
	floats.AddConst(-stat.Mean(influence, nil), influence)
	floats.Scale(weight, influence)
	return weight * leverage
}

// leastCorrelation is the intraclass correlation of a block's residuals, less two standard errors. So chance seldom
// makes the blocks smaller, and the shards of a run agree on them.
func (e fitErrors) leastCorrelation() float64 {
	if e.pairs == 0 || shapley.Clean(e.meanSquare) == 0 {
		return 0
	}
	return e.products/e.pairs/e.meanSquare - 2/math.Sqrt(e.pairs)
}
