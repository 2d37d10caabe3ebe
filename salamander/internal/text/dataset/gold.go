package dataset

import (
	"fmt"
	"maps"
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

// truthName matches the names that set the right answer apart from a model's, such as "expected_output".
var truthName = regexp.MustCompile(`^(?:expected\w*|` +
	`(?:gold|golden|correct|true|target|reference|ref|ideal|groundtruth|gt|desired)` +
	`(?:output|answer|response|result|label|value|completion)s?|reference|gt|truth|golden|goldstandard)$`)

// truths returns the row's names that match [truthName].
func (r Record) truths() (names []string) {
	for name := range r.Fields {
		if name != "" && strings.IndexByte("egctrid", name[0]) >= 0 && truthName.MatchString(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// answerNames are those to try for this row, in order. Any name for the truth comes before a vague one.
func (r Record) answerNames() []string {
	truths := slices.DeleteFunc(r.truths(), func(name string) bool {
		return slices.Contains(answerNames, name) || name == "reference" && r.Text(solutionNames...) != ""
	})
	if len(truths) == 0 {
		return answerNames
	}
	return slices.Concat(plainNames, spareNames, truths, vagueNames, lastNames)
}

// isVague tells the names that may as well hold a flag, a class, a model's reply or an option.
func isVague(name string) bool { return name == "correct" || slices.Contains(vagueNames, name) }

// answerField returns the field that holds the right answer, if any. Several values come joined by commas.
// A vague field does not stand in for a plain one left blank, unless it is the label of options.
func (r Record) answerField() (name, written string) {
	plainIsBlank := false
	for _, name := range r.answerNames() {
		value, present := r.Fields[name]
		_, isFlag := value.(bool)
		labelsOptions := name == "label" && r.Fields["options"] != nil && r.Fields["answer"] == nil
		if !present || name == "a" && r.Fields["b"] != nil || isVague(name) && (isFlag || plainIsBlank && !labelsOptions) {
			continue
		}
		if texts := answerTexts(value); len(texts) > 0 {
			return name, strings.Join(texts, ", ")
		}
		if r.anyGold && fieldsOf(value) != nil {
			return name, jsonLine(value)
		}
		if !isVague(name) && (slices.Contains(plainNames, name) || truthName.MatchString(name)) {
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

// ofLog are names that show a row to be the record of a model's reply.
var ofLog = strings.Fields("model modelname score passed pass iscorrect latency latencyms finishreason")

// ofReply matches the names under which such a record may hold the reply, apart from the gold.
var ofReply = regexp.MustCompile(`respons|output|complet|pred|generat|reply|actual|guess|(?:model|llm|student)answer`)

// logSign returns the field by which the one that was chosen as the answer may hold a model's reply, or "".
func (r Record) logSign(chosen string) string {
	if chosen == "output" || chosen == "result" {
		return r.firstOf(ofLog)
	}
	verdict := r.firstOf([]string{"iscorrect", "correct", "passed"})
	isMarkedWrong := chosen == "answer" && strings.EqualFold(passage(r.Fields[verdict]), "false")
	if isMarkedWrong && !slices.ContainsFunc(slices.Collect(maps.Keys(r.Fields)), ofReply.MatchString) {
		return verdict
	}
	return ""
}

// checkRivals refuses a row in which another field, with as good a name, gives another answer.
// other returns a text's answer if that is not the gold.
// One of the fields may be a model's logged reply, and to skip such rows would keep only those that it got right.
func (r Record) checkRivals(gold string, other func(text string) string, hasOptions bool) error {
	chosen, _ := r.answerField()
	if chosen == "" || r.answerPath != "" {
		return nil
	}
	if sign := r.logSign(chosen); sign != "" {
		return unclearError{fmt.Errorf("%q may be a model's reply, since the row has %q too; "+
			"name the right answer's field with --columns answer=FIELD", r.spelt(chosen), r.spelt(sign))}
	}
	// Published working is often wrong. Like a vague field, it counts only against a number under a vague name.
	doubtful := isVague(chosen) && !hasOptions
	for _, name := range slices.Concat(plainNames, r.truths(), vagueNames, []string{"answers"}, solutionNames) {
		text := r.Text(name)
		isSolution := slices.Contains(solutionNames, name)
		switch {
		case name == chosen || text == "" || name == "reference" && strings.ContainsAny(text, "/ "):
		case isSolution && (!doubtful || !statesAnswer.MatchString(text)):
		case (isVague(name) || name == "answers") && !doubtful:
		case other(text) != "":
			return unclearError{fmt.Errorf("%q gives the answer %.60s, and %q gives %.60s; "+
				"name the right one with --columns answer=FIELD", r.spelt(chosen), gold, r.spelt(name), other(text))}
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
