package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func yesNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

func demoName(d *result.Demo) string { return cmp.Or(d.Name, "a prompt") }

// expressionLabel numbers expressions from 1, as people do.
func expressionLabel(i int, text string) string { return fmt.Sprintf("(%d) %s", i+1, text) }

func shotsLabel(shots int) string {
	if shots == 0 {
		return "mixed"
	}
	return fmt.Sprint(shots, "-shot")
}

func cospName(lambda float64) string { return fmt.Sprintf("CoSP-%g", lambda) }
