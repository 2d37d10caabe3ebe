package shapley

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestInteractionsAreShapiqs(t *testing.T) {
	rewards := make([]float64, 32)
	for c := range rewards {
		rewards[c] = math.Sin(float64(c*c + 1))
	}
	// From shapiq 1.8.0: ExactComputer(game, n_players=5)("SII", order=2).
	want := []float64{-0.249334609, -0.099526909, -0.485142411, 0.794376767, 0.696240285, 0.895572726, 1.027832434, -0.033361362, 0.949605978, -0.540483834}
	if got := Interactions(5, rewards); !floats.EqualApprox(got, want, 1e-8) {
		t.Errorf("got %v", got)
	}
}
