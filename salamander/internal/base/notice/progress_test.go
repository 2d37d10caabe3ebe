package notice

import (
	"testing"
	"time"
)

func TestWhatIsLeftGoesWithItsForecast(t *testing.T) {
	firstPaid := time.Now().Add(-time.Minute)
	round := Progress{Done: 10, Total: 10, Cost: 2}
	first := Progress{Total: 100}.With(round, &firstPaid)
	if first.Left < 10*time.Minute || first.CostLeft != 18 {
		t.Errorf("with a forecast: %+v", first)
	}
	first.Total = 0
	second := first.With(round, &firstPaid)
	if want := (Progress{Done: 20, Total: 20, Cost: 2}); second != want {
		t.Errorf("once it is withdrawn: got %+v, want %+v", second, want)
	}
}
