// Package dataset reads problems and shots from every file format, and writes demos for other tools.
//
// A [File] becomes a [Record] for each row, whatever its format. Problems and shots are read from those.
package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// A Problem is a question with its right answer.
type Problem struct {
	ID       string
	Question string
	Choices  []string // without their letters
	Answer   string   // a number in plain digits with any unit, a formula, words, or an option's letter
	Solution string   // written working, if there is any

	// Fields is the row as its file has it, by the file's own names. Numbers are [json.Number]s. It may be nil.
	Fields map[string]any
	// Group is the same for related problems: the column that the user named, or else the passage that they are about.
	Group string

	from *origin
}

// Field names, folded, in order of preference.
var (
	questionNames = []string{
		"question", "problem", "squestion", "questiontext", "input", "prompt", "query", "q", "problemtext",
	}
	solutionNames = []string{"solution", "rationale", "reasoning", "explanation", "cot"}
	equationNames = []string{"equation", "lequations"}
	choiceNames   = []string{"options", "choices", "answerchoices"}
)

// A missingError is about a part that the row may have under another name.
type missingError struct{ error }

// problem reads a record, all but its id, and checks its answer.
func (r Record) problem() (Problem, error) {
	p, written, err := r.parts()
	if err != nil {
		return p, err
	}
	if r.anyGold && len(p.Choices) == 0 && !marksAnswer.MatchString(written) {
		p.Answer = written
		other := func(text string) string {
			if sameValue(text, written) {
				return ""
			}
			return text
		}
		return p, r.checkRivals(written, other, false)
	}
	p, err = r.withGold(p, written)
	if _, isUnclear := errors.AsType[unclearError](err); err != nil && r.anyGold && !isUnclear {
		p.Answer, err = written, nil
	}
	return p, err
}

// marksAnswer matches a solution that sets its answer apart.
var marksAnswer = regexp.MustCompile(`(?m)^#### *\S+\s*\z|\\boxed`)

// isNote matches what an answer key has in place of an answer.
var isNote = regexp.MustCompile(`(?i)^(?:(?:see|ask) (?:the )?\pL+|` +
	`(?:answers? (?:may |will )?)?var(?:y|ies)|tbc|missing)\.?$`)

// withGold gives a problem the answer that the built-in grader can use.
func (r Record) withGold(p Problem, written string) (_ Problem, err error) {
	if len(p.Choices) == 0 && p.Solution != written {
		written, err = r.bareAnswer(written)
		if err != nil {
			return p, err
		}
	}
	if len(p.Choices) == 0 {
		written = asFormula(written, p.Question)
	}
	if isNote.MatchString(written) && len(p.Choices) == 0 {
		return p, fmt.Errorf("the answer %q is a note, and no reply could be graded against it", written)
	}
	gold, err := answer.ParseGold(written, "", p.Choices)
	if err != nil {
		return p, err
	}
	p.Answer = gold.Written()
	p.Solution = cmp.Or(p.Solution, r.equationFor(gold.Text))
	other := func(text string) string {
		plain, _ := r.bareAnswer(text)
		rival, err := answer.ParseGold(cmp.Or(plain, text), "", p.Choices)
		if err != nil || gold.Accepts(rival.Answer) {
			return ""
		}
		return rival.Text
	}
	return p, r.checkRivals(gold.Text, other, len(p.Choices) > 0)
}

// equationFor is the working that a row's equation gives, or "".
func (r Record) equationFor(result string) string {
	equation := r.Text(equationNames...)
	if equation == "" {
		return ""
	}
	return tidyEquation(withNumbers(equation, r.numbers())) + " = " + result
}

// parts reads a record without judging its answer, which it returns as written.
func (r Record) parts() (p Problem, written string, err error) {
	if r.err != nil {
		return p, "", r.err
	}
	p.from, err = r.question()
	if err != nil {
		return p, "", err
	}
	p.Question = p.from.whole
	p.Solution = r.solution()
	field, written := r.answerField()
	if _, best := r.scoredOptions(); len(best) > 0 {
		field, written = "target_scores", strings.Join(best, ", ")
	}
	_, isList := r.Fields[field].([]any)
	_, isObject := r.Fields[field].(map[string]any)
	if r.anyGold && (isObject || isList && r.choicesField() == nil) {
		written = jsonLine(r.Fields[field])
	} else if (isList || isObject) && r.choicesField() == nil {
		written, err = r.listedAnswer(field)
		if err != nil {
			return p, "", err
		}
	}
	written = cmp.Or(written, p.Solution)
	if written == "" && !r.anyGold {
		return p, "", r.lacks(roleAnswer, r.answerNames(), `an "answer" field with text or a number`)
	}
	if p.Solution == "" && isWorking(written) && (!isList || scalar(r.Fields[field]) != "") {
		p.Solution = written
	}
	options, err := r.options()
	p.Choices = options.texts
	if err == nil && len(p.Choices) > 0 && field != "" {
		written, err = r.optionNamed(field, written, options)
	}
	return p, written, err
}

// solution returns the written working. Of several, it is the first.
func (r Record) solution() string {
	for _, name := range solutionNames {
		value := r.Fields[name]
		if list, ok := value.([]any); ok && len(list) > 0 && r.Fields["finalanswer"] != nil { // OlympiadBench
			value = list[0]
		}
		text := scalar(value)
		if r.Fields["annotatedformula"] != nil { // MathQA wraps its rationales in quotes
			text = strings.Trim(text, `" `)
		}
		if text != "" {
			return text
		}
	}
	return ""
}

var threeWords = regexp.MustCompile(`(?s)(?:\pL{2,}.*?\s.*?){2}\S`)

// isWorking tells a solution from a bare answer.
func isWorking(s string) bool { return strings.ContainsAny(s, "=\n") || threeWords.MatchString(s) }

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
	_, hasOutput := r.Fields["output"]
	_, hasGold := r.Fields["gold"]
	switch {
	case !hasOutput || !hasGold:
		return "", nil, fmt.Errorf(`want the fields "output" and "gold", among %s`, r.names())
	case r.Text("gold") == "":
		return "", nil, errors.New(`the field "gold" has no text or number`)
	case slices.Contains(summaryNames, fold(r.Text("output"))) && numerals.MatchString(r.Text("gold")):
		return "", nil, fmt.Errorf("%q looks like a summary of the rows, not an output; delete it", r.Text("output"))
	}
	options, err := r.options()
	choices = options.texts
	if err != nil || len(choices) > 0 || fold(r.Text("kind")) == answer.Math {
		return r.Text("gold"), choices, err
	}
	gold, err = r.bareAnswer(r.Text("gold"))
	return gold, nil, err
}
