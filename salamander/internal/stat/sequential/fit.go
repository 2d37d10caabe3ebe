package sequential

import (
	"math"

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
		return estimateColumns(d.exactValues(s), scale)
	}
	f := pooledFit{sampler: d.sampler, totals: s, slopes: make([]float64, d.n)}
	if len(s.gains) > 0 {
		f.gain = stat.Mean(s.gains, nil)
	}
	if s.visits >= visitsToFit*d.n {
		f.regress()
	}
	return f.estimates(scale)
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
// For a set S of size s, let xᵢ = 1[i∈S] − s/n and y = (v(S) − v(N∖S))/2, and let Δ = v(N) − v(∅).
// Player i's value is Δ/n + bᵢ, where the slopes b sum to 0 and best fit y − Δ(s/n − ½) by b·x
// under Shapley's kernel, as in KernelSHAP with paired sampling.
type pooledFit struct {
	sampler
	totals
	gain    float64 // the mean of Δ
	slopes  []float64
	inverse *mat.Dense // of the weighted Gram matrix of x; nil without a regression
}

// residual is what the gain and the slopes leave unexplained of the difference at a set with the given members.
func (f *pooledFit) residual(difference float64, members []int) float64 {
	r := difference/2 - f.gain*(f.share(members)-0.5)
	for _, i := range members {
		r -= f.slopes[i]
	}
	return r
}

func (f *pooledFit) share(members []int) float64 { return float64(len(members)) / float64(f.n) }

// regress sets the slopes by weighted least squares. They stay 0 if the visits cannot tell two players apart.
func (f *pooledFit) regress() {
	// The sums are over the indicators 1[i∈S], which are mostly 0, and are centred afterwards.
	n := f.n
	gram := make([]float64, n*n)
	crossProducts := make([]float64, n) // of x and the response
	var members []int
	for _, p := range f.problems {
		for _, v := range p.visits {
			members = v.set.AppendTo(members[:0])
			weight := f.weight(len(members))
			response := weight * f.residual(p.difference(&v), members)
			for at, i := range members {
				crossProducts[i] += response
				row := gram[i*n : (i+1)*n]
				for _, j := range members[at:] {
					row[j] += weight
				}
			}
		}
	}

	// As x sums to 0, its Gram matrix is singular. Adding a constant leaves the solution that sums to 0.
	matrix := mat.NewSymDense(n, gram)
	centre(matrix, gram[0]/float64(n))
	const worstCondition = 1e8
	var cholesky mat.Cholesky
	var inverse mat.SymDense
	if !cholesky.Factorize(matrix) || cholesky.Cond() > worstCondition || cholesky.InverseTo(&inverse) != nil {
		return
	}
	centre(&inverse, 0)
	f.inverse = mat.DenseCopyOf(&inverse)
	mat.NewVecDense(n, f.slopes).MulVec(f.inverse, mat.NewVecDense(n, crossProducts))
}

// centre makes each row and column of a matrix average the given constant.
func centre(m *mat.SymDense, constant float64) {
	n := m.SymmetricDim()
	means := make([]float64, n)
	for i := range n {
		for j := range n {
			means[i] += m.At(i, j) / float64(n)
		}
	}
	overall := stat.Mean(means, nil)
	for i := range n {
		for j := i; j < n; j++ {
			m.SetSym(i, j, m.At(i, j)-means[i]-means[j]+overall+constant)
		}
	}
}

// expectedInverse is what the inverse of the Gram matrix would multiply x by, if the matrix were as expected.
func (f *pooledFit) expectedInverse() float64 {
	return float64(f.n) * f.totalWeight() / float64(f.visits)
}

// looResidual is a visit's weighted leave-one-out residual, e/(1 − h), where h is its expected leverage.
// A regression is drawn towards its own visits, so plain residuals would understate its error. HC3 corrects for
// that in the same way.
func (f *pooledFit) looResidual(difference float64, members []int) float64 {
	weight := f.weight(len(members))
	weighted := weight * f.residual(difference, members)
	if f.inverse == nil {
		return weighted
	}
	leverage := weight * f.expectedInverse() * float64(len(members)) * (1 - f.share(members))
	return weighted / (1 - leverage)
}

// An influence is what one problem's visits do to each player's slope.
type influence struct {
	shifts []float64 // how far they move it
	noise  []float64 // the part of a shift's square that comes from the draws; 0 after a single visit

	residuals, squares []float64 // room for sums over the visits that hold each player
	members            []int
}

func newInfluence(n int) *influence {
	return &influence{
		shifts:    make([]float64, n),
		noise:     make([]float64, n),
		residuals: make([]float64, n),
		squares:   make([]float64, n),
	}
}

// setInfluence sets an influence to that of a problem. A visit costs a step for each member of its set.
func (f *pooledFit) setInfluence(p *problem, in *influence) {
	clear(in.residuals)
	clear(in.squares)
	var sumIfAbsent, squareIfAbsent float64 // of residual·xᵢ
	for _, v := range p.visits {
		in.members = v.set.AppendTo(in.members[:0])
		residual := f.looResidual(p.difference(&v), in.members)
		absent := -residual * f.share(in.members)
		present := residual + absent
		sumIfAbsent += absent
		squareIfAbsent += absent * absent
		for _, i := range in.members {
			in.residuals[i] += residual
			in.squares[i] += present*present - absent*absent
		}
	}

	own, expected := float64(len(p.visits)), f.expectedInverse()
	clear(in.shifts)
	clear(in.noise)
	for i, residual := range in.residuals {
		sum := residual + sumIfAbsent
		actual := expected
		if f.inverse == nil {
			in.shifts[i] = expected * sum
		} else {
			actual = f.inverse.At(i, i) * float64(f.n) / float64(f.n-1)
			if residual != 0 { // the inverse takes no notice of what all players share
				floats.AddScaled(in.shifts, residual, f.inverse.RawRowView(i))
			}
		}
		if own > 1 {
			in.noise[i] = expected * actual * (own*(in.squares[i]+squareIfAbsent) - sum*sum) / (own - 1)
		}
	}
}

// estimates gives each player a cluster-robust (sandwich) variance, with the problems as clusters,
// since the visits to one problem are alike.
func (f *pooledFit) estimates(scale float64) []estimate {
	n, visits := float64(f.n), float64(f.visits)
	in := newInfluence(f.n)

	// After a regression the shifts cancel. Without one, their sum is the estimate of the slopes.
	offsets := make([]float64, f.n)
	if f.inverse == nil {
		for _, p := range f.problems {
			f.setInfluence(p, in)
			floats.Add(offsets, in.shifts)
		}
	}
	sums := make([]moments, f.n)
	for i := range sums {
		sums[i].mean = f.gain/n + f.slopes[i] + offsets[i]
	}

	noise := make([]float64, f.n)
	for _, p := range f.problems {
		f.setInfluence(p, in)
		floats.Add(noise, in.noise)
		share := float64(len(p.visits)) / visits
		throughGain := 0.0
		if i := p.find(""); i >= 0 {
			throughGain = (p.pairs[i].outside - p.pairs[i].inside - f.gain) / n / float64(len(f.gains))
		}
		for i, shift := range in.shifts {
			excess := shift/share - offsets[i] // of the problem's own slope
			sums[i].add(sums[i].mean+excess, excess*share+throughGain)
		}
	}

	all := estimates(sums, len(f.problems), scale)
	for i := range all {
		all[i].noise = max(0, min(noise[i], all[i].variance))
		if len(f.gains) == 0 { // the mean lacks its share of Δ
			all[i].mean = math.NaN()
		}
	}
	return all
}
