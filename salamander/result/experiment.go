package result

// A Design is how an experiment was sized.
type Design struct {
	Scale        string  `json:"scale,omitempty"`
	Reward       string  `json:"reward"`    // as asked for
	Estimator    string  `json:"estimator"` // as asked for
	Samples      int     `json:"samples,omitempty"`
	Budget       int     `json:"budget,omitempty"`
	Blocks       int     `json:"blocks,omitempty"`   // of problems that share their coalitions
	Within       float64 `json:"within,omitempty"`   // if decisions took the place of an estimator
	HeldOut      int     `json:"held_out,omitempty"` // 0 for all the other problems
	SameProblems bool    `json:"same_problems"`
	NoDeletions  bool    `json:"no_deletions,omitempty"`
	Players      string  `json:"players,omitempty"` // of demos that are only named, unless they are expressions
	Results      string  `json:"results,omitempty"` // the folder, if one was given
}

// Recorded is the work behind an experiment's numbers, in this run and in those that saved its per-demo results.
type Recorded struct {
	Evaluations int     `json:"evaluations"`
	Requests    int     `json:"requests"`
	Seconds     float64 `json:"seconds"`
}

// An Agreement says whether figures that were measured on one half of the problems come back on the other half.
type Agreement struct {
	Of       string `json:"of"`    // "values", which are the players' means, or "accuracy", which is the demos'
	Count    int    `json:"count"` // of those players or demos
	Problems int    `json:"problems"`
	// Correlation is between the halves, over every way to halve the problems.
	// It is undefined with one player or demo, with under four problems, or if nothing varies.
	Correlation Float `json:"correlation"`
	// P is the chance of so much agreement if they were all alike, and Clear says that it is below 0.05.
	P     Float `json:"p"`
	Clear bool  `json:"clear"`
}

// MayBeNoise reports whether an experiment's values were compared between halves, and did not clearly agree.
func MayBeNoise(halves []Agreement) bool { return len(halves) > 0 && !halves[0].Clear }

// Needed is the size at which an experiment decides the paper's claim about four times in five:
// it finds the Effect if that is true, and rules it out if there is none.
type Needed struct {
	// Effect is a difference in accuracy, or for Lab.Correlate the paper's correlation.
	Effect float64 `json:"effect"`
	// Decided says that this run has found an effect, or ruled out one so large. No size is then given.
	Decided bool `json:"decided"`
	// The size is in problems for accuracy, or for Lab.Correlate in demos that are measured as this run's were.
	HeldOut int `json:"held_out,omitempty"`
	Demos   int `json:"demos,omitempty"`
	// FewestDemos would do if accuracy were measured without noise.
	FewestDemos int `json:"fewest_demos,omitempty"`
	// Evaluations is what the size costs beyond this run.
	Evaluations int `json:"evaluations,omitempty"`
	// Unknown is the reason why this run cannot tell the size, if it cannot.
	Unknown string `json:"unknown,omitempty"`
}

// ruledOut is the effect that the run was large enough to find or rule out, or else 0.
func (n Needed) ruledOut() float64 {
	if !n.Decided {
		return 0
	}
	return n.Effect
}

// DemoMetrics are a demo's metrics, as in an [Attribution], and its accuracy.
type DemoMetrics struct {
	Name             string   `json:"name"`
	CoSP0            float64  `json:"cosp0"`
	CoSP0Range       Interval `json:"cosp0_range"`
	CoSP1            float64  `json:"cosp1"`
	PooledCoSP0      float64  `json:"pooled_cosp0"`
	SSV              float64  `json:"ssv"`
	NoE              int      `json:"noe"`
	Accuracy         float64  `json:"accuracy"`
	AccuracyInterval Interval `json:"accuracy_interval"`
}

// Values returns CoSP-0, CoSP-1, SSV and NoE: the order of every list of metrics.
func (d DemoMetrics) Values() []float64 { return []float64{d.CoSP0, d.CoSP1, d.SSV, float64(d.NoE)} }

// Metrics returns the attribution's metrics, beside an accuracy. It needs [Attribution.HasValues].
func (a *Attribution) Metrics(accuracy Estimate) DemoMetrics {
	return DemoMetrics{
		Name:             a.Demo.Name,
		CoSP0:            a.CoSP0,
		CoSP0Range:       a.CoSP0Range,
		CoSP1:            a.CoSP1,
		PooledCoSP0:      float64(a.PooledCoSP0),
		SSV:              a.SSV,
		NoE:              a.NoE,
		Accuracy:         float64(accuracy.Value),
		AccuracyInterval: accuracy.Interval,
	}
}

// A Gap is a paired difference in accuracy that the paper expects to be above 0.
// Its interval is an [Effect]'s.
type Gap struct {
	Difference float64 `json:"difference"`
	Interval
	Verdict string `json:"verdict"` // Agrees, Disagrees or Undecided; for a [RankedPair], also Tied
}

// Verdicts on a claim of the paper.
const (
	Agrees    = "agrees"
	Disagrees = "disagrees"
	Undecided = "undecided"
	Tied      = "tied" // two demos have the same pooled CoSP-0, so the paper expects nothing of them
)

// Gap says whether a difference agrees with the paper.
func (e Estimate) Gap() Gap {
	return Gap{Difference: float64(e.Value), Interval: e.Interval, Verdict: e.Side(Agrees, Disagrees, Undecided)}
}

func (g Gap) String() string { return g.Around(g.Difference).Points() }

// trendWords is the headline on whether accuracy follows a metric. The partial trend has the demos' NoE held fixed.
func trendWords(metric string, trend, partial Estimate, neither string) string {
	found := "Demos with a higher " + metric + " are " + trend.Side("more", "less", "") + " accurate, "
	switch {
	case !trend.Above() && !trend.Below():
		return neither
	case trend.Above() && partial.Above():
		return found + "as the paper claims."
	case trend.Below() && partial.Below():
		return found + "so the paper's claim did not hold here."
	case trend.Above() && partial.High < trend.Value, trend.Below() && partial.Low > trend.Value:
		return found + "but their length explains it."
	}
	return found + "but their length may explain it."
}
