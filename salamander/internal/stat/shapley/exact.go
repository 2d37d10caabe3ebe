package shapley

// Exact enumerates all 2ⁿ coalitions of its n ≤ MaxExactPlayers players:
//
//	φ(i) = Σ over S without i of (v(S ∪ {i}) − v(S)) / (n · C(n−1, |S|))
//
// This is the definition in Shapley, "A value for n-person games" (1953):
// a player's mean gain over all orders of joining.
type Exact int

// Coalitions implements Design.
func (n Exact) Coalitions() []Coalition {
	all := make([]Coalition, 1<<n)
	for i := range all {
		all[i] = Coalition(i)
	}
	return all
}

// Fits implements Design.
func (n Exact) Fits(rewards []float64) []Fit {
	weights := make([]float64, n) // by the size of S
	for size := range weights {
		weights[size] = 1 / (float64(n) * choose(int(n)-1, size))
	}
	values := make([]float64, n)
	for i := range values {
		for s := range Coalition(len(rewards)) {
			if !s.Has(i) {
				values[i] += weights[s.Size()] * (rewards[s|1<<i] - rewards[s])
			}
		}
		values[i] = Clean(values[i])
	}
	return []Fit{{Values: values}}
}
