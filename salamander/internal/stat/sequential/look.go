package sequential

import (
	"cmp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Stop is the reason that a design ended, or empty while it goes on.
type Stop string

// The reasons to end.
const (
	Settled  Stop = "settled"   // no player is open
	Futile   Stop = "futile"    // these problems cannot settle the rest, however often they are visited
	LastLook Stop = "last-look" // the problems have had the most visits that a design makes
	Cut      Stop = "cut"       // a round was not finished
)

// A Report is what a design knows at a look.
type Report struct {
	// Players have the effects in all the evaluations so far.
	Players []result.Effect
	Stop    Stop

	Evaluations int // distinct, on the problems that count
	Problems    int // that count: they were visited, and not dropped
	Responded   int // problems whose rewards were not all the same

	// Empty and Full are the mean rewards with no player and with all, on the Ends problems where those were
	// evaluated. Gain is their difference, with a plain 95% interval. They are NaN if Ends is 0.
	Empty, Full float64
	Gain        result.Estimate
	Ends        int

	// More is about what would settle the open players, beyond the evaluations so far. It is zero if none is open,
	// if fewer than two problems count, or if only longer replies could settle them.
	More result.Forecast
}

// Look ends the round, and decides what it can. If the round is not finished, the design ends on the finished
// start of it. The caller must not choose such an end by the decisions. After the end, Look repeats the last report.
func (d *Design) Look() Report {
	if d.report.Stop != "" {
		return d.report
	}
	whole := d.closeRound()
	s := d.totals()
	v := interim{problems: s.groupOf.Effective(), scale: d.rareScale(s), estimates: d.fit(s)}
	r := s.report(v.scale)
	r.Gain = r.Gain.With(d.allowForUnfinished(s, v))
	switch {
	case !whole:
		r.Stop = Cut
	case d.visits == d.lastLook() && d.enumerated():
		r.Stop = Futile
	case d.revisited() && d.monitor.isFutile(v):
		r.Stop = Futile
	case d.visits == d.lastLook():
		r.Stop = LastLook
	}
	d.monitor.look(v, d.enumerated(), r.Stop != "")

	r.Players = slices.Clone(d.monitor.players)
	if d.bounded {
		for i, p := range r.Players {
			r.Players[i] = clipped(p, 1)
		}
		r.Gain = r.Gain.Clip(-1, 1)
	}
	switch {
	case !slices.ContainsFunc(r.Players, func(p result.Effect) bool { return p.Decision == result.Open }):
		r.Stop = Settled
	case d.monitor.isBlocked(v):
		r.Stop = cmp.Or(r.Stop, Futile)
	default:
		r.More = d.more(v, s, r.Stop)
	}
	if r.Stop == "" {
		d.drawRound()
	}
	d.report = r
	return r
}

// revisited reports whether every group has had a visit, and about two, which tell a visit's noise from a group's
// own value.
func (d *Design) revisited() bool { return d.visits >= 2*d.allMet }

// The totals sum up the problems that count.
type totals struct {
	problems             []*problem
	groups               []group
	groupOf, groupOfGain stats.Groups // of each of the problems, and of the gains
	visits, evaluations  int
	responded            int
	widest               float64 // of the problems' spreads
	empty, full, gains   []float64
}

// A group is related problems that count.
type group struct {
	problems []*problem
	visits   int
}

func (d *Design) totals() totals {
	var s totals
	var labels, ofGains []string
	for k := range d.all {
		p := &d.all[k]
		if len(p.visits) == 0 {
			continue
		}
		s.problems = append(s.problems, p)
		labels = append(labels, strconv.Itoa(p.group))
		s.visits += len(p.visits)
		s.evaluations += 2 * len(p.pairs)
		spread := p.spread()
		if spread > 0 {
			s.responded++
		}
		s.widest = max(s.widest, spread)
		if i := p.find(""); i >= 0 {
			ends := p.pairs[i]
			s.empty = append(s.empty, ends.inside)
			s.full = append(s.full, ends.outside)
			ofGains = append(ofGains, labels[len(labels)-1])
			s.gains = append(s.gains, ends.outside-ends.inside)
		}
	}
	s.groupOf, s.groupOfGain = stats.GroupsOf(labels), stats.GroupsOf(ofGains)
	s.groups = make([]group, s.groupOf.Count())
	for k, p := range s.problems {
		g := &s.groups[s.groupOf[k]]
		g.problems, g.visits = append(g.problems, p), g.visits+len(p.visits)
	}
	return s
}

func (s totals) report(scale float64) Report {
	r := Report{
		Evaluations: s.evaluations,
		Problems:    len(s.problems),
		Responded:   s.responded,
		Empty:       stat.Mean(s.empty, nil),
		Full:        stat.Mean(s.full, nil),
		Gain:        result.Undefined(),
		Ends:        len(s.gains),
	}
	if r.Ends > 0 {
		r.Gain = stats.Sample{Values: s.gains, Groups: s.groupOfGain}.Mean(scale)
	}
	return r
}

// rareScale is what a player could be worth on a problem unlike those seen.
func (d *Design) rareScale(s totals) float64 {
	const (
		enoughResponses = 20
		margins         = 20
	)
	switch {
	case d.bounded:
		return 1
	case s.responded >= enoughResponses || 2*s.responded > len(s.problems):
		return s.widest
	}
	// Few responses say little of the scale. It may be that of a right answer, or far beyond the margin.
	return max(s.widest, 1, margins*d.monitor.margin)
}
