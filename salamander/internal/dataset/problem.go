// Package dataset reads problems and shots from every file format.
package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
)

// A Problem is a question with its right answer.
type Problem struct {
	ID       string
	Question string
	Choices  []string // without their letters
	Answer   string   // a number in plain digits, or an option's letter
	Solution string   // written working, if there is any
}

// Field names, folded, in order of preference.
var (
	questionNames = []string{"question", "problem", "squestion", "questiontext", "input", "prompt", "query", "q"}
	answerNames   = []string{"finalanswer", "correct", "correctanswer", "answer", "gold", "groundtruth", "target", "lsolutions", "expected", "label", "output", "result", "a"}
	solutionNames = []string{"solution", "rationale", "reasoning", "explanation", "cot"}
	choiceNames   = []string{"options", "choices", "answerchoices"}
)

var summaryNames = []string{"total", "totals", "grandtotal", "sum", "average", "mean", "count"}

// Problems reads every record as a problem, or names the first that is none.
func Problems(records []Record) ([]Problem, error) {
	problems := make([]Problem, len(records))
	lines := map[string]int{}
	comma := slices.IndexFunc(records, func(r Record) bool {
		written := r.Text(answerNames...)
		return strings.Contains(written, ",") && commaDecimal.MatchString(written)
	})
	for i, r := range records {
		p, err := r.problem()
		if written := r.Text(answerNames...); comma >= 0 && strings.Contains(written, ".") && eitherWay.MatchString(written) {
			err = ambiguous(written, fmt.Sprint("with a decimal comma on line ", records[comma].Line))
		} else if slices.Contains(summaryNames, fold(p.Question)) {
			err = fmt.Errorf("%q looks like a summary of the rows, not a question; delete it", p.Question)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.Line, err)
		}
		p.ID = cmp.Or(r.Text("id"), strconv.Itoa(i+1))
		if line, ok := lines[p.ID]; ok {
			return nil, fmt.Errorf("line %d: the id %q is also that of line %d", r.Line, p.ID, line)
		}
		problems[i], lines[p.ID] = p, r.Line
	}
	return problems, nil
}

func (r Record) problem() (Problem, error) {
	p, written, err := r.parts()
	if err != nil {
		return p, err
	}
	if len(p.Choices) == 0 && p.Solution != written {
		if written, err = plainNumber(written, r.decimalComma); err != nil {
			return p, err
		}
	}
	gold, err := answer.ParseGold(written, "", p.Choices)
	p.Answer = gold.Text
	if equation := r.Text("equation", "lequations"); p.Solution == "" && equation != "" {
		p.Solution = tidyEquation(equation) + " = " + p.Answer
	}
	return p, err
}

// parts reads a record without judging its answer, which it returns as written.
func (r Record) parts() (p Problem, written string, err error) {
	if p.Question = r.Text(questionNames...); p.Question == "" {
		return p, "", fmt.Errorf(`no question: want a "question" field with text, among %s`, r.names())
	}
	if body := r.Text("body"); body != "" { // SVAMP
		if !strings.ContainsAny(body[len(body)-1:], ".?!,") {
			body += "."
		}
		p.Question = body + " " + p.Question
	}
	p.Solution = r.Text(solutionNames...)
	if r.Fields["annotatedformula"] != nil { // MathQA wraps its rationales in quotes
		p.Solution = strings.Trim(p.Solution, `" `)
	}
	if written = cmp.Or(r.Text(answerNames...), p.Solution); written == "" {
		return p, "", fmt.Errorf(`no answer: want an "answer" field with text or a number, among %s`, r.names())
	}
	if p.Solution == "" && isWorking(written) {
		p.Solution = written
	}
	p.Choices, err = r.choices()
	return p, written, err
}

var threeWords = regexp.MustCompile(`(?s)(?:\pL{2,}.*?\s.*?){2}\S`)

func isWorking(s string) bool { return strings.ContainsAny(s, "=\n") || threeWords.MatchString(s) }

var (
	numerals       = regexp.MustCompile(`\d+(?:[.,'’ \x{a0}\x{202f}]\d+)*`)
	groupedBySpace = regexp.MustCompile(`^\d{1,3}(?:['’ \x{a0}\x{202f}]\d{3})+(?:[.,]\d+)?$`)
	commaDecimal   = regexp.MustCompile(`^(?:\d+,(?:\d{1,2}|\d{4,})|(?:0|\d{4,}),\d+|\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,})$`)
	commaGrouped   = regexp.MustCompile(`^\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?$`)
	eitherWay      = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	oneValue       = regexp.MustCompile(`^\D*(?:(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|(?:\d+ )?\d+/\d+|\d*\\[dt]?frac\{-?\d+\}\{\d+\})(?:\D*|\D*\pL\^?[23]))?$`)
	// Accountants' negatives, spreadsheets' errors, "5k" and symbols: each holds a number that is not its value.
	misleading = regexp.MustCompile(`^\(\D?[\d.]+\)$|-$|^#|^Err:|\d[kKMB]$|[√π¼-¾⅐-⅞<>≤≥±]|\\(?:sqrt|pi)`)
)

func ambiguous(written, file string) error {
	return fmt.Errorf("the answer %q may be a decimal or a thousand in a file %s; write it without a separator, or with a fourth decimal", written, file)
}

// plainNumber rewrites a bare answer such as "1 250,5" with a decimal point and no grouping.
func plainNumber(written string, decimalComma bool) (plain string, err error) {
	if strings.Contains(written, "####") || isWorking(written) {
		return written, nil
	}
	plain = numerals.ReplaceAllStringFunc(written, func(n string) string {
		if groupedBySpace.MatchString(n) {
			return strings.NewReplacer(",", ".", "'", "", "’", "", " ", "", "\u00a0", "", "\u202f", "").Replace(n)
		}
		switch {
		case decimalComma && eitherWay.MatchString(n):
			err = ambiguous(written, "with semicolons")
		case commaDecimal.MatchString(n):
			return strings.NewReplacer(".", "", ",", ".").Replace(n)
		case commaGrouped.MatchString(n):
			return strings.ReplaceAll(n, ",", "")
		}
		return n
	})
	if err == nil && (!oneValue.MatchString(plain) || misleading.MatchString(plain)) {
		err = fmt.Errorf("the answer %q is not one plain number; write it like 1250, -3.5 or 3/4", written)
	}
	return plain, err
}

var (
	pointZero = regexp.MustCompile(`\.0\b`)
	operators = regexp.MustCompile(`([\d)])([-+*/])`)
)

// tidyEquation turns "X=((32.0+42.0)-35.0)" into "(32 + 42) - 35".
func tidyEquation(s string) string {
	s = strings.TrimPrefix(strings.ReplaceAll(pointZero.ReplaceAllString(s, ""), " ", ""), "X=")
	depth := 0
	for i, c := range s {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			if i > 0 && i == len(s)-1 {
				s = s[1:i]
			}
			break
		}
	}
	return operators.ReplaceAllString(s, "$1 $2 ")
}

// Worked returns the solution, ending in a statement of the answer.
func (p Problem) Worked() string {
	gold, err := answer.ParseGold(p.Answer, "", p.Choices)
	if err != nil || gold.States(p.Solution) {
		return p.Solution
	}
	if gold.Kind == answer.Choice {
		gold.Text = "(" + gold.Text + ")"
	}
	return strings.TrimSpace(p.Solution + "\nThe answer is " + gold.Text + ".")
}

// Gold reads the right answer and the options of a record that holds a model's output.
func (r Record) Gold() (gold string, choices []string, err error) {
	if _, ok := r.Fields["output"]; !ok || r.Text("gold") == "" {
		return "", nil, fmt.Errorf(`want the fields "output" and "gold", among %s`, r.names())
	}
	if choices, err = r.choices(); err != nil || len(choices) > 0 {
		return r.Text("gold"), choices, err
	}
	gold, err = plainNumber(r.Text("gold"), r.decimalComma)
	return gold, nil, err
}
