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
	for _, span := range findExpressions(text) {
		sum, ok := checkAnnotated(text[span.Start:span.End])
		if !ok {
			unchecked++
			continue
		}
		sum.Span = span
		sums = append(sums, sum)
	}
	return sums, unchecked
}

// checkAnnotated checks an expression's prose and its annotation, and trusts the annotation's calculation more.
func checkAnnotated(expression string) (Sum, bool) {
	prose, proseKnown := check(annotations.ReplaceAllString(expression, ""))
	annotated, annotationKnown := check(strings.Trim(annotations.FindString(expression), "<>"))
	if !annotationKnown {
		return prose, proseKnown
	}
	if proseKnown {
		// Prose may leave out a factor, such as a change of units, that the annotation has.
		agrees := prose.Right || prose.Stated == annotated.Stated
		annotated.Right = annotated.Right && agrees
		annotated.Stated = prose.Stated
	}
	return annotated, true
}

var (
	// The groups are the number, and its decimals with or without a whole part. A decimal comma is left unchecked.
	plainNumber = regexp.MustCompile(`^(?:(?i:rs) ?\.? ?|[^\d.]*)` + // a currency
		`(\d+(?:,\d{3})*(?:\.(\d+))?|\.(\d+))$`)

	// goSymbols spell a calculation's signs and words as Go does.
	goSymbols = map[string]string{
		"+": "+", "plus": "+",
		"-": "-", "−": "-", "–": "-", "minus": "-",
		"/": "/", "÷": "/", "divided by": "/", `\div`: "/",
		"*": "*", "x": "*", "×": "*", "·": "*", "⋅": "*",
		"times": "*", "multiplied by": "*", `\times`: "*", `\cdot`: "*",
		"(": "(", ")": ")",
	}
)

// check takes a calculation, one equals sign and a number. Words are taken to be units.
func check(expression string) (Sum, bool) {
	tokens := tokenize(expression)
	sides, decimals, ok := goSides(tokens)
	if !ok || len(sides) != 2 || !strings.ContainsAny(sides[0], "+-*/") {
		return Sum{}, false
	}
	calculation, err := goparser.ParseExpr(sides[0])
	if err != nil {
		return Sum{}, false
	}
	result := strings.ReplaceAll(strings.TrimPrefix(sides[1], " "), "- ", "-")
	stated, err := strconv.ParseFloat(result, 64)
	if err != nil {
		return Sum{}, false
	}
	value := calculate(calculation)
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Sum{}, false
	}

	// A result may be rounded either way, so it is right if it is off by less than one in its last place.
	// The second term allows for floating point.
	tolerance := math.Pow10(-decimals)*0.999 + 1e-12*math.Abs(value)
	sum := Sum{Stated: stated, True: value, Right: math.Abs(value-stated) < tolerance}

	// Words may hide a term, and a usual factor may be a change of units. Neither is called wrong.
	hasWords := slices.ContainsFunc(tokens, func(t token) bool { return t.kind == word })
	doubtful := hasWords || DifferByUnits(value, stated)
	return sum, sum.Right || !doubtful
}

// goSides writes each side of an equation as Go, without its units, and counts the decimals of the last number.
// It fails on what is not arithmetic.
func goSides(tokens []token) (sides []string, decimals int, ok bool) {
	p := parser{tokens}
	side := ""
	for i, t := range tokens {
		parts := plainNumber.FindStringSubmatch(t.text)
		symbol := goSymbols[strings.ToLower(t.text)]
		switch {
		case t.kind == equals:
			sides = append(sides, side)
			side = ""
		case t.kind == number && parts != nil:
			side += " " + strings.ReplaceAll(parts[1], ",", "")
			decimals = len(parts[2] + parts[3])
		case t.text == "/" && p.at(i+1).kind == word: // "miles/hour"
		case t.kind == variable && !p.isOperator(i): // "3x + 4"
			return nil, 0, false
		case symbol != "":
			side += " " + symbol
		case t.kind != word:
			return nil, 0, false
		}
	}
	return append(sides, side), decimals, true
}

// unitFactors are the usual ratios of two units: days in a week, inches in a foot, cents in a dollar and so on.
var unitFactors = []float64{7, 12, 24, 60, 100, 1000, 3600, 1e6, 1e9}

// DifferByUnits reports whether one value may be the other in another unit.
func DifferByUnits(a, b float64) bool {
	ratio := max(math.Abs(a/b), math.Abs(b/a))
	return slices.ContainsFunc(unitFactors, func(factor float64) bool { return math.Abs(ratio/factor-1) < 1e-6 })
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
		switch e.Op {
		case gotoken.ADD:
			return x + y
		case gotoken.SUB:
			return x - y
		case gotoken.MUL:
			return x * y
		case gotoken.QUO:
			return x / y
		}
	}
	return math.NaN()
}

// statedResult matches a result. The groups are what stands before it and after it.
var statedResult = regexp.MustCompile(`(= ?\D?|>> ?\D?)` + // with a currency sign, if any
	`-?(?:\d[\d,]*(?:\.\d+)?|\.\d+)` +
	`(>>|$)`)

// Meant is the result that a sum should have: the stated one if the rest of its answer builds on that,
// else the true one.
func (s Sum) Meant(rest string) float64 {
	for _, n := range Numbers(rest) {
		value, _ := strconv.ParseFloat(n, 64) // it is a numeral
		if value == math.Abs(s.Stated) {
			return s.Stated
		}
	}
	return s.True
}

// Corrected makes a wrong sum's text right, and keeps it in step with the rest of its answer.
// So it changes the result, or if that is meant, one operator. It fails if no operator will do.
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

// withTrueResult states the true result to four decimals, in the annotation too.
func (s Sum) withTrueResult(expression string) string {
	result := strconv.FormatFloat(math.Round(s.True*1e4)/1e4, 'f', -1, 64)
	closes := strings.LastIndex(expression, ">>")
	if closes < 0 {
		return statedResult.ReplaceAllString(expression, "${1}"+result)
	}
	// The >> ends one result and starts the other, so each half is matched with it.
	inside := statedResult.ReplaceAllString(expression[:closes+len(">>")], "${1}"+result+"$2")
	after := statedResult.ReplaceAllString(expression[closes:], "${1}"+result)
	return inside + strings.TrimPrefix(after, ">>")
}

// Numbers lists a text's numerals, without commas.
func Numbers(text string) []string {
	numbers := numeral.FindAllString(text, -1)
	for i, n := range numbers {
		numbers[i] = strings.ReplaceAll(n, ",", "")
	}
	return numbers
}
