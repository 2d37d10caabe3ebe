package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Choice picks shots from a pool by CoSP, and checks that against picks by accuracy and by chance.
type Choice struct {
	Pool       sample.Pool
	Candidates []sample.Shot
	Shots      int // how many to pick
	Lambda     float64
	// ForChoosing is all the problems that are not held out. Working is its start, and gives each candidate's values.
	ForChoosing sample.Sample
	sample.Split

	// These are set by [Experiment.Choose].
	Ranked                     []Metrics // the candidates, by CoSP-λ and then by SSV
	ByCoSP, ByAccuracy, Random Pick
	Checked                    []sample.Problem // the held-out problems that were finished
}

// A Pick is one method's choice.
type Pick struct {
	Demo        prompt.Named // none for the random one, which draws anew for each problem
	Evaluations int          // spent on choosing
	HeldOut     accuracy.Column
}

// DrawCandidates takes up to n shots from the pool, and checks that they can be attributed.
func (m Method) DrawCandidates(c *Choice, n int) (err error) {
	c.Candidates, err = c.Pool.Draw(n, m.Seed)
	if err != nil {
		return err
	}
	if len(c.Candidates) <= c.Shots {
		return option.Bad("choosing %s needs more candidates than that, and there are %d; "+
			"raise --size, or use a larger --pool", words.Count(c.Shots, "shot"), len(c.Candidates))
	}
	for _, shot := range c.Candidates {
		if err := m.Check(shot.Named); err != nil {
			return fmt.Errorf("%s: %w", shot.Name, err)
		}
	}
	return nil
}

// Choose makes the picks and checks them. The problems that were finished come with any error.
func (e *Experiment) Choose(ctx context.Context, c *Choice) error {
	measured, err := e.measureShots(ctx, c)
	if err != nil || measured == nil {
		return cmp.Or(err, accuracy.ErrNoAnswers)
	}
	byCoSP := lists.Order(len(measured), func(i, j int) int {
		a, b := measured[i], measured[j]
		return cmp.Or(cmp.Compare(b.CoSP(c.Lambda).Value, a.CoSP(c.Lambda).Value), cmp.Compare(b.Sum.Value, a.Sum.Value))
	})
	byAccuracy := lists.Order(len(measured), func(i, j int) int {
		return cmp.Compare(measured[j].Accuracy.Value, measured[i].Accuracy.Value)
	})
	c.Ranked = lists.Map(byCoSP, func(i int) Metrics { return measured[i] })
	return e.checkPicks(ctx, c, byCoSP, byAccuracy)
}

// RehearseChoice goes through a choice for a plan. Any two different picks cost about the same.
func (e *Experiment) RehearseChoice(ctx context.Context, c *Choice) error {
	if _, err := e.measureShots(ctx, c); err != nil {
		return err
	}
	forwards := lists.Indices(len(c.Candidates))
	backwards := slices.Clone(forwards)
	slices.Reverse(backwards)
	return e.checkPicks(ctx, c, forwards, backwards)
}

// measureShots returns each candidate's values, and its accuracy on as many problems as the same evaluations buy,
// or on all that there are to choose on. It returns nil unless all are to be had.
func (e *Experiment) measureShots(ctx context.Context, c *Choice) ([]Metrics, error) {
	values, variants, err := e.valuesOfEach(ctx, sample.Demos(c.Candidates), c.Working, "Shot %d of %d")
	if err != nil {
		return nil, err
	}
	for _, shot := range c.Candidates {
		c.ByCoSP.Evaluations += e.valuesCost(shot.Demo, c.Working.Problems)
	}
	count := len(c.Candidates)
	fair := (c.ByCoSP.Evaluations + count/2) / count
	t, err := e.answers(ctx, e.Own, variants, c.ForChoosing.First(fair), "Each shot's accuracy")
	c.ByAccuracy.Evaluations = len(t.problems) * count
	if err != nil || len(t.problems) == 0 || slices.Contains(values, nil) {
		return nil, err
	}
	measured := make([]Metrics, count)
	for i, v := range values {
		measured[i] = Metrics{v, t.column(variants[i]).Accuracy()}
	}
	return measured, nil
}

// pick joins the first candidates of an order.
func (c *Choice) pick(order []int) prompt.Named {
	return c.Pool.Join(lists.Map(order[:c.Shots], func(i int) sample.Shot { return c.Candidates[i] })...)
}

func (e *Experiment) checkPicks(ctx context.Context, c *Choice, byCoSP, byAccuracy []int) error {
	c.ByCoSP.Demo = c.pick(byCoSP)
	c.ByAccuracy.Demo = c.pick(byAccuracy)
	drawn := map[string]*prompt.Demo{}
	for _, p := range c.HeldOut.Problems {
		drawn[p.ID] = c.pick(shapley.NewSeed(e.Seed, p.ID).Shuffle(len(c.Candidates))).Demo
	}
	ofCoSP := variantOf(c.ByCoSP.Demo)
	ofAccuracy := variantOf(c.ByAccuracy.Demo)
	ofChance := &variant{
		name:     "random shots",
		identity: []any{c.Shots, lists.Map(c.Candidates, func(s sample.Shot) string { return s.Text })},
		trial:    func(p *sample.Problem) game.Trial { return gradedTrial(drawn[p.ID], "") },
	}
	t, err := e.answers(ctx, e.Own, []*variant{ofCoSP, ofAccuracy, ofChance}, c.HeldOut, "Final check")
	c.Checked = t.problems
	if len(t.problems) > 0 {
		c.ByCoSP.HeldOut = t.column(ofCoSP)
		c.ByAccuracy.HeldOut = t.column(ofAccuracy)
		c.Random.HeldOut = t.column(ofChance)
	}
	return err
}
