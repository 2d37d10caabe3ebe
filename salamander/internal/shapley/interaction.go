package shapley

// Interactions returns the Shapley interaction index of each pair i < j, in the order (0,1), (0,2), …, (1,2), ….
// It is the mean, weighted as in the Shapley value, of v(S+i+j) − v(S+i) − v(S+j) + v(S).
// rewards holds every coalition's, in increasing order.
func Interactions(n int, rewards []float64) (indices []float64) {
	weights := make([]float64, max(0, n-1))
	for size := range weights {
		weights[size] = 1 / (float64(n-1) * choose(n-2, size))
	}
	for i := range n {
		for j := i + 1; j < n; j++ {
			a, b, sum := Coalition(1)<<i, Coalition(1)<<j, 0.0
			for s := range Coalition(len(rewards)) {
				if s&(a|b) == 0 {
					sum += weights[s.Size()] * (rewards[s|a|b] - rewards[s|a] - rewards[s|b] + rewards[s])
				}
			}
			indices = append(indices, Clean(sum))
		}
	}
	return indices
}
