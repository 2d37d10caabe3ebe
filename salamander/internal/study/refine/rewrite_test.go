package refine

import (
	"strings"
	"testing"
)

func TestOnlySoundRewritesPass(t *testing.T) {
	for text, sound := range map[string]bool{"So 30 / 5 = 6 teams.": true, "So 30 + 5 = 35 teams.": false} {
		if err := checkRewrite(text, "They form 30 + 5 = 6 teams.", "", "The answer is 6."); (err == nil) != sound {
			t.Errorf("%s gives %v", text, err)
		}
	}
	for text, want := range map[string]string{
		"Twice 5 is 2 * 5 = 10.": "", "So 5 * 2 = 11.": "wrong", "So 5 + 2 = 7.": "another result",
		"So 7 + 3 = 10.": "makes up", "So 2 * x = 10.": "checked", "She has ten.": "checked", "It is 5 * 2 = 10.": "unchanged",
	} {
		err := checkRewrite(text, "It is 5 * 2 = 10.", "She has 5.", "")
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
