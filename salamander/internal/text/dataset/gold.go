package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// Names of the right answer, folded, in order of preference.
var (
	plainNames = []string{
		"finalanswer", "correct", "correctanswer", "answer", "gold", "groundtruth", "target", "lsolutions", "expected",
	}
	// These stand beside one of the plain names as often as in its place, and then give the answer in another form.
	spareNames = []string{"answerkey", "answernumber", "expectedanswer", "goldanswer", "correctoption", "ideal"}
	vagueNames = []string{"label", "output", "result", "a"}
	lastNames  = []string{"answerindex", "answeridx", "answers"}

	answerNames = slices.Concat(plainNames, spareNames, vagueNames, lastNames)
)

// isVague tells the names that may as well hold a flag, a class, a model's reply or an option.
func isVague(name string) bool { return name == "correct" || slices.Contains(vagueNames, name) }

// answerField returns the field that holds the right answer, if any. Several values come joined by commas.
// A vague field does not stand in for a plain one left blank, unless it is the label of options.
func (r Record) answerField() (name, written string) {
	plainIsBlank := false
	for _, name := range answerNames {
		value, present := r.Fields[name]
		_, isFlag := value.(bool)
		labelsOptions := name == "label" && r.Fields["options"] != nil && r.Fields["answer"] == nil
		if !present || isVague(name) && (isFlag || plainIsBlank && !labelsOptions) {
			continue
		}
		if texts := answerTexts(value); len(texts) > 0 {
			return name, strings.Join(texts, ", ")
		}
		if !isVague(name) && slices.Contains(plainNames, name) {
			plainIsBlank = true
		}
	}
	return "", ""
}

// answerTexts returns the different values of an answer, which may be a list, or an object around its text.
func answerTexts(value any) (texts []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			for _, text := range answerTexts(item) {
				if len(texts) <= mostValues && !slices.Contains(texts, text) {
					texts = append(texts, text)
				}
			}
		}
		return texts
	case map[string]any:
		fields := fieldsOf(value)
		for _, name := range []string{"value", "number", "text", "spans"} {
			if texts := answerTexts(fields[name]); len(texts) > 0 {
				return texts
			}
		}
	}
	return items(value)
}

// mostValues is the longest list that is taken for an answer.
const mostValues = 50

var statesAnswer = regexp.MustCompile(`(?i)####|\\boxed|answer is`)

// checkRivals refuses a record in which another field, with as good a name, gives another answer.
func (r Record) checkRivals(p Problem, gold answer.Gold) error {
	chosen, _ := r.answerField()
	if chosen == "" {
		return nil
	}
	// Published working is often wrong. Like a vague field, it counts only against a number under a vague name.
	doubtful := isVague(chosen) && len(p.Choices) == 0
	for _, name := range slices.Concat(plainNames, vagueNames, solutionNames) {
		text := r.Text(name)
		switch {
		case name == chosen || text == "":
			continue
		case slices.Contains(solutionNames, name) && (!doubtful || !statesAnswer.MatchString(text)):
			continue
		case isVague(name) && !doubtful:
			continue
		}
		plain, _ := r.bareAnswer(text)
		rival, err := answer.ParseGold(cmp.Or(plain, text), "", p.Choices)
		if err == nil && !gold.Accepts(rival.Answer) {
			return fmt.Errorf(`%q gives the answer %s, and %q gives %s; `+
				`name the right one "answer" and remove the other, or use --columns answer=FIELD`,
				chosen, gold.Text, name, rival.Text)
		}
	}
	return nil
}

// differentAnswers returns the values of a field, without those that spell an earlier one in another way.
func (r Record) differentAnswers(name string) []string {
	if name == "" {
		return nil
	}
	texts := answerTexts(r.Fields[name])
	if len(texts) < 2 {
		return texts
	}
	var different []string
	var golds []answer.Gold
	for _, text := range texts {
		gold, err := answer.ParseGold(text, "", nil)
		isSame := func(earlier answer.Gold) bool { return earlier.Accepts(gold.Answer) && gold.Accepts(earlier.Answer) }
		if err == nil && slices.ContainsFunc(golds, isSame) {
			continue
		}
		different = append(different, text)
		golds = append(golds, gold)
	}
	return different
}
