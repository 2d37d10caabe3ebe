package refine

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Refinement is the study that looks for a more accurate or a shorter form of a prompt.
type Refinement struct {
	Settings
	// Earlier is the plain attribution of the prompt. It has the parts, and its stored replies are reused.
	Earlier *attribute.Study
	Goal    string
	MaxLoss float64
	Keep    []string
	Pool    sample.Pool

	space   space
	planned *course
}

// FindParts readies the study. The shots are the pool's that may take the place of the prompt's own.
func (r *Refinement) FindParts(shots []sample.Shot, system string, warn notice.Warn) error {
	own := r.Earlier.Demo
	isPlain, game := own.Kind == prompt.Expressions && !own.Chosen, r.Earlier.Outer
	if game == nil {
		game = new(*own)
	}
	if isPlain && r.Earlier.Outer == nil {
		game.Players = nil
	}
	s := &r.space
	*s = space{original: game, base: game, players: own.Kind, fewest: -len(own.Shots)}
	for _, text := range r.Keep {
		found := regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(text, ""))).FindAllStringIndex(own.Text, -1)
		if strings.TrimSpace(text) == "" || found == nil && !strings.Contains(system, text) {
			return option.Bad("--keep %q is not in the prompt; give some of a part's text, exactly as it is written", text)
		}
		for _, at := range found {
			s.keep = append(s.keep, prompt.Span{Start: at[0], End: at[1]})
		}
	}
	s.addPlayers(isPlain || shots != nil)
	s.addCorrections(warn)
	if isPlain {
		s.addCalculations(own)
	}
	for i := range s.parts {
		p := &s.parts[i]
		p.kept = p.kept || p.shot < 0 && s.isKept(spanOf(s.edit(i, nil)))
		p.guarded = p.shot < 0 && !p.kept && r.Goal != result.Shorter
		p.locked = p.guarded
	}
	mayEdit := func(i int) bool { return s.parts[i].locked || s.allows(set{i}) }
	switch {
	case len(s.parts) > sequential.MaxPlayers:
		return option.Bad("the prompt has %d parts, and the limit is %d; mark the ones to edit like [[this]]",
			len(s.parts), sequential.MaxPlayers)
	case !slices.ContainsFunc(lists.Indices(len(s.parts)), mayEdit):
		return option.Bad("the prompt has no shot or rule that refine may edit; " +
			"mark parts like [[this]], --keep fewer, or use choose to add shots")
	case shots == nil:
		return nil
	case len(own.Shots) == 0:
		return option.Bad("the prompt has no shots to swap, so leave out --pool, or use choose")
	}
	return s.addPool(shots)
}

// stored returns the verdicts of earlier attributions, at the usual margins, unless their prompts are not the search's.
func (r *Refinement) stored(ctx context.Context, m *run.Model) (all []map[shapley.Set]map[string]reward.Verdict) {
	earlier, game := *r.Earlier, r.space.original
	if kinds := game.PlayerKinds(); kinds == nil || slices.Contains(kinds, prompt.Noun(prompt.Expressions)) ||
		slices.Contains(kinds, prompt.Marked) { // an edit takes their whole sentence
		return nil
	}
	for _, earlier.Margin = range slices.Compact([]float64{cmp.Or(r.Design.Within, 0.1), 0.1, 0.05, 0.2}) {
		verdicts := earlier.Stored(ctx, m)
		if len(verdicts) == 0 {
			break
		}
		all = append(all, verdicts)
	}
	return all
}

// reuse enters stored verdicts on the working problems.
func (c *course) reuse(verdicts map[shapley.Set]map[string]reward.Verdict) {
	for _, absent := range slices.Sorted(maps.Keys(verdicts)) {
		for _, p := range c.problems {
			if v, known := verdicts[absent][p.ID]; known && !c.candidate(absent.AppendTo(nil)).sheet.Has(p) {
				c.bySet[absent].sheet.Verdicts[p.ID] = v
				c.reused++
			}
		}
	}
}

// Run implements [run.Study].
func (r *Refinement) Run(ctx context.Context, m *run.Model) (*result.Refinement, error) {
	stored := r.stored(ctx, m)
	var points []*candidate
	var pick *candidate
	c, err := drive(ctx, m, func() *course {
		c := newCourse(m, r.Settings, r.space)
		for _, verdicts := range stored {
			c.reuse(verdicts)
		}
		c.maxLoss = r.MaxLoss
		n := r.HeldOut.Used
		c.dearestCheck = 2*n + min(len(c.parts), 5+1)*min(n, mostForOthers)
		c.conclude = func() check {
			points, pick = r.pick(c.search)
			k := check{main: []*accuracy.Sheet{c.candidates[0].sheet, pick.sheet}, problems: r.toCheck(c.search, pick)}
			for _, p := range lists.Filter(points, func(p *candidate) bool { return p != pick }) {
				k.others = append(k.others, p.sheet)
			}
			return k
		}
		return c
	})
	if r.planned = c; m.Planning || c.check == nil {
		return nil, m.NothingYet(err)
	}
	checked, columns := c.answered(c.check.main...)
	if len(checked) == 0 {
		return nil, m.NothingYet(err)
	}
	found := &result.Refinement{
		Goal: r.Goal, MaxLoss: r.allowed(c.search, pick), Keep: r.Keep, Edits: c.evidence(pick), Search: c.record(),
		Candidates: c.tried(points, pick), Design: r.Design, Reward: reward.Correct.Name, Pool: r.Pool.Name,
		Original: r.Earlier.Given, Candidate: c.handOver(pick.edited, r.Earlier.Given.Name+" refined"),
		Problems: accuracy.Answers(checked, columns...),
	}
	found.Header, found.Run, found.HeldOut = m.RecordHeldOut("refine", r.Split, checked, err)
	found.HeldOut.Limit = c.checked
	r.addFrontier(found, c, points, pick)
	recommend(found, columns[0], columns[1])
	return found, err
}

// Outline implements [run.Study].
func (r *Refinement) Outline(p *result.Plan) {
	const discord = 0.25
	split, c := r.Split, r.planned
	split.HeldOut = split.HeldOut.First(max(2, (c.budget.total()-c.allowance())*r.HeldOut.Used/c.dearestCheck))
	p.Study, p.Data, p.Parts = "refine", r.Working.Record, []result.PlanPart{split.Part(1, 0)}
	p.DetectableGain = accuracy.Detectable(sample.Groups(split.HeldOut.Problems).Effective(), discord)
	if p.MaxLoss = r.MaxLoss; p.DetectableGain > r.MaxLoss && r.MaxLoss > 0 {
		p.ProblemsNeeded = r.needed(r.MaxLoss, discord)
	}
}
