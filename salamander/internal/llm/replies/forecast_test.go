package replies

import (
	"math"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestAForecastCountsTheStartsThatRequestsShare(t *testing.T) {
	request := func(start, shared int) model.Request {
		return model.Request{Prompt: strings.Repeat("x", start+1000), Shared: shared}
	}
	for name, c := range map[string]struct {
		start  int
		stored *model.Usage
		want   float64
	}{
		"nothing is stored":     {4000, nil, 0.9 * 0.8},
		"the server has cached": {4000, &model.Usage{Prompt: 1000, CachedPrompt: 100}, 0.9 * 0.8},
		"it has cached more":    {4000, &model.Usage{Prompt: 1000, CachedPrompt: 950}, 0.95},
		"it has cached nothing": {4000, &model.Usage{Prompt: 1000}, 0},
		"the start is short":    {1500, nil, 0},
	} {
		var count Count
		count.Add(Visit{Request: request(c.start, c.start)})
		for range 9 {
			count.Add(Visit{Request: request(c.start, 0)})
		}
		if c.stored != nil {
			count.Add(Visit{Request: request(c.start, 0), Stored: &model.Reply{Usage: *c.stored}})
		}
		count.Expect(500, 1000, 2000)
		count.Share(0.9)
		used := count.Tokens(Length{})
		if got := float64(used.CachedPrompt) / float64(used.Prompt); math.Abs(got-c.want) > 0.001 {
			t.Errorf("%s: %.3f of the prompt tokens are cached, not %g", name, got, c.want)
		}
	}
}
