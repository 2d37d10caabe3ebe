package published

import (
	"math"
	"testing"
)

// The paper prints each model's average, which checks the transcription.
func TestTable1HasThePublishedAverages(t *testing.T) {
	left := map[string]*[4]float64{
		"LLaMA-2-13B-chat": {0.51, 0.37, 0.16, 0.14}, "LLaMA-3-8B-Instruct": {0.33, 0.25, 0.11, -0.14}, "Qwen2.5-7B-Instruct": {0.31, 0.29, 0.25, -0.10},
	}
	for _, c := range Table1() {
		for i, r := range c.Metrics {
			left[c.Model][i] -= r / 15
		}
	}
	for model, rest := range left {
		for i, r := range rest {
			if !(math.Abs(r) <= 0.0101) {
				t.Errorf("metric %d of %s is off by %.3f", i, model, r)
			}
		}
	}
}
