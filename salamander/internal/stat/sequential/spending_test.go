package sequential

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSpendingKeepsToItsAlpha(t *testing.T) {
	// A random walk is looked at as a design looks, and a last look takes what is left.
	const alpha, runs, looks = 0.02, 50_000, 25
	p := spending{share: 1, halfLife: equivalenceHalfLife}
	var bounds []float64
	for ; p.looks < looks; p.looks++ {
		bounds = append(bounds, normalBeyond(p.tail(alpha, p.looks == looks-1)))
	}
	random, crossed := rand.New(rand.NewPCG(2, 2)), 0
	for range runs {
		z := random.NormFloat64()
		for _, bound := range bounds {
			if z > bound {
				crossed++
				break
			}
			z = (z + math.Sqrt(growth-1)*random.NormFloat64()) / math.Sqrt(growth)
		}
	}
	if rate := float64(crossed) / runs; rate > alpha || rate < alpha/2 {
		t.Errorf("%g of the walks crossed, at an alpha of %g", rate, alpha)
	}
}
