// Package refine searches the sets of a prompt's parts for better and shorter prompts, and tests what it finds on
// problems that played no part in the search. The parts of a [Refinement] are a prompt's own, and those of a [Choice]
// are a pool's shots.
package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

const (
	// block is the number of problems that a prompt is put to at once, so that a server computes it once for them all.
	block = 8
	// heat is the number of prompts that share a block of problems.
	heat = 8
	// usualRounds is the number that a search of the usual size takes.
	usualRounds = 12
)

// A candidate is a prompt that has been proposed.
type candidate struct {
	edited set
	index  int
	demo   *prompt.Demo // made when it is first asked
	sheet  *accuracy.Sheet
}

// An ask is a prompt and a problem to put it to.
type ask struct {
	sheet   *accuracy.Sheet
	problem *sample.Problem
}

// A search proposes prompts by Thompson sampling. Each round fits all the scores so far, and finds the leader at each
// of a few lengths. Wherever a draw from the fit prefers another prompt, that one is raced against the leader.
type search struct {
	space
	problems []sample.Problem
	within   float64 // a tenth of it is not worth searching for
	maxLoss  float64
	usual    int // evaluations

	fit        *fit
	candidates []*candidate // the original first
	bySet      map[shapley.Set]*candidate
	failed     map[string]bool // problems, by id
	cursor     int             // the next heat starts at this problem
	rounds     int
}

// candidate returns a set's, which may be new.
func (s *search) candidate(edited set) *candidate {
	key := shapley.SetOf(edited...)
	if s.bySet[key] == nil {
		c := &candidate{edited: edited, index: len(s.candidates), sheet: accuracy.NewSheet(run.Trial{})}
		c.sheet.Trial = func(*sample.Problem) run.Trial { return accuracy.Trial(s.demoOf(c)) }
		s.bySet[key], s.candidates = c, append(s.candidates, c)
	}
	return s.bySet[key]
}

func (s *search) demoOf(c *candidate) *prompt.Demo {
	if c.demo == nil {
		c.demo = s.demo(c.edited)
	}
	return c.demo
}

// update fits the scores so far, and returns how many there are and their sum.
func (s *search) update() (evaluations int, total float64) {
	var data []observation
	for k, p := range s.problems {
		for _, c := range s.candidates {
			if v, known := c.sheet.Verdicts[p.ID]; known {
				data, total = append(data, observation{c.index, k, v.Score()}), total+v.Score()
			}
		}
	}
	s.fit.update(lists.Map(s.candidates, func(c *candidate) set { return c.edited }), len(s.problems), data)
	return len(data), total
}

// accuracy is a set's in a draw, less a constant.
func (s *search) accuracy(d draw, edited set) float64 {
	if c := s.bySet[shapley.SetOf(edited...)]; c != nil && c.index < len(d.prompts) {
		return d.prompts[c.index]
	}
	return s.fit.predict(d, edited)
}

// gain is a set's accuracy less another's, with an interval that leaves out a tail on each side.
func (s *search) gain(edited, other set, tail float64) result.Estimate {
	return s.fit.estimate(tail, func(d draw) float64 { return s.accuracy(d, edited) - s.accuracy(d, other) })
}

// merit breaks near ties in favour of a short prompt, and of a true sum.
func (s *search) merit(edited set) float64 {
	bytes, _ := s.growth(edited)
	merit := -0.01 * float64(bytes) / float64(len(s.base.Text)+1)
	for _, i := range edited {
		merit += 0.02 * stats.OneIf(s.parts[i].Kind == correct)
	}
	return merit
}

// barest is the original less all the shots and rules that may go.
func (s *search) barest() set {
	return lists.Filter(lists.Indices(len(s.parts)), func(i int) bool {
		p := &s.parts[i]
		return (p.Kind == dropShot || p.shot < 0) && !p.kept && !p.locked
	})
}

// limits are the lengths to search at, as the most that a prompt may grow: from the barest to any.
func (s *search) limits() []int {
	barest := s.barest()
	least, _ := s.growth(barest)
	var limits []int
	for _, share := range []float64{0, min(0.25, 1.5/float64(len(barest))), 0.25, 0.5, 0.75} {
		if barest != nil {
			limits = append(limits, int(float64(least)*(1-share)))
		}
	}
	return append(slices.Compact(limits), math.MaxInt)
}

// contenders are the candidates that have been tried and may be recommended, and whose growth is in a range.
func (s *search) contenders(above, limit int) []*candidate {
	return lists.Filter(s.candidates[:len(s.fit.mean.prompts)], func(c *candidate) bool {
		bytes, _ := s.growth(c.edited)
		return above < bytes && bytes <= limit && len(c.sheet.Verdicts) > 0 && s.allows(c.edited)
	})
}

// bestOf returns the candidate that a draw prefers.
func (s *search) bestOf(d draw, candidates []*candidate) (best *candidate, worth float64) {
	for _, c := range candidates {
		if w := d.prompts[c.index] + s.merit(c.edited); best == nil || w > worth {
			best, worth = c, w
		}
	}
	return best, worth
}

// best climbs from the best of some candidates, by editing one more part or one fewer, or one in another's place.
func (s *search) best(d draw, candidates []*candidate, limit int) (best set, worth float64) {
	start, worth := s.bestOf(d, candidates)
	best = start.edited
	// A prompt's own effect is not known for a new one, so the climb leaves it out.
	at, height := best, s.fit.predict(d, best)+s.merit(best)
	try := func(next set) {
		h := s.fit.predict(d, next) + s.merit(next)
		if bytes, _ := s.growth(next); h > height && bytes <= limit && s.allows(next) {
			at, height = next, h
		}
	}
	byEffect := func(i, j int) int { return cmp.Compare(d.effects[j], d.effects[i]) }
	const mostTried, mostSwapped = 32, 6
	for range 2 {
		for _, i := range slices.Concat(lists.First(lists.Order(len(s.parts), byEffect), mostTried+len(at)), at) {
			toggled := s.toggle(at, i)
			worst := slices.SortedFunc(slices.Values(at), func(i, j int) int { return byEffect(j, i) })
			try(toggled)
			for _, j := range lists.First(worst, mostSwapped) {
				try(s.toggle(toggled, j))
			}
		}
	}
	if w := s.accuracy(d, at) + s.merit(at); w > worth {
		return at, w
	}
	return best, worth
}

// survey is the first round's sets: the original, the barest prompt, and each edit alone.
// A pool's shot takes the place of one of the original's, or is joined by the next ones.
func (s *search) survey() []set {
	sets := lists.Filter([]set{nil, s.barest()}, s.allows)
	drops := lists.Filter(s.barest(), func(i int) bool { return s.parts[i].Kind == dropShot })
	for i := 0; i < len(s.parts); i += max(1, s.fewest) {
		edited := set{i}
		for j := 1; j < s.fewest; j++ {
			edited = s.toggle(edited, (i+j)%len(s.parts))
		}
		if s.parts[i].Kind == addShot && drops != nil {
			edited = s.toggle(edited, drops[i%len(drops)])
		}
		if s.allows(edited) || s.parts[i].locked {
			sets = append(sets, edited)
		}
	}
	return sets
}

// race lists the leaders and the rivals that promise most for their tokens, or nothing if there is too little
// doubt about the leaders.
func (s *search) race() []set {
	var leaders []set
	undecided, slots := false, max(heat, s.usual/usualRounds/block)
	limits := lists.Filter(s.limits(), func(limit int) bool { return s.contenders(math.MinInt, limit) != nil })
	fields := lists.Map(limits, func(limit int) []*candidate { return s.contenders(math.MinInt, limit) })
	for l, limit := range limits {
		leader, _ := s.best(s.fit.mean, fields[l], limit)
		leaders = append(leaders, leader)
		if s.fewest <= 0 { // it is in doubt whether the leader does as well as the original
			gain := s.gain(leader, nil, 0.1)
			undecided = undecided || float64(gain.Low) < -s.maxLoss && float64(gain.High) > -s.maxLoss/2
		}
	}
	type match struct {
		leader, rival set
		worth         float64 // of its outcome, for each token
	}
	var matches []match
	for _, k := range s.fit.random.Perm(len(s.fit.draws)) {
		for l := 0; l < len(limits) && len(matches) < 3*slots; l++ {
			d := s.fit.draws[k]
			rival, worth := s.best(d, fields[l], limits[l])
			if gap := worth - s.accuracy(d, leaders[l]) - s.merit(leaders[l]); gap > s.within/10 {
				const questionAndReply = 500 // bytes
				bytes, _ := s.growth(rival)
				cost := float64(len(s.original.Text) + bytes + questionAndReply)
				matches = append(matches, match{leaders[l], rival, math.Sqrt(gap) / cost})
			}
		}
	}
	const fewMatches = 6 // of all the draws
	if len(matches) < fewMatches && !undecided && s.rounds > 1 {
		return nil
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.worth, a.worth) })
	matches = lists.First(matches, slots)
	sets := lists.Map(matches, func(m match) set { return m.leader })
	if undecided && len(matches) < slots {
		sets = append(append(sets, leaders...), nil)
	}
	// All are judged against the original. It is the dearest, so it has only a part of what the most tried has.
	most := slices.Max(lists.Map(s.candidates, func(c *candidate) int { return len(c.sheet.Verdicts) }))
	if s.fewest <= 0 && 3*len(s.candidates[0].sheet.Verdicts) < most {
		sets = append(sets, nil)
	}
	slices.SortFunc(sets, slices.Compare)
	return append(slices.CompactFunc(sets, slices.Equal), lists.Map(matches, func(m match) set { return m.rival })...)
}

// deal puts heats of sets to blocks of problems. Each set gets the next problems that it has not had.
func (s *search) deal(sets []set, together, problems int, asked map[ask]bool) (asks []ask) {
	for sets := range slices.Chunk(sets, together) {
		rows := make([][]ask, problems)
		for _, edited := range sets {
			sheet, dealt := s.candidate(edited).sheet, 0
			for k := 0; k < len(s.problems) && dealt < problems; k++ {
				p := &s.problems[(s.cursor+k)%len(s.problems)]
				if a := (ask{sheet, p}); !sheet.Has(*p) && !s.failed[p.ID] && !asked[a] {
					asked[a], rows[dealt] = true, append(rows[dealt], a)
					dealt++
				}
			}
		}
		asks, s.cursor = append(asks, slices.Concat(rows...)...), s.cursor+problems
	}
	return asks
}

// probe unlocks the rules whose removal from the original is shown to help, both by a paired test and by the fit.
// So a false finding lasts only until other prompts tell against it. A rule that may yet be shown to hurt gets twice
// the problems.
func (s *search) probe(asked map[ask]bool) (asks []ask) {
	const looks = 6
	original := s.candidates[0].sheet
	rules := lists.Filter(lists.Indices(len(s.parts)), func(i int) bool { return s.parts[i].guarded })
	for _, i := range rules {
		without := s.candidate(set{i}).sheet
		both := lists.Filter(s.problems, func(p sample.Problem) bool { return original.Has(p) && without.Has(p) })
		if len(both) < 2 {
			continue
		}
		gain := without.On(both).Less(original.On(both), looks*len(rules))
		s.parts[i].locked = !gain.Above() || !s.gain(set{i}, nil, 0.025).Above()
		if !s.parts[i].locked || float64(2*gain.Value+gain.High)/3 < s.within/2 {
			continue
		}
		for k := range lists.First(s.problems, 2*len(both)) {
			for _, a := range []ask{{original, &s.problems[k]}, {without, &s.problems[k]}} {
				if !a.sheet.Has(*a.problem) && !s.failed[a.problem.ID] && !asked[a] {
					asked[a], asks = true, append(asks, a)
				}
			}
		}
	}
	return asks
}

// next returns the evaluations of the next round, the most needed first. None means that the search is over.
func (s *search) next() []ask {
	defer func() { s.rounds++ }()
	asked := map[ask]bool{}
	if s.rounds > 0 {
		return append(s.probe(asked), s.deal(s.race(), heat, block, asked)...)
	}
	// An earlier attribute may have measured these.
	sets := lists.Filter(s.survey(), func(edited set) bool { return len(s.candidate(edited).sheet.Verdicts) < block })
	return s.deal(sets, max(1, len(sets)), block, asked)
}
