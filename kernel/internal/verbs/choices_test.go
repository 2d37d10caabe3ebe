package verbs

import (
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

func TestHelpAndCompletionOfferTheLibrarysMethods(t *testing.T) {
	var help strings.Builder
	if code := Run(t.Context(), []string{"attribute", "--help-all"}, &help, &help); code != 0 {
		t.Fatalf("exit code %d: %s", code, &help)
	}
	for flag, names := range map[string][]string{
		"--reward":    salamander.RewardNames(),
		"--estimator": salamander.EstimatorNames(),
	} {
		want := append([]string{"auto"}, names...)
		if got := Complete([]string{"attribute", flag}, ""); !slices.Equal(got, want) {
			t.Errorf("%s completes to %v, want %v", flag, got, want)
		}
		_, text, _ := strings.Cut(help.String(), flag+"=")
		text, _, _ = strings.Cut(text, "--") // the next flag
		for _, name := range want {
			if !strings.Contains(text, name) {
				t.Errorf("the help of %s lacks %s: %s", flag, name, text)
			}
		}
	}
}
