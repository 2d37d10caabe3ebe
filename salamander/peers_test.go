//go:build peers

package salamander_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func TestPeerOllama(t *testing.T) {
	lab, _ := realLab(t, "ollama")
	demo, problems := must(lab.LoadDemo(t.Context(), "starter:demos:1", nil)), must(lab.LoadProblems(t.Context(), "starter:level1"))
	a := must(lab.Attribute(t.Context(), demo, problems, &options{Limit: 4}))
	if a.Endpoint.Server != "ollama" || !strings.HasPrefix(a.Endpoint.Identity, "ollama:") || a.Reward != "confidence" || a.Full == 0 {
		t.Errorf("got %+v", a)
	}
	if _, err := lab.Attribute(t.Context(), demo, problems, &options{Reward: "likelihood"}); err == nil || !strings.Contains(err.Error(), "llama-server") {
		t.Errorf("likelihood gives %v", err)
	}
	// Left alone, Ollama would drop the long shot without a word.
	long := must(salamander.ParseDemo(fmt.Sprintf("Q: %s?\nA: 1 + 1 = 2", strings.Repeat("1 ", 5000)), nil))
	lab.ShotsAs = "turns"
	if _, err := lab.Attribute(t.Context(), long, problems, nil); err == nil || !strings.Contains(err.Error(), "fewer shots") {
		t.Errorf("a prompt that is too long gives %v", err)
	}
}
