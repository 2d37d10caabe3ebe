package attribution

import "github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"

// CoSP is the paper's metric CoSP-λ: the number of positive values, less λ times the number of the others.
func CoSP(positive, all int, lambda float64) float64 {
	return float64(positive) - lambda*float64(all-positive)
}

// CoSP counts the players' means. Its interval is the range that the undecided players allow.
func (s *Summary) CoSP(lambda float64) stats.Estimate {
	var positive, helpful, harmful int
	for _, p := range s.Players {
		if p.Value > 0 {
			positive++
		}
		switch p.Verdict() {
		case Helpful:
			helpful++
		case Harmful:
			harmful++
		}
	}
	n := len(s.Players)
	return stats.Estimate{
		Value: CoSP(positive, n, lambda),
		Low:   CoSP(helpful, n, lambda),
		High:  CoSP(n-harmful, n, lambda),
	}
}

// PooledCoSP counts every pair of player and problem.
func (s *Summary) PooledCoSP(lambda float64) float64 {
	positive := 0
	for _, p := range s.Players {
		positive += p.Positives
	}
	return CoSP(positive, len(s.Players)*len(s.Rows), lambda)
}
