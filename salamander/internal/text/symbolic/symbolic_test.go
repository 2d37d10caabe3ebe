package symbolic

import (
	_ "embed"
	"fmt"
	"strings"
	"testing"
)

// Each line has a gold, replies that have its value, and replies that do not. The cases are model-written.
//
//go:embed testdata/cases.txt
var cases string

func TestValuesAreCompared(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		gold, replies, _ := strings.Cut(strings.TrimSpace(line), " == ")
		right, wrong, _ := strings.Cut(replies, " != ")
		for want, list := range map[bool]string{true: gold + " ¦ " + right, false: wrong} {
			for reply := range strings.SplitSeq(list, " ¦ ") {
				if Parse(gold).Accepts(reply, 0) != want {
					t.Errorf("gold %s, reply %s: want %v", gold, reply, want)
				}
			}
		}
	}
}

func TestToleranceIsAShareOfTheGold(t *testing.T) {
	for gold, reply := range map[string]string{`2\pi`: "6.25", `(\frac13, 9)`: "(0.335, 9)", `\sqrt2 x`: "1.42x"} {
		if v := Parse(gold); !v.Accepts(reply, 0.01) || v.Accepts(reply, 0.001) || v.Accepts(reply, 0) {
			t.Errorf("gold %s, reply %s", gold, reply)
		}
	}
}

// hostile returns texts that are deep, long or costly, at a size of n.
func hostile(n int) []string {
	nest := func(opening, closing string) string {
		return strings.Repeat(opening, n) + "2" + strings.Repeat(closing, n)
	}
	return []string{
		nest("{", "}"), nest("(", ")"), nest("{", ""), nest("", "}"), nest(`\frac{1}{`, "}"), nest(`\sqrt`, ""),
		nest("9^", ""), nest("-", ""), nest("|", "|"), nest(`\text{`, "}"), nest(`\{1\pm`, `\}`), nest(`\sin `, ""),
		nest("2999!+", ""), nest("x^{999}", ""), nest("x,", ""), nest(`\binom{3000}{1500}`, ""), nest("1e9999*", ""),
	}
}

func TestHostileTextsAreRefused(t *testing.T) {
	for _, n := range []int{60, 200, 900, 10000} {
		for _, text := range hostile(n) {
			if Parse("7").Accepts(text, 0) {
				t.Errorf("%.30q at %d is 7", text, n)
			}
		}
	}
	if !Parse("2").Accepts(hostile(20)[0], 0) {
		t.Error("twenty braces are refused")
	}
}

func FuzzParse(f *testing.F) {
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		gold, replies, _ := strings.Cut(line, " == ")
		reply, _, _ := strings.Cut(replies, " ¦ ")
		f.Add(gold, reply, int16(len(line)))
	}
	for _, text := range hostile(8) {
		f.Add(text, text, int16(-1))
	}
	f.Fuzz(func(t *testing.T, gold, reply string, n int16) {
		v := Parse(gold)
		v.Accepts(reply, 0)
		if v.spelling != "" && !(comparison{}).same(v, Parse(gold)) {
			t.Errorf("%q is not itself", gold)
		}
		// A whole number that is known exactly is not itself plus another.
		if x := v.Real(); v.IsRational() && v.unit == nil && x == float64(int32(x)) && v.at[0].exact.IsInt() {
			if sum := fmt.Sprintf("%d + %d", int32(x), n); v.relation == "" && v.Accepts(sum, 0) != (n == 0) {
				t.Errorf("%q against %s", gold, sum)
			}
		}
	})
}
