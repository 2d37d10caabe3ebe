package study_test

import (
	"context"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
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
		s := runtest.NewSession(func(_ context.Context, r model.Request) (model.Reply, error) {
			if strings.Contains(r.Prompt, c.silentAfter) {
				return model.Reply{Text: "It holds pears."}, nil
			}
			return runtest.Answer("7", 1), nil
		})
		s.Prompter.StandIn = c.standIn
		warned := false
		s.Warn = func(code, _ string, _ ...any) { warned = warned || code == "format-broken" }
		_, err := accuracy.Evaluate(t.Context(), s, demo, runtest.Problems(10).Problems)
		if s.WarnOfReplies(); err != nil || warned != c.warned {
			t.Errorf("%s: warned %v of %+v: %v", name, warned, s.Tally, err)
		}
	}
}
