package refine

import (
	"cmp"
	"context"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Settings are what both studies take.
type Settings struct {
	// Working is for the search. Nothing but the final check touches HeldOut, which is the most that it may take.
	sample.Split
	// Design has the HeldOut that were asked for, and Within.
	Design result.Design
	Budget int // evaluations for each working problem, or 0 for the usual number
	Seed   int64
}

// A check is what is put to the held-out problems: the main prompts to the first so many, and others to a few of those.
type check struct {
	main, others []*accuracy.Sheet
	problems     int
}

// mostForOthers is the number of held-out problems that a check's other prompts take.
const mostForOthers = 100

// A course is the [run.Search] of a search and then its check, within the caps.
type course struct {
	Settings
	*search
	budget *budget
	// dearestCheck is its number of evaluations, and conclude settles it once the search is over.
	dearestCheck int
	conclude     func() check

	check    *check
	asks     []ask // of the latest round
	searched int   // evaluations, without those that were reused
	checked  int   // held-out problems, with those that failed
	reused   int
	hopeless bool
	shrunk   bool // by the caps
}

func newCourse(m *run.Model, o Settings, parts space) *course {
	n, problems := len(parts.parts), o.Working.Problems
	parts.parts = slices.Clone(parts.parts)
	s := &search{
		space: parts, problems: problems, within: cmp.Or(o.Design.Within, 0.1), fit: newFit(parts.parts, o.Seed),
		usual: cmp.Or(o.Budget*len(problems), min(min(150, 3*len(problems))*(n+1), 1000+30*n)),
		bySet: map[shapley.Set]*candidate{}, failed: map[string]bool{},
	}
	s.candidate(nil).demo = parts.original
	c := &course{Settings: o, search: s}
	c.budget = newBudget(m, c.dearest(m))
	return c
}

// dearest is the request for the original with the longest shots that it may take.
func (c *course) dearest(m *run.Model) model.Request {
	longest := lists.Order(len(c.parts), func(i, j int) int { return len(c.parts[j].After) - len(c.parts[i].After) })
	added := lists.Filter(longest, func(i int) bool { return c.parts[i].Kind == addShot })
	d := c.demo(slices.Sorted(slices.Values(lists.First(added, c.most+len(c.original.Shots)))))
	return m.Prompter.LongestRequest(d, slices.Concat(c.Working.Problems, c.HeldOut.Problems))
}

// allowance is the search's number of evaluations. Caps set it, up to four times the usual.
func (c *course) allowance() int {
	if c.budget.caps == (replies.Spend{}) {
		return c.usual
	}
	total, most := c.budget.total(), 4*c.usual
	if c.Budget > 0 {
		most = c.usual
	}
	return min(most, max(total-c.dearestCheck, total*2/5, total*c.usual/(c.usual+c.dearestCheck)))
}

// drive runs the course that start returns. Caps that would shrink one that is all stored are ignored.
func drive(ctx context.Context, m *run.Model, start func() *course) (*course, error) {
	const leastEvaluations = 50
	c := start()
	if total := c.budget.total(); total < c.usual+c.dearestCheck {
		stored := start()
		stored.budget.caps = replies.Spend{}
		if run.Rounds(ctx, m.Replay(), stored) == nil {
			c.budget.caps = replies.Spend{}
		} else if total < leastEvaluations && !m.Planning {
			return c, replies.Capped("a search and its check need at least %d evaluations, and the caps leave %d",
				leastEvaluations, max(0, total))
		}
	}
	err := run.Rounds(ctx, m, c)
	if c.hopeless && !m.Planning {
		tried := c.candidates[slices.IndexFunc(c.candidates, func(c *candidate) bool { return len(c.sheet.Verdicts) > 0 })]
		p := &c.problems[slices.IndexFunc(c.problems, tried.sheet.Has)]
		return c, m.NothingRight(ctx, tried.sheet.Trial(p), p)
	}
	if c.shrunk {
		m.Warn("scaled-down", "To finish within the caps, this took %d evaluations to search and %d problems to check on. "+
			"A higher cap goes on from there.", c.searched, c.checked)
	}
	return c, err
}

type evaluation struct {
	ask
	trial   run.Trial
	outcome *reward.Outcome
	used    usage
}

// Next implements [run.Search].
func (c *course) Next(*run.Model) (round run.Round[[]evaluation], more bool) {
	round.Step, round.Continues, round.InBlocks = "Searching", c.budget.evaluations+c.reused > 0, true
	if c.check == nil {
		c.asks = c.nextSearch()
	}
	if c.check != nil {
		round.Step, c.asks = "Final check", c.nextCheck()
	}
	byProblem := map[string][]evaluation{}
	for _, a := range c.asks {
		if byProblem[a.problem.ID] == nil {
			round.Problems = append(round.Problems, *a.problem)
		}
		byProblem[a.problem.ID] = append(byProblem[a.problem.ID], evaluation{ask: a, trial: a.sheet.Trial(a.problem)})
	}
	round.Draw = func(k int, ask run.Ask) func() []evaluation {
		asked := slices.Clone(byProblem[round.Problems[k].ID])
		for i := range asked {
			e := &asked[i]
			e.trial.Via = e.used.meter
			e.outcome = ask(e.trial)
		}
		return func() []evaluation { return asked }
	}
	return round, len(c.asks) > 0
}

// nextSearch returns the search's next evaluations, or else ends it.
func (c *course) nextSearch() (asks []ask) {
	const enoughToGiveUp = 100
	if c.rounds == 0 {
		asks = c.next()
	}
	if asks == nil {
		evaluations, total := c.update()
		if c.hopeless = total == 0 && evaluations >= enoughToGiveUp; c.hopeless {
			return nil
		}
		asks = c.next()
	}
	left := max(0, c.allowance()-c.searched)
	if c.searched+c.reused == 0 {
		left = max(left, 2) // the original and one other
	} else if left < block {
		left = 0
	}
	if len(asks) > 0 && left > 0 {
		return lists.First(asks, left)
	}
	c.shrunk = len(asks) > 0 && c.allowance() < c.usual
	c.check = new(c.conclude())
	return nil
}

// nextCheck takes the next held-out problems. Under a cap on cost it takes half of what seems to be left at a time.
func (c *course) nextCheck() (asks []ask) {
	k := c.check
	wanted, left := k.problems-c.checked, c.budget.left()
	if c.budget.caps.Cost > 0 {
		left /= 2
	}
	sheets, n := k.main, min(wanted, left/len(k.main))
	if c.checked == 0 { // the others get at most a third of the problems
		sheets = slices.Concat(k.main, k.others)
		n = min(wanted, max(2, min(mostForOthers, left/(3*len(k.main)+len(k.others)))))
	}
	c.shrunk = c.shrunk || n == 0 && wanted > 0
	for i := range n {
		for _, sheet := range sheets {
			asks = append(asks, ask{sheet, &c.HeldOut.Problems[c.checked+i]})
		}
	}
	c.checked += n
	return asks
}

// Add implements [run.Search].
func (c *course) Add(_ *run.Model, found run.Conclusions[[]evaluation]) error {
	for _, e := range slices.Concat(found.Answered...) {
		e.sheet.Verdicts[e.problem.ID] = e.outcome.Verdict
		c.budget.used.add(e.used)
	}
	for _, id := range found.FailedIDs() {
		c.failed[id] = true
	}
	done := len(lists.Filter(c.asks, func(a ask) bool { return a.sheet.Has(*a.problem) || c.failed[a.problem.ID] }))
	if c.budget.evaluations += done; c.check == nil {
		c.searched += done
	}
	return nil
}

// rest is the most evaluations that the search and the check have left.
func (c *course) rest() (search, check int) {
	if k := c.check; k != nil {
		check = len(k.main)*k.problems + len(k.others)*min(mostForOthers, k.problems) - (c.budget.evaluations - c.searched)
	} else {
		search, check = max(0, c.allowance()-c.searched), c.dearestCheck
	}
	return search, max(0, min(check, c.budget.left()-search))
}

// Left implements [run.Search].
func (c *course) Left() notice.Progress {
	search, check := c.rest()
	if c.check == nil {
		return notice.Progress{Total: int64(search)}
	}
	return notice.Progress{Total: int64(check)}
}

// Outlook implements [run.Search]. A large effect ends the search early, and needs a small check.
func (c *course) Outlook(m *run.Model, missing int) run.Outlook {
	search, check := c.rest()
	all := search + check
	o := run.Outlook{Low: missing, Likely: all, High: all, Most: all, Dearest: c.dearest(m)}
	if c.check == nil {
		o.Low, o.Likely = missing+min(check/3, usualCheck), o.High*4/5
	}
	if c.budget.caps.Cost > 0 { // cheap replies allow more
		o.Most = 4*c.usual + c.dearestCheck
	}
	o.Shared = 1 - 1.0/block
	return o
}

// answered returns the held-out problems that some sheets all have, and their verdicts on those.
func (c *course) answered(sheets ...*accuracy.Sheet) ([]sample.Problem, []accuracy.Column) {
	problems := sample.InDataOrder(lists.Filter(c.HeldOut.Problems, func(p sample.Problem) bool {
		return !slices.ContainsFunc(sheets, func(s *accuracy.Sheet) bool { return !s.Has(p) })
	}))
	return problems, lists.Map(sheets, func(s *accuracy.Sheet) accuracy.Column { return s.On(problems) })
}

// record returns the account of the search.
func (c *course) record() result.Search {
	return result.Search{
		Evaluations: c.searched, Reused: c.reused, MaxRequests: c.budget.caps.Requests, MaxCost: c.budget.caps.Cost,
	}
}
