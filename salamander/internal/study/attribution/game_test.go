package attribution_test

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// plantedModel is surer of the answer after the demo's first sum, and less sure after its last.
func plantedModel(_ context.Context, r model.Request) (model.Reply, error) {
	confidence := 0.4 + 0.3*stats.OneIf(strings.Contains(r.Prompt, "2 + 3")) - 0.1*stats.OneIf(strings.Contains(r.Prompt, "10 - 1"))
	return runtest.Answer("7", confidence), nil
}

func exactStudy(t *testing.T, problems int) study.Study[attribution.Game] {
	demo, err := prompt.Parse("Q: How many figs?\nA: First 2 + 3 = 5, then 5 * 2 = 10, then 10 - 1 = 9.", "")
	if err != nil {
		t.Fatal(err)
	}
	exact, err := estimator.New(len(demo.Players), estimator.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rules := attribution.Rules{Demo: demo, Reward: reward.Confidence, Estimator: exact}
	return rules.Study("", runtest.Problems(problems).Problems)
}

func TestAStudyRunsOnAModelInMemory(t *testing.T) {
	session := runtest.NewSession(plantedModel)
	for range 2 { // the second run is free
		found, err := exactStudy(t, 20).Run(t.Context(), session)
		if err != nil {
			t.Fatal(err)
		}
		summary := attribution.Summarise(attribution.Rows(found.Conclusions), true)
		got := append(lists.Map(summary.Players, func(p attribution.Player) float64 { return p.Value }), summary.Empty, summary.Full)
		if want := []float64{0.3, 0, -0.1, 0.4, 0.6}; !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("the values, then the empty and full rewards, are %v, want %v", got, want)
		}
		if paid := session.Cache.Ledger.Spent().Requests; paid != 20*8 {
			t.Errorf("%d requests were paid for", paid)
		}
	}
}

func TestAPlanIsTheSameStudyOnARehearsal(t *testing.T) {
	session := runtest.NewSession(plantedModel)
	st := exactStudy(t, 20)
	start := st
	start.Problems = st.Problems[:5]
	if _, err := start.Run(t.Context(), session); err != nil {
		t.Fatal(err)
	}
	rehearsal := new(schedule.Rehearsal)
	session.Runner = rehearsal
	found, err := st.Run(t.Context(), session)
	var count replies.Count
	err = cmp.Or(err, rehearsal.Survey(t.Context(), session.Cache, 1, count.Add))
	if err != nil || found.Conclusions != nil || count.Cached != 5*8 || count.Missing != 15*8 {
		t.Errorf("%d conclusions, %+v, %v", len(found.Conclusions), count, err)
	}
	if paid := session.Cache.Ledger.Spent().Requests; paid != 5*8 {
		t.Errorf("%d requests were paid for", paid)
	}
}
