package describe

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// published is some cells of the paper's Table 1.
type published []result.PublishedCell

func (cells published) where(keep func(result.PublishedCell) bool) published {
	var kept published
	for _, p := range cells {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (cells published) onData(data string, shots int) published {
	return cells.where(func(p result.PublishedCell) bool { return p.Data == data && p.Shots == shots })
}

func (cells published) ofModel(model string) published {
	return cells.where(func(p result.PublishedCell) bool { return p.Model == model })
}

// models are in the paper's order.
func (cells published) models() []string {
	var models []string
	for _, p := range cells {
		if !slices.Contains(models, p.Model) {
			models = append(models, p.Model)
		}
	}
	return models
}

// means has each metric's mean correlation, or is nil if there are no cells.
func (cells published) means() []float64 {
	if len(cells) == 0 {
		return nil
	}
	means := make([]float64, len(metricNames))
	for _, p := range cells {
		for i, r := range p.Metrics {
			means[i] += r / float64(len(cells))
		}
	}
	return means
}
