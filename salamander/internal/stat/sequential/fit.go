package sequential

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
)

// fit estimates each player's mean from all the evaluations.
func (d *Design) fit(s totals) []estimate {
	scale := s.widest
	if d.bounded {
		scale = 1
	}
	if d.enumerated() {
		return estimateColumns(s.groupOf.PoolEach(d.exactValues(s)), scale)
	}
	f := newFit(d.sampler, s, d.blocks)
	if len(f.blocks) >= blocksToFit*d.n {
		f.regress()
	}
	e := f.errors()
	d.correlation = e.leastCorrelation()
	return f.estimates(e, scale)
}

// exactValues returns a column of the problems' Shapley values for each player.
func (d *Design) exactValues(s totals) [][]float64 {
	columns := make([][]float64, d.n)
	table := make([]float64, 1<<d.n)
	for _, p := range s.problems {
		for c, q := range p.pairs { // an enumerated problem has them in the order of their coalitions
			table[c], table[len(table)-1-c] = q.inside, q.outside
		}
		for i, value := range shapley.Exact(d.n).Fits(table)[0].Values {
			columns[i] = append(columns[i], value)
		}
	}
	return columns
}

// A pooledFit estimates the Shapley values of the mean game, which are the means of the problems' values.
//
// For a set S, let xᵢ = 1[i∈S] − ½ and y = (v(S) − v(N∖S))/2, and let Δ = v(N) − v(∅). The slopes b best fit y by b·x
// under Shapley's kernel, as in KernelSHAP with paired sampling, and player i's value is Δ/n + bᵢ − mean(b).
// KernelSHAP would make the slopes sum to Δ. Left free, their sum also fits what the size of a set alone does.
type pooledFit struct {
	sampler
	totals
	blocks  []block // that have a visit which counts
	gain    float64 // the mean of Δ
	slopes  []float64
	inverse *mat.Dense // of the weighted Gram matrix of x; nil without a regression
}

// A block is a set, and what its visits observed. Those of one group are side by side.
type block struct {
	set          shapley.Set
	observations []observation
}

type observation struct {
	group int // among the totals' groups
	y     float64
}

func newFit(s sampler, t totals, sets []shapley.Set) *pooledFit {
	f := &pooledFit{sampler: s, totals: t, blocks: make([]block, len(sets)), slopes: make([]float64, s.n)}
	for g, group := range t.groups {
		for _, p := range group.problems {
			for _, v := range p.visits {
				b := &f.blocks[v.block]
				b.set, b.observations = sets[v.block], append(b.observations, observation{g, p.difference(&v) / 2})
			}
		}
	}
	f.blocks = slices.DeleteFunc(f.blocks, func(b block) bool { return b.observations == nil })
	if len(t.gains) > 0 {
		f.gain = stat.Mean(t.gains, nil)
	}
	floats.AddConst(f.gain/float64(s.n), f.slopes)
	return f
}

func (b block) mean() (mean float64) {
	for _, o := range b.observations {
		mean += o.y
	}
	return mean / float64(len(b.observations))
}

// dot is the product of a vector and the x of a set with the given members.
func dot(vector []float64, members []int) float64 {
	sum := -floats.Sum(vector) / 2
	for _, i := range members {
		sum += vector[i]
	}
	return sum
}

// regress sets the slopes by weighted least squares. It leaves them if the sets cannot tell two players apart.
func (f *pooledFit) regress() {
	// The sums are over the indicators 1[i∈S], which are mostly 0, and are shifted afterwards.
	n := f.n
	together := make([]float64, n*n)
	crossProducts := make([]float64, n) // of x and y
	var weights, responses float64
	var members []int
	for _, b := range f.blocks {
		members = b.set.AppendTo(members[:0])
		weight := f.weight(len(members)) * float64(len(b.observations))
		response := weight * b.mean()
		weights, responses = weights+weight, responses+response
		for at, i := range members {
			crossProducts[i] += response
			row := together[i*n : (i+1)*n]
			for _, j := range members[at:] {
				row[j] += weight
			}
		}
	}
	floats.AddConst(-responses/2, crossProducts)
	gram := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			gram.SetSym(i, j, together[i*n+j]-(together[i*n+i]+together[j*n+j])/2+weights/4)
		}
	}

	const worstCondition = 1e8
	var cholesky mat.Cholesky
	var inverse mat.SymDense
	if !cholesky.Factorize(gram) || cholesky.Cond() > worstCondition || cholesky.InverseTo(&inverse) != nil {
		return
	}
	f.inverse = mat.DenseCopyOf(&inverse)
	mat.NewVecDense(n, f.slopes).MulVec(f.inverse, mat.NewVecDense(n, crossProducts))
}

// estimates gives each player a cluster-robust (sandwich) variance. The clusters cross (Cameron, Gelbach and Miller,
// 2011): the visits to one group of problems are alike, and so are those of one block.
func (f *pooledFit) estimates(e fitErrors, scale float64) []estimate {
	n, groups := float64(f.n), float64(len(f.groups))

	// After a regression the shifts cancel. Without one, their sum is the estimate of the slopes.
	offsets := make([]float64, f.n)
	if f.inverse == nil {
		for _, shifts := range e.shifts {
			floats.Add(offsets, shifts)
		}
	}
	sums, meanSlope := make([]moments, f.n), stat.Mean(f.slopes, nil)
	for i := range sums {
		sums[i].mean = f.gain/n + f.slopes[i] - meanSlope + offsets[i]
	}

	for g, group := range f.groups {
		share, throughGain := float64(group.visits)/float64(f.visits), 0.0
		for _, p := range group.problems {
			if i := p.find(""); i >= 0 {
				throughGain += (p.pairs[i].outside - p.pairs[i].inside - f.gain) / n / float64(len(f.gains))
			}
		}
		large := math.Sqrt((1 - 1/groups) / (1 - share)) // a mean is drawn towards a large group
		for i, shift := range e.shifts[g] {
			excess := shift/share - offsets[i] // of the group's own slope
			sums[i].add(sums[i].mean+excess, large*(excess*share+throughGain))
		}
	}

	all := estimates(sums, len(f.groups), scale)
	common, differs := stat.Mean(e.ofBlocks, nil), e.leastCorrelation() > 0
	for i := range all {
		ofBlocks := max(0, common)
		if differs { // or each player's own figure would be mostly noise
			ofBlocks = max(0, e.ofBlocks[i])
		}
		all[i].noise = max(0, min(e.noise[i], all[i].variance)) + ofBlocks
		all[i].variance += ofBlocks
		if len(f.gains) == 0 { // the mean lacks its share of Δ
			all[i].mean = math.NaN()
		}
	}
	return all
}
