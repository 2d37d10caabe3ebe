package sequential

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// A Design pools evaluations over problems until each player helps, hurts, or lies within a margin.
//
// Its caller evaluates a [Design.Round], gives the rewards to [Design.Add] in any order, calls [Design.Look], and
// repeats that until the report says to stop. Visits come in blocks, which put one pair of sets to several problems.
// The sets depend only on the seed and the block's first visit. The size of a block, and whether a visit is skipped,
// depend also on the rewards of earlier rounds.
// A Design is not safe for concurrent use.
type Design struct {
	timetable
	full        shapley.Set
	bounded     bool
	all         []problem
	visits      int           // scheduled before this round, including those to problems that were dropped
	blocks      []shapley.Set // the set of each
	alone       []int         // for each player, the visits whose set is that player alone
	correlation float64       // the least that the correlation of a block's residuals can be, as of the last look
	allMet      int           // the number of visits by which every group has had one
	round       []*addition   // in the order of their first visits
	awaiting    map[int]*addition
	monitor     monitor
	report      Report
}

// A problem holds what has been evaluated of one game.
type problem struct {
	id      string
	group   int
	seed    shapley.Seed
	pairs   []pair // distinct
	visits  []visit
	dropped bool
}

// A pair is a set and its complement, with their rewards.
type pair struct {
	set             shapley.Set
	inside, outside float64
	unfinished      [2]bool // the replies inside and outside
}

// A visit puts a block's sets to a problem. Most visits to a problem that has not responded are skipped, and taken to
// show no difference. The rest, chosen at random, count for those too, so the estimate stays unbiased (Horvitz and
// Thompson's inverse-probability weights).
type visit struct {
	block         int
	pair          int     // its index, unless it was skipped
	inverseChance float64 // of being evaluated; 0 if it was skipped
}

// An addition is a problem's part of a round. It holds the problem as it will be once the part is evaluated.
type addition struct {
	index int
	problem
	known    int // pairs that earlier rounds evaluated
	finished bool
}

// A Request asks for the rewards of some sets on the problem at an index. No set of a problem is asked for twice.
type Request struct {
	Problem int
	Sets    []shapley.Set
}

// NewDesign starts a design for problems of the given ids, which must be in a random order.
// A player is negligible if it lies within ±margin. Bounded rewards lie from 0 to 1.
func NewDesign(players int, ids []string, margin float64, seed int64, bounded bool) (*Design, error) {
	switch {
	case players < 1 || players > MaxPlayers:
		return nil, fmt.Errorf("there are %d players; there must be from 1 to %d", players, MaxPlayers)
	case len(ids) == 0:
		return nil, errors.New("there are no problems")
	case math.IsNaN(margin) || math.IsInf(margin, 0) || margin <= 0:
		return nil, fmt.Errorf("the margin is %g; it must be a number above 0", margin)
	}
	d := &Design{timetable: newTimetable(players, len(ids)), full: shapley.Everyone(players), bounded: bounded}
	d.all, d.alone = make([]problem, len(ids)), make([]int, players)
	for k, id := range ids {
		d.all[k] = problem{id: id, group: k, seed: shapley.NewSeed(seed, id)}
	}
	d.monitor, d.allMet = newMonitor(players, margin), len(ids)
	d.drawRound()
	return d, nil
}

// ShareAlpha leaves the design only a share of the 5%, before its first look. The rest is for the run's other tests.
func (d *Design) ShareAlpha(share float64) { d.share, d.monitor.share = share, share }

// Group makes related problems count as one, before the first look.
// The groups are numbered in the order of their first problems.
func (d *Design) Group(groups stats.Groups) {
	for k, group := range groups {
		d.all[k].group = group
	}
	for _, a := range d.round {
		a.group = groups[a.index]
	}
	d.allMet = 1 + slices.Index(groups, slices.Max(groups))
	d.perGroup = float64(len(groups)) / float64(groups.Effective())
}

// drawRound draws the visits that lead to the next look.
func (d *Design) drawRound() {
	end, size, firstBlock := d.lookAfter(d.visits), d.blockSize(d.visits, d.correlation), len(d.blocks)
	for at := d.visits; at < end && !d.enumerated(); at += size {
		d.drawBlock(at, min(size, end-at))
	}
	for first := d.visits; first < min(end, d.visits+d.problems); first++ {
		index := first % d.problems
		if d.all[index].dropped {
			continue
		}
		a := &addition{index: index, problem: d.all[index], known: len(d.all[index].pairs)}
		oneIn := a.thinning()
		for at := first; at < end; at += d.problems {
			d.addVisit(a, firstBlock+(at-d.visits)/size, oneIn)
		}
		a.finished = len(a.pairs) == a.known
		d.round = append(d.round, a)
	}
	d.visits = end
	d.awaiting = make(map[int]*addition, len(d.round))
	for _, a := range d.round {
		if !a.finished {
			d.awaiting[a.index] = a
		}
	}
}

// thinning is the number of visits for each that is evaluated, on average. It grows while a problem does not respond.
func (p *problem) thinning() int {
	const most = 4
	if len(p.pairs) == 0 || p.spread() > 0 {
		return 1
	}
	return min(len(p.pairs), most)
}

// spread is the range of the rewards: the largest less the smallest.
func (p *problem) spread() float64 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, q := range p.pairs {
		low = min(low, q.inside, q.outside)
		high = max(high, q.inside, q.outside)
	}
	return high - low
}

// difference is an unbiased estimate of a visit's reward less its complement's.
func (p *problem) difference(v *visit) float64 {
	if v.inverseChance == 0 {
		return 0
	}
	q := &p.pairs[v.pair]
	return v.inverseChance * (q.inside - q.outside)
}

// addVisit adds a problem's next visit, which is evaluated with a chance of one in so many.
func (d *Design) addVisit(a *addition, block, oneIn int) {
	if d.enumerated() {
		for c := range shapley.Coalition(1) << (d.n - 1) {
			a.include(c.Set())
		}
		a.visits = append(a.visits, visit{})
		return
	}
	number := len(a.visits)
	if number == d.endsVisit(a.seed, a.index) {
		a.include("")
	}
	v := visit{block: block}
	if oneIn == 1 || stream(a.seed, -2-number).IntN(oneIn) == 0 {
		v.pair = a.include(d.blocks[block])
		v.inverseChance = float64(oneIn)
	}
	a.visits = append(a.visits, v)
}

// find returns the index of a set's pair, or −1.
func (p *problem) find(set shapley.Set) int {
	return slices.IndexFunc(p.pairs, func(q pair) bool { return q.set == set })
}

// include returns the index of a set's pair, which it adds if it is new.
func (p *problem) include(set shapley.Set) int {
	if i := p.find(set); i >= 0 {
		return i
	}
	p.pairs = append(p.pairs, pair{set: set})
	return len(p.pairs) - 1
}

// Round lists what is still to be evaluated before the next look, with each problem at most once.
// It can be empty before the end, when a round draws only sets that have been evaluated.
func (d *Design) Round() []Request {
	var requests []Request
	for _, a := range d.round {
		if a.finished {
			continue
		}
		sets := make([]shapley.Set, 0, 2*(len(a.pairs)-a.known))
		for _, p := range a.pairs[a.known:] {
			sets = append(sets, p.set, p.set.Xor(d.full))
		}
		requests = append(requests, Request{a.index, sets})
	}
	return requests
}

// Add takes the rewards of a request's sets, in their order.
func (d *Design) Add(problem int, rewards []float64) error {
	a := d.awaiting[problem]
	if a == nil {
		return fmt.Errorf("the round awaits no rewards of problem %d", problem)
	}
	pairs := a.pairs[a.known:]
	if len(rewards) != 2*len(pairs) {
		return fmt.Errorf("problem %s has %d rewards for %d sets", a.id, len(rewards), 2*len(pairs))
	}
	for _, reward := range rewards {
		if math.IsNaN(reward) || math.IsInf(reward, 0) {
			return fmt.Errorf("problem %s has the reward %g, which is not a finite number", a.id, reward)
		}
	}
	for i := range pairs {
		pairs[i].inside, pairs[i].outside = rewards[2*i], rewards[2*i+1]
	}
	a.finished = true
	delete(d.awaiting, problem)
	return nil
}

// Drop answers a request by leaving its problem out whole, with what earlier rounds evaluated of it.
func (d *Design) Drop(problem int) error {
	a := d.awaiting[problem]
	if a == nil {
		return fmt.Errorf("the round awaits no rewards of problem %d", problem)
	}
	a.pairs, a.visits = nil, nil
	a.dropped = true
	a.finished = true
	delete(d.awaiting, problem)
	return nil
}

// Visited lists the problems that count, by their indices, as of the last look.
func (d *Design) Visited() []int {
	return lists.Filter(lists.Indices(len(d.all)), func(k int) bool { return len(d.all[k].visits) > 0 })
}

// A Draw is an evaluated set of a problem. Draws of one Block, unless that is −1, had their sets drawn as one.
type Draw struct {
	Problem, Group, Block int
	Set                   shapley.Set
	Weight                float64
}

// Draws yields those of the problems that count. With their weights, those of one size are an unbiased sample
// of the problems and of the sets of that size.
func (d *Design) Draws(yield func(Draw)) {
	for k, p := range d.all {
		both := func(block int, set shapley.Set, weight float64) {
			yield(Draw{k, p.group, block, set, weight})
			yield(Draw{k, p.group, block, set.Xor(d.full), weight})
		}
		for _, q := range p.pairs {
			if d.enumerated() || q.set == "" {
				both(-1, q.set, 1)
			}
		}
		for _, v := range p.visits {
			if v.inverseChance > 0 {
				both(v.block, d.blocks[v.block], v.inverseChance)
			}
		}
	}
}

// closeRound keeps the round's longest finished start, since the first problems to finish are those with short
// replies. It reports whether that is the whole round.
func (d *Design) closeRound() (whole bool) {
	whole = len(d.awaiting) == 0
	for _, a := range d.round {
		if !a.finished {
			break
		}
		d.all[a.index] = a.problem
	}
	d.round = nil
	d.awaiting = nil
	return whole
}
