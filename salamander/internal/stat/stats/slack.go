package stats

// A Slack is how far below and above an estimate it would lie at worst, if some unknown outcomes were known.
// These are Manski's bounds (1989), which assume nothing of why an outcome is unknown. Its JSON is part of the
// stored format.
type Slack struct {
	Below float64 `json:"below"`
	Above float64 `json:"above"`
}

// Plus is the slack of a sum.
func (s Slack) Plus(other Slack) Slack { return Slack{s.Below + other.Below, s.Above + other.Above} }

// Times is the slack of a multiple.
func (s Slack) Times(factor float64) Slack {
	if factor < 0 {
		return Slack{-factor * s.Above, -factor * s.Below}
	}
	return Slack{factor * s.Below, factor * s.Above}
}

// Scaled takes a slack that was found for outcomes from 0 to 1. Unless they are bounded so,
// it returns the slack of outcomes that may lie anywhere within ±scale.
func (s Slack) Scaled(bounded bool, scale float64) Slack {
	if bounded {
		return s
	}
	width := scale * (s.Below + s.Above)
	return Slack{width, width}
}

// With widens the interval by a slack.
func (e Estimate) With(s Slack) Estimate {
	e.Low -= s.Below
	e.High += s.Above
	return e
}

// Without widens the interval of a mean to allow for a share of the units that were left out,
// whose values may lie anywhere from least to most.
func (e Estimate) Without(share, least, most float64) Estimate {
	e.Low = min(e.Low, (1-share)*e.Low+share*least)
	e.High = max(e.High, (1-share)*e.High+share*most)
	return e
}
