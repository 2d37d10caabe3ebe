package salamander

import "github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"

// Forecast is the likely cost of going on with [Lab.Decide] on all the data, at a usual amount of noise.
// It is nil if the demo has no players.
func (e *Evaluation) Forecast() *Forecast {
	const within = 0.1
	problems := e.Data.Total - e.Data.Skip
	if e.Demo == nil || len(e.Demo.Expressions) == 0 || problems < 1 {
		return nil
	}
	return forecastOf(within, sequential.Likely(len(e.Demo.Expressions), problems, within).Typical)
}
