package prompt

import (
	"go/ast"
	goparser "go/parser"
	gotoken "go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Sum is an expression that is plain arithmetic, with its stated result and its true one.
type Sum struct {
	Span
	Stated, True float64
	Right        bool // to the decimals that it states, and in its annotation too
}

// Sums checks a text's expressions. It also counts those that it cannot check, such as algebra.
func Sums(text string) (sums []Sum, unchecked int) {
	for _, s := range findExpressions(text) {
		expression := text[s.Start:s.End]
		sum, ok := check(annotations.ReplaceAllString(expression, ""))
		if m := annotations.FindString(expression); m != "" {
			// Prose may leave out a factor, such as a change of units, that the annotation has.
			if inner, known := check(strings.Trim(m, "<>")); known {
				if inner.Right = inner.Right && (!ok || sum.Right || sum.Stated == inner.Stated); ok {
					inner.Stated = sum.Stated
				}
				sum, ok = inner, true
			}
		}
		if sum.Span = s; ok {
			sums = append(sums, sum)
		} else {
			unchecked++
		}
	}
	return sums, unchecked
}

var (
	plainNumber = regexp.MustCompile(`^(?:(?i:rs) ?\.? ?|[^\d.]*)(\d[\d,]*(?:\.(\d+))?|\.(\d+))$`)
	operations  = map[string]string{"+": "+", "plus": "+", "-": "-", "−": "-", "–": "-", "minus": "-", "/": "/", "÷": "/", "divided by": "/", `\div`: "/",
		"*": "*", "x": "*", "×": "*", "·": "*", "⋅": "*", "times": "*", "multiplied by": "*", `\times`: "*", `\cdot`: "*", "(": "(", ")": ")"}
)

// check takes a calculation, one equals sign and a number. Words are taken to be units.
func check(expression string) (sum Sum, ok bool) {
	sides, decimals, tokens := []string{""}, 0, tokenize(expression)
	for i, t := range tokens {
		side := &sides[len(sides)-1]
		switch m := plainNumber.FindStringSubmatch(t.text); {
		case t.kind == equals:
			sides = append(sides, "")
		case t.kind == number && m != nil:
			*side, decimals = *side+" "+strings.ReplaceAll(m[1], ",", ""), len(m[2]+m[3])
		case t.text == "/" && i+1 < len(tokens) && tokens[i+1].kind == word: // "miles/hour"
		case t.kind == variable && !(parser{tokens}).isOperator(i): // "3x + 4"
			return sum, false
		case operations[strings.ToLower(t.text)] != "":
			*side += " " + operations[strings.ToLower(t.text)]
		case t.kind != word:
			return sum, false
		}
	}
	if len(sides) != 2 || !strings.ContainsAny(sides[0], "+-*/") {
		return sum, false
	}
	stated, err := strconv.ParseFloat(strings.ReplaceAll(sides[1], "- ", "-")[min(1, len(sides[1])):], 64)
	tree, unparsed := goparser.ParseExpr(sides[0])
	if err != nil || unparsed != nil {
		return sum, false
	}
	value := calculate(tree)
	sum = Sum{Stated: stated, True: value, Right: math.Abs(value-stated) < math.Pow10(-decimals)*0.999+1e-12*math.Abs(value)}
	// Words may hide a term, and a usual factor may be a change of units. Neither is called wrong.
	ratio := max(math.Abs(value/stated), math.Abs(stated/value))
	doubtful := slices.ContainsFunc(tokens, func(t token) bool { return t.kind == word }) ||
		slices.ContainsFunc([]float64{7, 12, 24, 60, 100, 1000, 3600, 1e6, 1e9}, func(factor float64) bool { return math.Abs(ratio/factor-1) < 1e-6 })
	return sum, !math.IsNaN(value) && !math.IsInf(value, 0) && (sum.Right || !doubtful)
}

// calculate gives NaN for what is not arithmetic.
func calculate(e ast.Expr) float64 {
	switch e := e.(type) {
	case *ast.BasicLit:
		if v, err := strconv.ParseFloat(e.Value, 64); err == nil {
			return v
		}
	case *ast.ParenExpr:
		return calculate(e.X)
	case *ast.UnaryExpr:
		return calculate(&ast.BinaryExpr{X: &ast.BasicLit{Value: "0"}, Op: e.Op, Y: e.X})
	case *ast.BinaryExpr:
		x, y := calculate(e.X), calculate(e.Y)
		if v, ok := map[gotoken.Token]float64{gotoken.ADD: x + y, gotoken.SUB: x - y, gotoken.MUL: x * y, gotoken.QUO: x / y}[e.Op]; ok {
			return v
		}
	}
	return math.NaN()
}

var results = regexp.MustCompile(`(= ?\D?|>> ?\D?)-?(?:\d[\d,]*(?:\.\d+)?|\.\d+)(>>|$)`)

// Meant is the result that a sum should have: the stated one if the rest of its answer builds on that, else the true one.
func (s Sum) Meant(rest string) float64 {
	if slices.ContainsFunc(Numbers(rest), func(n string) bool {
		value, _ := strconv.ParseFloat(n, 64) // it is a numeral
		return value == math.Abs(s.Stated)
	}) {
		return s.Stated
	}
	return s.True
}

// Corrected makes a wrong sum's text right, and keeps it in step with the rest of its answer. So it changes the result,
// or if that is meant, one operator. It fails if no operator will do.
func (s Sum) Corrected(expression, rest string) (string, bool) {
	if s.Meant(rest) == s.True {
		return s.withTrueResult(expression), true
	}
	for _, from := range "+-*/×÷" {
		for _, to := range "+-*/" {
			swapped := strings.ReplaceAll(expression, string(from), string(to))
			if sums, _ := Sums(swapped); len(sums) == 1 && sums[0].Right {
				return swapped, true
			}
		}
	}
	return "", false
}

func (s Sum) withTrueResult(expression string) string {
	result := strconv.FormatFloat(math.Round(s.True*1e4)/1e4, 'f', -1, 64)
	if i := strings.LastIndex(expression, ">>"); i >= 0 { // the two results share these marks
		return results.ReplaceAllString(expression[:i+2], "${1}"+result+"$2") + results.ReplaceAllString(expression[i:], "${1}"+result)[2:]
	}
	return results.ReplaceAllString(expression, "${1}"+result)
}

// Numbers lists a text's numerals, without commas.
func Numbers(text string) []string {
	numbers := numeral.FindAllString(text, -1)
	for i, n := range numbers {
		numbers[i] = strings.ReplaceAll(n, ",", "")
	}
	return numbers
}
