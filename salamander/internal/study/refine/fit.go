package refine

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A fit is a Bayesian linear model of the scores so far:
//
//	score = problem + Σ part + Σ length + Σ pair + prompt + noise
//
// Each edited part has an effect, and so has the second, third, … edit of a kind, whichever part it is of.
// Those are the curve of accuracy by length. A pair has an effect where just one of its parts is edited, and each
// whole prompt has one for what is left.
// The effects of a class have a t distribution whose scale is learnt. So where prompts of one length differ only by
// noise they shrink to the curve, and yet a single large effect stands. It is fitted by Gibbs sampling.
type fit struct {
	parts int
	kind  []int // by part: the first part of its kind
	next  []int // by part: the next one of its kind
	pairs bool

	random  *rand.Rand
	effects []float64 // of the parts, the lengths and the pairs, and then of the prompts
	prior   []float64 // the variance of each
	scales  [4]float64
	noise   float64 // the variance of a score

	draws []draw // from the posterior
	mean  draw
}

// A draw has all the effects, and the fitted accuracy of each prompt that has been seen, less a constant.
type draw struct{ effects, prompts []float64 }

// An observation is a prompt's score on a problem, by their indices.
type observation struct {
	prompt, problem int
	score           float64
}

// usualScales are the prior's for the effects of parts, lengths, pairs and prompts.
var usualScales = [4]float64{0.04, 0.04, 0.01, 0.015}

func newFit(parts []part, seed int64) *fit {
	const mostWithPairs = 24
	n := len(parts)
	f := &fit{parts: n, pairs: n <= mostWithPairs, kind: make([]int, n), next: make([]int, n), noise: 0.1}
	f.random, f.scales = rand.New(rand.NewPCG(uint64(seed), 5)), usualScales
	for i, p := range parts {
		alike := func(q part) bool { return q.Kind == p.Kind && q.shot < 0 == (p.shot < 0) }
		f.kind[i], f.next[i] = slices.IndexFunc(parts, alike), i+1+slices.IndexFunc(parts[i+1:], alike)
	}
	return f
}

// shared is the number of effects that are not one prompt's.
func (f *fit) shared() int {
	if f.pairs {
		return f.parts * (f.parts + 3) / 2
	}
	return 2 * f.parts
}

func (f *fit) class(effect int) int {
	if effect >= f.shared() {
		return 3
	}
	return min(2, effect/f.parts)
}

// terms visits the shared effects that a set has. The j-th length effect of a kind has the place of its j-th part.
func (f *fit) terms(edited set, visit func(effect int)) {
	var kinds, places [5]int
	seen := 0
	for _, i := range edited {
		k := slices.Index(kinds[:seen], f.kind[i])
		if k < 0 {
			k, kinds[seen], places[seen] = seen, f.kind[i], f.kind[i]
			seen++
		}
		visit(i)
		visit(f.parts + places[k])
		places[k] = f.next[places[k]]
		for j := 0; f.pairs && j < f.parts; j++ {
			if !slices.Contains(edited, j) {
				visit(2*f.parts + max(i, j)*(max(i, j)-1)/2 + min(i, j))
			}
		}
	}
}

// predict is a draw's accuracy for a prompt that has not been seen.
func (f *fit) predict(d draw, edited set) (accuracy float64) {
	f.terms(edited, func(effect int) { accuracy += d.effects[effect] })
	return accuracy
}

// update draws from the posterior, given all the prompts and observations so far. It starts where it last ended.
func (f *fit) update(prompts []set, problems int, data []observation) {
	const burnIn, draws, thinning = 80, 120, 2
	for len(f.effects) < f.shared()+len(prompts) {
		f.prior = append(f.prior, math.Pow(f.scales[f.class(len(f.effects))], 2))
		f.effects = append(f.effects, 0)
	}
	holders := make([][]int, len(f.effects)) // the prompts that have each effect
	fitted, counts := make([]float64, len(prompts)), make([]float64, len(prompts))
	for p, edited := range prompts {
		hold := func(effect int) { holders[effect], fitted[p] = append(holders[effect], p), fitted[p]+f.effects[effect] }
		f.terms(edited, hold)
		hold(f.shared() + p)
	}
	for _, o := range data {
		counts[o.prompt]++
	}
	f.draws, f.mean = nil, draw{make([]float64, len(f.effects)), make([]float64, len(prompts))}
	ease := problemEffects{values: make([]float64, problems), variance: 0.1}
	for sweep := range burnIn + draws*thinning {
		f.drawEffects(holders, fitted, counts, f.drawProblems(&ease, data, fitted))
		if sweep >= burnIn && sweep%thinning == 0 {
			f.draws = append(f.draws, draw{slices.Clone(f.effects), slices.Clone(fitted)})
			floats.AddScaled(f.mean.effects, 1.0/draws, f.effects)
			floats.AddScaled(f.mean.prompts, 1.0/draws, fitted)
		}
	}
}

// problemEffects are normal.
type problemEffects struct {
	values         []float64
	mean, variance float64
}

// normal draws an effect whose prior has a variance, from the sum of so many residuals.
func (f *fit) normal(sum, count, prior float64) float64 {
	precision := count/f.noise + 1/prior
	return sum/f.noise/precision + f.random.NormFloat64()/math.Sqrt(precision)
}

// variance draws one from the sum of so many squares. Its prior is worth two squares of 0.1.
func (f *fit) variance(squares float64, count int) float64 {
	return 1 / distuv.Gamma{Alpha: 1 + float64(count)/2, Beta: 0.1 + squares/2, Src: f.random}.Rand()
}

// drawProblems draws their effects and the noise, and returns the sum of each prompt's residuals.
func (f *fit) drawProblems(e *problemEffects, data []observation, fitted []float64) []float64 {
	sums, counts := make([]float64, len(e.values)), make([]float64, len(e.values))
	for _, o := range data {
		sums[o.problem] += o.score - fitted[o.prompt]
		counts[o.problem]++
	}
	var total, weight, squares float64 // the mean is drawn with the effects integrated out, which mixes faster
	for k, n := range counts {
		w := 1 / (f.noise + n*e.variance)
		total, weight = total+w*sums[k], weight+w*n
	}
	e.mean = (total + f.random.NormFloat64()*math.Sqrt(weight+1)) / (weight + 1)
	seen := 0
	for k, n := range counts {
		if n > 0 {
			own := f.normal(sums[k]-n*e.mean, n, e.variance)
			e.values[k], squares, seen = e.mean+own, squares+own*own, seen+1
		}
	}
	e.variance, squares = f.variance(squares, seen), 0
	residuals := make([]float64, len(fitted))
	for _, o := range data {
		r := o.score - fitted[o.prompt] - e.values[o.problem]
		residuals[o.prompt] += r
		squares += r * r
	}
	f.noise = f.variance(squares, len(data))
	return residuals
}

// drawEffects draws each one and its variance, and then each class's scale. The t has 3 degrees of freedom.
func (f *fit) drawEffects(holders [][]int, fitted, counts, residuals []float64) {
	var members, precisions [4]float64
	for j, prompts := range holders {
		var sum, count float64
		for _, p := range prompts {
			sum, count = sum+residuals[p], count+counts[p]
		}
		step := f.normal(sum+count*f.effects[j], count, f.prior[j]) - f.effects[j]
		f.effects[j] += step
		for _, p := range prompts {
			fitted[p] += step
			residuals[p] -= step * counts[p]
		}
		c, chiSquared := f.class(j), 2*(f.random.ExpFloat64()+f.random.ExpFloat64())
		f.prior[j] = (3*f.scales[c]*f.scales[c] + f.effects[j]*f.effects[j]) / chiSquared
		if count > 0 {
			members[c], precisions[c] = members[c]+1, precisions[c]+1/f.prior[j]
		}
	}
	for c, usual := range usualScales {
		square := distuv.Gamma{Alpha: 1.5 + 1.5*members[c], Beta: 1.5/(usual*usual) + 1.5*precisions[c], Src: f.random}
		f.scales[c] = math.Sqrt(square.Rand())
	}
}

// estimate is the posterior mean of a quantity, with the interval that leaves out a share of the draws on each side.
func (f *fit) estimate(tail float64, of func(draw) float64) result.Estimate {
	values := lists.Map(f.draws, of)
	slices.Sort(values)
	quantile := func(p float64) result.Float { return result.Float(stat.Quantile(p, stat.Empirical, values, nil)) }
	return result.Interval{Low: quantile(tail), High: quantile(1 - tail)}.Around(stat.Mean(values, nil))
}
