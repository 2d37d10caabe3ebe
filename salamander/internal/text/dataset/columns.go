package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// arrange puts the fields that --columns names where they are looked for, and removes their rivals.
func (s scheme) arrange(r Record) Record {
	r.anyGold, r.answerPath = s.anyGold, strings.Join(s.columns[roleAnswer], "")
	if len(s.columns) == 0 || r.err != nil {
		return r.flattened()
	}
	arranged := r
	arranged.Fields = map[string]any{}
	arranged.numbering = s.numbering
	arranged.saysNumbering = s.numbering != unsaid
	maps.Copy(arranged.Fields, r.Fields)
	for role, paths := range s.columns {
		if role == roleGroup { // its field may be another part too
			continue
		}
		for _, name := range slices.Concat(usualNames(role), paths) {
			if name != "a" || r.Fields["b"] == nil { // then it is an option
				delete(arranged.Fields, fold(name))
			}
		}
	}
	if _, ok := s.columns[roleQuestion]; !ok {
		arranged = arranged.flattened()
	}
	for role, paths := range s.columns {
		values := []any{}
		for _, path := range paths {
			value, _ := r.lookUp(path)
			values = append(values, value)
		}
		arranged.err = cmp.Or(arranged.err, arranged.set(role, values))
	}
	if _, ok := s.columns[roleAnswer]; !ok {
		arranged.liftAnswer()
	} else if len(answerTexts(arranged.Fields["answer"])) == 0 && !s.anyGold {
		arranged.err = cmp.Or(arranged.err, blankError(roleAnswer, s.columns[roleAnswer]))
	}
	if paths, ok := s.columns[roleQuestion]; ok && arranged.Text("question") == "" {
		arranged.err = cmp.Or(arranged.err, blankError(roleQuestion, paths))
	}
	return arranged
}

func (r Record) set(role string, values []any) error {
	name := usualNames(role)[0]
	switch {
	case role == roleQuestion:
		if messages := messagesOf(values[0]); messages != nil && len(values) == 1 {
			return r.liftMessages(messages)
		}
		r.Fields[name] = passage(lists.Map(values, func(value any) any { return passage(value) }))
	case role == roleContext:
		r.Fields[name] = values
	case role == roleOptions && len(values) != 1: // a row may have fewer than the table has columns for
		r.Fields[name] = withoutBlankEnd(values)
	case len(values) == 1:
		r.Fields[name] = values[0]
	}
	return nil
}

func withoutBlankEnd(values []any) []any {
	for len(values) > 0 && isBlank(values[len(values)-1]) {
		values = values[:len(values)-1]
	}
	return values
}

func blankError(role string, paths []string) error {
	return fmt.Errorf("no %s: %q is empty", role, strings.Join(paths, "+"))
}
