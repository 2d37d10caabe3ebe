package experiment

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestValuesOfFormat1AreFoundOnceAndRenamed(t *testing.T) {
	demo, _ := prompt.Parse("Q: How many?\nA: It is 3 + 4 = 7.", "")
	named, problems, dir := prompt.Named{Demo: demo, Name: "demo"}, runtest.Problems(1), t.TempDir()
	open := func(rewardName string) *Experiment {
		e := &Experiment{Dir: dir, Design: result.Design{Reward: rewardName}}
		m := runtest.NewModel(func(context.Context, model.Request) (model.Reply, error) { return runtest.Answer("7", 1), nil })
		if err := cmp.Or(e.Open(), e.ask(m)); err != nil {
			t.Fatal(err)
		}
		return e
	}
	e := open("confidence")
	rules, _ := e.rules(named, reward.Confidence)
	part := e.newPart(archive.Values, "data", "demo")
	part.Format, part.Reward, part.Values = 1, "confidence", []result.ProblemValues{{ID: "1", Values: []float64{0.25}}}
	old := filepath.Join(e.own.folder.Dir, "old-"+valuesKey(rules, problems, option.Auto)(framing1)+".json")
	data, _ := result.Marshal(part, "")
	os.WriteFile(old, data, 0o644)

	for _, c := range []struct {
		reward   string
		mean     float64
		requests int
		renamed  bool
	}{{"correct", 0, 2, false}, {"confidence", 0.25, 0, true}, {"confidence", 0.25, 0, true}} {
		e := open(c.reward)
		a, err := e.values(t.Context(), e.own, named, problems, "")
		if err != nil {
			t.Fatal(err)
		}
		if paid := e.model.Ledger.Spent().Requests; a.Expressions[0].Mean != c.mean || paid != c.requests || files.Exists(old) == c.renamed {
			t.Errorf("%s: a mean of %g for %d requests; the old file is there: %v", c.reward, a.Expressions[0].Mean, paid, files.Exists(old))
		}
	}
}
