package shapley

// Interactions returns the Shapley interaction index of each pair i < j, in the order (0,1), (0,2), …, (1,2), ….
// rewards holds every coalition's, in increasing order.
//
// The index is what two players gain together beyond what each gains alone (Grabisch and Roubens, 1999):
//
//	I(i,j) = Σ over S without i or j of (v(S+i+j) − v(S+i) − v(S+j) + v(S)) / ((n−1) · C(n−2, |S|))
func Interactions(n int, rewards []float64) (indices []float64) {
	weights := make([]float64, max(0, n-1)) // by the size of S
	for size := range weights {
		weights[size] = 1 / (float64(n-1) * choose(n-2, size))
	}
	for i := range n {
		for j := i + 1; j < n; j++ {
			a, b := Coalition(1)<<i, Coalition(1)<<j
			sum := 0.0
			for s := range Coalition(len(rewards)) {
				if s.Has(i) || s.Has(j) {
					continue
				}
				synergy := rewards[s|a|b] - rewards[s|a] - rewards[s|b] + rewards[s]
				sum += weights[s.Size()] * synergy
			}
			indices = append(indices, Clean(sum))
		}
	}
	return indices
}
