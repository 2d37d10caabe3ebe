package shapley

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// A kernel says how alike a game's odd part is at two coalitions. Ridge regression with it predicts the pairs
// that were not drawn from those that were. [Paired] describes the whole estimator.
type kernel struct {
	rho   float64 // the likeness that is kept for each player in which two coalitions differ
	ridge float64 // the variance of noise, beside a signal whose variance is 1
}

// kernels suit games that are noisy, smooth, and nearly additive.
var kernels = []kernel{
	{rho: 0.8, ridge: 1},
	{rho: 0.8, ridge: 0.1},
	{rho: 0.98, ridge: 0.003},
}

// power is ρᵈ.
func (k kernel) power(d int) float64 { return math.Pow(k.rho, float64(d)) }

// likeness is indexed by the number d of players in which two coalitions differ:
//
//	g(d) = (ρᵈ − ρⁿ⁻ᵈ) / (1 − ρⁿ)
//
// It is 1 for the same coalition and −1 for its complement, as befits an odd game.
func (k kernel) likeness(n int) []float64 {
	g := make([]float64, n+1)
	for d := range g {
		g[d] = (k.power(d) - k.power(n-d)) / (1 - k.power(n))
	}
	return g
}

// A shape holds the Shapley values, of a player in a coalition and of one outside it, in two games.
type shape struct {
	in, out             float64 // in the game that is 1 there, −1 at its complement, and else 0
	kernelIn, kernelOut float64 // in the game that is the kernel centred there
}

type shapesKey struct {
	rho float64
	n   int
}

var knownShapes sync.Map // from shapesKey to []shape

// shapes is indexed by the coalition's size.
func (k kernel) shapes(n int) []shape {
	key := shapesKey{k.rho, n}
	if known, ok := knownShapes.Load(key); ok {
		return known.([]shape)
	}
	shapes := make([]shape, n/2+1)
	for size := range shapes {
		s := &shapes[size]
		s.out = -2 / (float64(n-size) * choose(n, size))
		s.kernelOut = -k.playerValue(n, size, n-size-1)
		if size > 0 {
			s.in = 2 / (float64(size) * choose(n, size))
			s.kernelIn = k.playerValue(n, size-1, n-size)
		}
	}
	knownShapes.Store(key, shapes)
	return shapes
}

// playerValue is the magnitude of a player's Shapley value in the kernel centred on a coalition,
// when a of the other players are inside that coalition and b are outside it:
//
//	2(1−ρ)/(1−ρⁿ) · ∫₀¹ (ρ + (1−ρ)t)ᵃ (1 − (1−ρ)t)ᵇ dt
//
// A Shapley value is the player's mean gain when each other is present with the chance t, integrated over t
// (Owen, "Multilinear extensions of games", 1972). ρᵈ has a factor for each player, so that mean is a product.
func (k kernel) playerValue(n, inside, outside int) float64 {
	product := func(t float64) float64 {
		return math.Pow(k.rho+(1-k.rho)*t, float64(inside)) * math.Pow(1-(1-k.rho)*t, float64(outside))
	}
	points := n/2 + 1 // Gauss–Legendre is then exact for a polynomial of degree n−1
	integral := quad.Fixed(product, 0, 1, points, quad.Legendre{}, 0)
	return 2 * (1 - k.rho) / (1 - k.power(n)) * integral
}

// A regression has one entry for each pair.
type regression struct {
	weight   []float64 // of the kernel centred on it
	residual []float64 // its observation, less the fit
	leftOut  []float64 // the residual of the fit without it
}

// Fitting is cubic in the number of pairs, so many are hashed into blocks, and the blocks' fits are averaged.
// Fitting only some blocks keeps the time linear.
const (
	blockPairs   = 256
	fittedBlocks = 16
)

// blocksToFit returns the indices of the pairs in each block. The first pair is always drawn, and is in them all.
func blocksToFit(pairs []pair) [][]int {
	count := 1 + len(pairs)/blockPairs
	blocks := make([][]int, min(count, fittedBlocks))
	for b := range blocks {
		blocks[b] = []int{0}
	}
	for j := 1; j < len(pairs); j++ {
		hash := rand.NewPCG(uint64(pairs[j].small), 1).Uint64()
		if b := hash % uint64(count); b < fittedBlocks {
			blocks[b] = append(blocks[b], j)
		}
	}
	return blocks
}

// regress fits the observations y, one for each pair, by kernel ridge regression.
//
// With H the inverse of (kernel matrix + ridge·I), the weights are w = H·y. Pair i has the residual ridge·wᵢ,
// and wᵢ/Hᵢᵢ in the fit that leaves it out, so that needs no second fit (Rasmussen and Williams,
// "Gaussian Processes for Machine Learning", §5.4.2).
func (k kernel) regress(n int, pairs []pair, y []float64) regression {
	r := regression{
		weight:   make([]float64, len(y)),
		residual: slices.Clone(y),
		leftOut:  make([]float64, len(y)),
	}
	g := k.likeness(n)
	blocks := blocksToFit(pairs)
	share := 1 / float64(len(blocks))
	for _, block := range blocks {
		weights, diagonal := k.solve(g, pairs, y, block)
		for i, j := range block {
			r.weight[j] += share * weights[i]
			r.leftOut[j] += share * weights[i] * (1/diagonal[i] - k.ridge) // what leaving it out adds
			for l, p := range pairs {
				r.residual[l] -= share * weights[i] * g[p.distance(pairs[j])]
			}
		}
	}
	floats.Add(r.leftOut, r.residual)
	return r
}

// solve returns H·y and the diagonal of H for one block. g is the kernel's likeness.
func (k kernel) solve(g []float64, pairs []pair, y []float64, block []int) (weights, diagonal []float64) {
	m := len(block)
	matrix := blas64.Symmetric{N: m, Stride: m, Uplo: blas.Upper, Data: make([]float64, m*m)}
	weights = make([]float64, m)
	for i, j := range block {
		for l := i; l < m; l++ {
			matrix.Data[i*m+l] = g[pairs[j].distance(pairs[block[l]])]
		}
		matrix.Data[i*m+i] += k.ridge
		weights[i] = y[j]
	}

	// Factor the matrix as UᵀU, and solve for the weights in place. The ridge makes it positive definite.
	root, _ := lapack64.Potrf(matrix)
	lapack64.Potrs(root, blas64.General{Rows: m, Cols: 1, Stride: 1, Data: weights})

	// H = U⁻¹U⁻ᵀ, so its diagonal holds the squared lengths of the rows of U⁻¹.
	lapack64.Trtri(root)
	diagonal = make([]float64, m)
	for i := range diagonal {
		row := root.Data[i*m+i : (i+1)*m]
		diagonal[i] = floats.Dot(row, row)
	}
	return weights, diagonal
}
