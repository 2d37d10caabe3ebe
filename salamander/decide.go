package salamander

import (
	"cmp"
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/pooled"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// DecideOptions set the goal of [Lab.Decide].
type DecideOptions struct {
	// Within is the size below which a player's mean value does not matter to you, such as 0.05 for five points.
	// Halving it takes about four times the evaluations.
	Within float64
	// The rest is as in [AttributeOptions], but the default Limit is all the problems.
	Limit, Skip int
	Seed        int64
	Shard       string
	Reward      string
	Custom      *CustomReward
}

// Decide runs until each player helps, hurts, or is shown to lie within ±Within. The chance that any of its decisions
// is false is at most 5%. It spreads its evaluations over many problems, and takes up to 512 players.
//
// If the problems run out, players stay [Open], and the result says what would settle them.
// If the run stops early, the error comes with a result for what was finished, unless that is nothing.
func (l Lab) Decide(ctx context.Context, demo *Demo, problems Problems, options *DecideOptions) (*Decisions, error) {
	ctx, s := l.startRun(ctx, "decide")
	defer s.close()
	o := orDefault(options)
	rules, data, err := s.prepareDecisions(ctx, demo, problems, o)
	if err != nil {
		return nil, err
	}
	if s.studies.Cache.Ledger.Overrun(rules.MayNeed()) != "" {
		s.foresee(func(l Lab) (*Plan, error) { return l.PlanDecide(ctx, demo, problems, options) })
	}
	found, err := rules.Run(ctx, s.studies)
	if found == nil || found.Problems == 0 {
		return nil, err
	}
	found.WarnOfSignal(s.warn)
	d := decisionsOf(demo, found)
	d.addExamples(found.Contrasts(ctx, s.studies))
	d.CustomReward = o.Custom != nil
	data.Used = found.Problems
	d.Header, d.Run = s.record(data, words.Count(found.Evaluations, "evaluation"), err)
	d.Decoding.spellOutAbsent()
	d.allowForLeftOut()
	if found.IsEnumerated() && !rules.Reward.ScoresText { // an attribution also needs the whole demo's answers
		err = cmp.Or(err, s.addAttribution(context.WithoutCancel(ctx), d, found))
	}
	return confirmed(ctx, s, d, err)
}

// addAttribution gives each problem its own values, from the replies that are stored.
func (s *session) addAttribution(ctx context.Context, d *Decisions, found *pooled.Found) error {
	played := found.Rules
	rules := &attribution.Rules{Demo: played.Demo, Reward: played.Reward, Seed: played.Seed}
	rules.Estimator, _ = estimator.New(len(d.Expressions), estimator.Options{}) // so few are exact
	again, err := rules.Study("", found.Visited).Run(ctx, s.studies.Replay())
	if err != nil {
		return err
	}
	a, _ := s.attributionWithText(ctx, d.Demo, rules, again.Conclusions, 0)
	a.Header = Header{Format, "attribute", d.Warnings}
	a.Run = d.Run
	a.CustomReward = d.CustomReward
	a.Within = d.Within
	a.allowForLeftOut()
	a.Next = d.Next
	for i, e := range d.Expressions { // where the run stopped depended on them, which only these allow for
		a.Expressions[i].Decision = e.Decision
		a.Expressions[i].DecisionInterval = e.DecisionInterval
	}
	d.Attribution = a
	return nil
}

// PlanDecide forecasts what [Lab.Decide] would cost, without generating anything. It goes on from the stored replies.
func (l Lab) PlanDecide(ctx context.Context, demo *Demo, problems Problems, options *DecideOptions) (*Plan, error) {
	s := l.startPlan()
	defer s.close()
	rules, data, err := s.prepareDecisions(ctx, demo, problems, orDefault(options))
	if err != nil {
		return nil, err
	}
	outlook, err := rules.Plan(ctx, s.studies)
	if err != nil {
		return nil, err
	}
	plan := Plan{Study: "attribute", Data: Sample(data), Reward: rules.Reward.Name, Within: rules.Margin}
	if rules.Reward.Bounded {
		players, problems := len(rules.Demo.Players), len(rules.Problems)
		plan.addForecasts(players, problems, max(rules.Margin, sequential.SmallestPooled(players, problems)))
	}
	s.forecast = outlook.Count
	priced, err := s.price(ctx, plan, 1)
	if err == nil {
		priced.rehearsed = nil // later rounds depend on this one's replies
	}
	return priced, err
}

// prepareDecisions checks everything and connects.
func (s *session) prepareDecisions(
	ctx context.Context, demo *Demo, problems Problems, o DecideOptions,
) (*pooled.Rules, sample.Record, error) {
	var none sample.Record
	parsed, err := s.parse(demo)
	if err != nil {
		return nil, none, err
	}
	if err := cmp.Or(o.check(), pooled.CheckPlayers(parsed)); err != nil {
		return nil, none, err
	}
	s.preferStandIn(parsed)
	rules := &pooled.Rules{Demo: parsed, Margin: o.Within, Seed: o.Seed}
	window := sample.Window{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Shard: o.Shard, AnyAnswer: o.Custom != nil}
	data, err := rules.Take(s.data(problems, demo), window, s.warn)
	if err != nil {
		return nil, none, err
	}
	s.ungraded = o.Custom != nil || reward.Named(o.Reward).ScoresText
	if err := s.connect(ctx, o.Seed, o.Reward); err != nil {
		return nil, none, err
	}
	rules.Reward, err = s.chooseReward(o.Reward, o.Custom, rules.Problems)
	if err != nil {
		return nil, none, err
	}
	return rules, data, checkMargin("--within", o.Within, rules.Reward)
}

// preferStandIn gives a run that makes decisions its default for absent expressions.
func (s *session) preferStandIn(d *prompt.Demo) {
	if s.lab.Absent == "" && d.PlaysExpressions() {
		s.lab.Absent = pooled.StandIn
	}
}

func (o DecideOptions) check() error {
	if o.Within <= 0 {
		return option.Bad("--within must be above 0; write 0.05 to settle effects of five points")
	}
	return cmp.Or(
		option.NotNegative("--within", o.Within),
		reward.Check(o.Reward),
		reward.CheckSign(o.Reward),
		o.Custom.check(o.Reward),
	)
}
