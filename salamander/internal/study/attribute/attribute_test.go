package attribute

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// planted is surer of the answer after the demo's first sum, and less sure after its second.
func planted(_ context.Context, r model.Request) (model.Reply, error) {
	confidence := 0.4 + 0.3*stats.OneIf(strings.Contains(r.Prompt, "1 + 1")) - 0.2*stats.OneIf(strings.Contains(r.Prompt, "2 + 2"))
	return runtest.Answer("7", confidence), nil
}

func newStudy(t *testing.T, players, problems int, margin float64) *Study {
	t.Helper()
	text := "Q: How many figs?\nA:"
	for i := 1; i <= players; i++ {
		text += fmt.Sprintf(" Then %d + %d = %d.", i, i, 2*i)
	}
	demo, err := prompt.Parse(text, "")
	s := &Study{
		Rules:  Rules{Demo: demo, Reward: reward.Confidence, Margin: margin},
		Given:  result.DemoOf(prompt.Named{Demo: demo}),
		Sample: runtest.Problems(problems),
	}
	if err := cmp.Or(err, s.Size(estimator.Options{})); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEveryMethodGivesOneKindOfResult(t *testing.T) {
	for _, c := range []struct {
		players   int
		margin    float64
		idle      string
		hasValues bool
	}{{3, 0, result.Open, true}, {3, 0.1, result.Negligible, true}, {6, 0.1, result.Negligible, false}} {
		a, err := newStudy(t, c.players, 200, c.margin).Run(t.Context(), runtest.NewModel(planted))
		if err := cmp.Or(err, result.Check(a)); err != nil {
			t.Fatal(err)
		}
		got := []float64{a.Expressions[0].Mean, a.Expressions[1].Mean, a.Expressions[2].Mean, a.Empty, a.Full, a.SSV, float64(a.Accuracy), a.CoSP0}
		if want := []float64{0.3, -0.2, 0, 0.4, 0.5, 0.1, 1, 1}; !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%+v: got %v, want %v", c, got, want)
		}
		if a.Expressions[0].Decision != result.Helps || a.Expressions[1].Decision != result.Hurts || len(a.With(c.idle)) != c.players-2 {
			t.Errorf("%+v: %s", c, a.Finding())
		}
		// The players without a sign may each have either.
		if want := (result.Interval{Low: 1, High: result.Float(c.players - 1)}); a.CoSP0Range != want {
			t.Errorf("%+v: CoSP-0 may be %v", c, a.CoSP0Range)
		}
		if a.Kind != "attribute" || a.HasValues() != c.hasValues || a.PooledCoSP0.IsNaN() == c.hasValues || (a.Interactions != nil) != c.hasValues {
			t.Errorf("%+v: %s, with a pooled CoSP of %v and %d interactions", c, a.Kind, a.PooledCoSP0, len(a.Interactions))
		}
	}
}

func TestAProblemThatIsDroppedLaterLeavesTheAccuracy(t *testing.T) {
	s := newStudy(t, 6, 40, 0.02)
	bad := s.Sample.Problems[0]
	var asked atomic.Int64
	m := runtest.NewModel(func(ctx context.Context, r model.Request) (model.Reply, error) {
		switch {
		case !strings.Contains(r.Prompt, bad.Question):
			return planted(ctx, r)
		case asked.Add(1) > 4: // its first round, with the whole prompt, is answered
			return model.Reply{}, model.ErrUnanswerable
		}
		return runtest.Answer("8", 1), nil
	})
	a, err := s.Run(t.Context(), m)
	if err != nil || !slices.Equal(a.LeftOut.Problems, []string{bad.ID}) || a.Data.Used != 39 {
		t.Fatalf("%+v: %v", a, err)
	}
	if a.Accuracy != 1 || slices.ContainsFunc(a.Problems, func(p result.ProblemValues) bool { return p.ID == bad.ID }) {
		t.Errorf("the accuracy is %v on %d problems", a.Accuracy, len(a.Problems))
	}
}

func TestManyProblemsLeftOutWithdrawADecisionAndWidenCoSP(t *testing.T) {
	s, m := newStudy(t, 3, 60, 0), runtest.NewModel(planted)
	for i := range 15 { // a fifth, which could outweigh −0.2 but not +0.3
		m.LeaveOut(fmt.Sprint("other ", i), model.ErrUnanswerable)
	}
	a, err := s.Run(t.Context(), m)
	if err != nil || len(a.With(result.Hurts)) != 0 || a.CoSP0Range.High != 3 || result.FindingOf(a).Caveat == "" {
		t.Errorf("%+v, with a range of %v: %v", a.Expressions, a.CoSP0Range, err)
	}
}

func TestInteractionsAllowForTheirNumber(t *testing.T) {
	found := 0
	for seed := range uint32(10) {
		noise := func(_ context.Context, r model.Request) (model.Reply, error) {
			sum := sha256.Sum256(fmt.Append(nil, seed, r.Prompt))
			return runtest.Answer("7", (1+float64(sum[0]))/256), nil
		}
		a, err := newStudy(t, 6, 12, 0).Run(t.Context(), runtest.NewModel(noise))
		if err != nil || len(a.Interactions) != 15 {
			t.Fatal(a, err)
		}
		found += len(lists.Filter(a.Interactions, result.Interaction.HasSign))
	}
	if found > 1 { // plain intervals would find about seven
		t.Errorf("noise gave %d interactions", found)
	}
}

func TestAShardAsksOnlyForWhatTheWholeRunDoes(t *testing.T) {
	var data sample.Data
	for _, p := range sample.InDataOrder(runtest.Problems(120).Problems) {
		data.Rows = append(data.Rows, p.Problem)
	}
	asked := func(shard string) map[string]bool {
		s, prompts := newStudy(t, 6, 1, 0.1), map[string]bool{}
		var mu sync.Mutex
		m := runtest.NewModel(func(ctx context.Context, r model.Request) (model.Reply, error) {
			mu.Lock()
			defer mu.Unlock()
			prompts[r.Prompt] = true
			return planted(ctx, r)
		})
		s.Take(data, sample.Window{Shard: shard}, m.Warn)
		m.Ledger.Caps.Requests = 60 + 200*int(stats.OneIf(shard == ""))
		s.Run(t.Context(), m)
		return prompts
	}
	whole, part := asked(""), asked("2/3")
	for prompt := range part {
		if !whole[prompt] {
			t.Errorf("only the shard asks %q", prompt)
		}
	}
	if len(part) < 40 {
		t.Errorf("the shard asks for %d", len(part))
	}
}

func TestRepliesThatAreCutOffDecideNothing(t *testing.T) {
	s := newStudy(t, 6, 200, 0.1)
	s.Reward = reward.Correct
	a, err := s.Run(t.Context(), runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
		if strings.Contains(r.Prompt, "1 + 1") { // it may have been about to be right
			return model.Reply{Text: "First, let us", Finish: model.TooLong}, nil
		}
		return runtest.Answer("7", 1), nil
	}))
	if err != nil || a.Expressions[0].Decision != result.Open {
		t.Errorf("%+v: %v", a.Expressions[0].Effect, err)
	}
}
