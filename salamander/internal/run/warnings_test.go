package run_test

import (
	"context"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestAFormatThatRemovalBreaksIsReported(t *testing.T) {
	demo, err := prompt.Parse("Q: How many?\nA: It holds 3 * 12 = 36 pears.", "")
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		standIn, silentAfter string
		warned               bool
	}{
		"the stump is copied":  {"", "holds pears", true},
		"a result mends it":    {prompt.Result, "holds pears", false},
		"it is always as mute": {"", "holds", false},
	} {
		s := runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
			if strings.Contains(r.Prompt, c.silentAfter) {
				return model.Reply{Text: "It holds pears."}, nil
			}
			return runtest.Answer("7", 1), nil
		})
		s.Prompter.StandIn = c.standIn
		study := accuracy.Evaluation{Demo: result.DemoOf(prompt.Named{Demo: demo}), Prompt: demo, Sample: runtest.Problems(10)}
		if e, err := study.Run(t.Context(), s); err != nil || e.Warns("format-broken") != c.warned {
			t.Errorf("%s: %v of %+v: %v", name, e.Warnings, s.Tally, err)
		}
	}
}

func TestAFewRepliesWithNoAnswerAreOrdinary(t *testing.T) {
	for unanswered, want := range map[int]bool{0: false, 9: false, 10: true} {
		warned := false
		tally := reward.Tally{Graded: 1000, Unanswered: unanswered}
		runtest.NewModel(nil).WarnOfReplies(tally, func(string, string, ...any) { warned = true })
		if warned != want {
			t.Errorf("%d of 1000 give a warning: %v", unanswered, warned)
		}
	}
}
