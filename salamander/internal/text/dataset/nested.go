package dataset

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
)

// Names under which an object may hold the rows, folded.
var wrapperNames = []string{
	"samples", "shots", "examples", "problems", "questions", "data", "rows", "items", "records", "messages", "demos",
	"instances", "qas", "qapairs", "paragraphs", "testdata",
}

// maxNesting allows for a file of articles, of paragraphs, of questions.
const maxNesting = 3

// unwrap returns the rows that a record holds, as {"data": [{…}, …]} does, or else the record itself.
// value is what the record was made from.
func (s scheme) unwrap(r Record, value any) []Record {
	if r.Fields == nil || r.depth() == maxNesting || s.hasQuestion(r) || s.ofProblems && r.Text(r.answerNames()...) != "" {
		return []Record{r}
	}
	if predictor := recordOf(r.Line, r.Fields["predict"]); predictor.Fields != nil { // a saved DSPy program
		return s.unwrap(predictor, r.Fields["predict"])
	}
	values, ids, ok := s.heldRows(r, value)
	if !ok {
		return []Record{r}
	}
	var rows []Record
	r.byID = ids != nil
	for i, value := range values {
		row := recordOf(r.Line, value)
		row.parent = &r
		if ids != nil && row.Text("id") == "" {
			row.Fields["id"] = ids[i]
		}
		rows = append(rows, s.unwrap(row, value)...)
	}
	return rows
}

func (r Record) depth() int {
	if r.parent == nil {
		return 0
	}
	return 1 + r.parent.depth()
}

func (s scheme) hasQuestion(r Record) bool {
	paths := s.columns[roleQuestion]
	if len(paths) == 0 {
		return r.Text(questionNames...) != ""
	}
	r.parent = nil
	_, found := r.lookUp(paths[0])
	return found
}

// heldRows finds a list of rows in a record, or else the rows of an object that has one under each id.
func (s scheme) heldRows(r Record, value any) (rows []any, ids []string, ok bool) {
	for _, name := range wrapperNames {
		list, ok := r.Fields[name].([]any)
		if ok && s.isRows(name, list) {
			return list, nil, true
		}
	}
	byID, _ := value.(map[string]any)
	if len(byID) == 0 || r.parent != nil {
		return nil, nil, false
	}
	ids = slices.SortedFunc(maps.Keys(byID), inNumberOrder)
	questions := 0
	for _, id := range ids {
		row := recordOf(r.Line, byID[id])
		if row.Fields == nil {
			return nil, nil, false
		}
		if s.hasQuestion(row) {
			questions++
		}
		rows = append(rows, byID[id])
	}
	return rows, ids, questions > 1
}

func (s scheme) isRows(name string, list []any) bool {
	switch {
	case name == "messages" && s.ofProblems: // they are one problem's
		return false
	case len(list) == 0:
		return name != "paragraphs"
	case name == "paragraphs": // as often, they are the text that one question is about
		return fieldsOf(list[0])["qas"] != nil
	}
	return recordOf(0, list[0]).err == nil
}

// flattened brings to the top what published files keep inside other fields.
func (r Record) flattened() Record {
	if r.err != nil || r.Fields == nil {
		return r
	}
	r.Fields = maps.Clone(r.Fields)
	if r.Text(questionNames...) == "" {
		r.err = r.liftQuestion()
	}
	r.liftAnswer()
	return r
}

// liftQuestion finds a question in chat messages, or in the one object that has one.
func (r Record) liftQuestion() error {
	for _, name := range slices.Concat(questionNames, []string{"messages", "conversations"}) {
		if messages := messagesOf(r.Fields[name]); messages != nil {
			delete(r.Fields, name)
			return r.liftMessages(messages)
		}
	}
	var holders []string
	for name, value := range r.Fields {
		inner := Record{Fields: fieldsOf(value)}
		if inner.Text(questionNames...) != "" || slices.Contains(questionNames, name) && inner.Text("stem", "text") != "" {
			holders = append(holders, name)
		}
	}
	if len(holders) != 1 {
		if r.Text("instruction") != "" { // a task that needs no input
			r.Fields["question"] = r.Fields["instruction"]
		}
		return nil
	}
	inner := Record{Fields: fieldsOf(r.Fields[holders[0]])}
	delete(r.Fields, holders[0])
	for name, value := range inner.Fields {
		if r.Fields[name] == nil {
			r.Fields[name] = value
		}
	}
	r.Fields["question"] = cmp.Or(inner.Text(questionNames...), inner.Text("stem", "text"))
	return nil
}

// liftAnswer takes a missing answer from an object such as "reward_model". If several have one, and none is
// the ground truth by name, the row is left without.
func (r Record) liftAnswer() {
	if name, _ := r.answerField(); name != "" || r.Text(solutionNames...) != "" {
		return
	}
	var truths, others []any
	for _, value := range r.Fields {
		inner := Record{Fields: fieldsOf(value)}
		switch name, _ := inner.answerField(); {
		case name == "groundtruth":
			truths = append(truths, inner.Fields[name])
		case name != "" && !isVague(name):
			others = append(others, inner.Fields[name])
		}
	}
	switch {
	case len(truths) == 1:
		r.Fields["answer"] = truths[0]
	case len(truths) == 0 && len(others) == 1:
		r.Fields["answer"] = others[0]
	}
}

// A message is a turn of a chat.
type message struct{ role, text string }

// messagesOf reads a list of chat messages, and is nil for any other value.
func messagesOf(value any) (messages []message) {
	list, _ := value.([]any)
	for _, item := range list {
		r := recordOf(0, item)
		role := fold(r.Text("role", "from"))
		if role == "" {
			return nil
		}
		messages = append(messages, message{role, cmp.Or(passage(r.Fields["content"]), r.Text("value"))})
	}
	return messages
}

// liftMessages takes the user's turn as the question, and a reply to it as the solution.
func (r Record) liftMessages(messages []message) error {
	var asked, replied, system []string
	for _, m := range messages {
		switch m.role {
		case "user", "human":
			asked = append(asked, m.text)
		case "system", "developer":
			system = append(system, m.text)
		default:
			replied = append(replied, m.text)
		}
	}
	if len(asked) != 1 || len(replied) > 1 {
		return errors.New("the messages are not one question; name the turn, as in --columns question=prompt.2.content")
	}
	r.Fields["question"] = asked[0]
	if len(system) > 0 {
		r.Fields["system"] = strings.Join(system, "\n")
	}
	if len(replied) == 1 && r.Text(solutionNames...) == "" {
		r.Fields["solution"] = replied[0]
	}
	return nil
}
