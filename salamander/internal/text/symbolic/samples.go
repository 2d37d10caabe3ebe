package symbolic

import (
	"hash/fnv"
	"math/big"
	"math/rand/v2"
)

// samples are an expression's values at each of the points, or the one value of a constant.
type samples []number

func (s samples) get(point int) number { return s[point%len(s)] }

// points has the range from which each point draws its variables. Small ones suit roots and inverse sines,
// and large and negative ones tell |x - 5| from 5 - x.
var points = [][2]float64{
	{0.1, 0.5}, {0.5, 1}, {1, 2}, {2, 4}, {4, 9}, {9, 30}, {100, 200},
	{-1, -0.1}, {-3, 3}, {-3, 3}, {-9, 9}, {-200, -100},
}

// variable returns the values that a name takes. They depend on nothing else, so verdicts repeat.
func variable(name string) samples {
	const denominator = 10007
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name)) // it never fails
	random := rand.NewPCG(hash.Sum64(), 0)
	s := make(samples, len(points))
	for i, bounds := range points {
		share := float64(random.Uint64()>>11) / (1 << 53)
		x := bounds[0] + share*(bounds[1]-bounds[0])
		s[i] = number{exact: big.NewRat(int64(x*denominator), denominator)}
		if name == "n" {
			s[i] = whole(counts[i])
		}
	}
	return s
}

// The variable n counts, so that (-1)^n is cos(nπ). Its values cover the remainders by small numbers.
var counts = []int64{7, 12, 3, 10, 5, 18, 101, 4, 9, 14, 23, -8}

// mostWork bounds the arithmetic of one text, in squared words of its exact numbers.
const mostWork = 1 << 22

// combine applies an operation to two scalars at every point.
func (p *parser) combine(operation func(a, b number) number, a, b Value) Value {
	if p.failed || a.form != scalar || b.form != scalar {
		return p.fail()
	}
	result := Value{form: scalar, at: make(samples, max(len(a.at), len(b.at))), unit: a.unit}
	if a.unit == nil {
		result.unit = b.unit
	}
	for i := range result.at {
		x, y := a.at.get(i), b.at.get(i)
		z := operation(x, y)
		z.strayed = z.strayed || x.strayed || y.strayed
		result.at[i] = z

		words := max(x.bits(), y.bits(), z.bits()) / 64
		p.work += words * words
		if p.work > mostWork {
			return p.fail()
		}
	}
	return result
}

// apply is combine for a function of one number.
func (p *parser) apply(function func(number) number, a Value) Value {
	return p.combine(func(x, _ number) number { return function(x) }, a, a)
}

func constant(n number) Value { return Value{form: scalar, at: samples{n}} }
