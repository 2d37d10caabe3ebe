package experiment

import (
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestValuesSavedUnderAutoServeOnlyTheirOwnReward(t *testing.T) {
	e := Experiment{Session: runtest.NewSession(nil)}
	if err := e.Ask(t.TempDir(), result.Endpoint{}, model.Decoding{}); err != nil {
		t.Fatal(err)
	}
	rules := &attribution.Rules{Demo: new(prompt.Demo)}
	problems := runtest.Problems(1)
	part := e.newPart(archive.Values, "data", "demo")
	part.Reward = reward.Confidence.Name
	part.Values = []attribution.Row{{ID: "1"}}
	if err := e.Own.folder.Write(valuesKey(rules, problems, option.Auto), part); err != nil {
		t.Fatal(err)
	}
	for r, want := range map[*reward.Reward]bool{reward.Confidence: true, reward.Correct: false} {
		rules.Reward = r
		if found, err := e.Own.savedValues(rules, problems); err != nil || (found != nil) != want {
			t.Errorf("%s finds %v, %v", r.Name, found, err)
		}
	}
}
