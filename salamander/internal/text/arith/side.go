package arith

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

// A side is what stands on one side of an equals sign.
type side struct {
	text     string  // without words or decoration
	value    float64 // NaN unless it is a constant
	hasWords bool    // they were taken for units
}

var (
	// signs spells operators and equals signs in one way. "About" leaves the side after it in doubt, as any word does.
	signs = strings.NewReplacer("＝", "=", "－", "-", "＋", "+", "＊", "*", "／", "/", "–", "-", "==", "=",
		" plus ", " + ", " minus ", " - ", " times ", " * ", " multiplied by ", " * ", " divided by ", " / ",
		" equals ", " = ", " is equal to ", " = ", "≈", "= about ", `\approx`, "= about ")
	timesSign  = regexp.MustCompile(`([\d)] *|\pL\pL +)[xX]( *(?:\(|\.?\d))`)
	decoration = regexp.MustCompile(`\\?\p{Sc}|\b(?i:rs)\b ?\.?|\\[][()]|\*\*|&|` +
		`\\(?:begin|end)\{(?:align|equation|gather)\w*\*?\}|[.,;]\s*$`)
	box = regexp.MustCompile(`\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}`)
	// commandOrWord matches a word such as "pens" or "/hour". Its group is a LaTeX command, which is none.
	commandOrWord = regexp.MustCompile(`\\text\{[^{}]*\}|(\\[A-Za-z]+)|(?:/ *)?(?:\pL{2,}|\p{Lo})(?:['’-]\pL+)*`)
)

// sidesOf cuts a calculation at its equals signs.
func sidesOf(calculation string) (sides []side) {
	bare := box.ReplaceAllString(decoration.ReplaceAllString(signs.Replace(calculation), " "), "$1")
	bare = decoration.ReplaceAllString(bare, "") // a full stop that stood inside the delimiters
	// Matches do not overlap, so "2 x 3 x 4" takes two passes.
	bare = timesSign.ReplaceAllString(timesSign.ReplaceAllString(bare, "$1*$2"), "$1*$2")
	for written := range strings.SplitSeq(withoutSharedUnit(bare), "=") {
		wordless := commandOrWord.ReplaceAllString(written, "$1")
		text := strings.Join(strings.Fields(wordless), " ")
		sides = append(sides, side{text: text, value: constant(text), hasWords: wordless != written})
	}
	return sides
}

var (
	counted = regexp.MustCompile(`(\d[\d,.]*)(?: *\\text\{ *(\pL+) *\}| +(\pL{3,}))?`)
	scales  = regexp.MustCompile(`(?i)^(?:dozen|hundred|thousand|\w+illion|percent|half|halve|third|quarter|\w+th)$`)
)

// withoutSharedUnit drops a word that follows every number, as in "16 eggs - 7 eggs = 9 eggs".
func withoutSharedUnit(text string) string {
	var units []string
	for _, m := range counted.FindAllStringSubmatch(text, -1) {
		units = append(units, strings.TrimSuffix(m[2]+m[3], "s"))
	}
	if last := len(units) - 1; last > 0 && units[last] == "" { // a calculation ends with its result's number
		units = units[:last]
	}
	if len(slices.Compact(units)) != 1 || scales.MatchString(units[0]) {
		return text
	}
	return counted.ReplaceAllString(text, "$1")
}

var (
	commands = regexp.MustCompile(`\\(?:[dt]?frac|times|cdot|div|sqrt|left|right|binom)`)
	notPlain = regexp.MustCompile(`[\pL%°<>:_]`)
)

// constant is NaN for anything with a unit, a variable or a function whose convention may differ.
func constant(text string) float64 {
	if notPlain.MatchString(commands.ReplaceAllString(text, "")) || !strings.ContainsAny(text, "0123456789") {
		return math.NaN()
	}
	return symbolic.Parse(text).Real()
}

var (
	onlyNumeral  = regexp.MustCompile(`^[-(\[ ]*[\d,. ]+[)\] ]*$`)
	onlyFraction = regexp.MustCompile(`^-?\d+/\d+$`)
	// leadingNumeral matches the numeral that starts a side. Its group is the decimals.
	leadingNumeral = regexp.MustCompile(`^-? ?(?:\d[\d,]*(?: \d{3})*)?(?:\.(\d+))?`)
)

// states reports whether a side gives a value: exactly, or in its first numeral, which may be rounded either way.
// People write "3 + 4 = 7 * 2 = 14" as they go along. A fraction that ends a chain is one number, though.
func (s side) states(value float64, goesOn bool) bool {
	if math.Abs(value-s.value) <= 1e-9*math.Abs(value) {
		return true
	}
	if !goesOn && onlyFraction.MatchString(s.text) {
		return false
	}
	m := leadingNumeral.FindStringSubmatch(s.text)
	return math.Abs(value-constant(m[0])) < 0.999*math.Pow10(-len(m[1]))
}
