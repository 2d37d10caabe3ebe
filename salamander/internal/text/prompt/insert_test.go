package prompt

import (
	"fmt"
	"testing"
)

var newShots = []Pair{{"Two?", "It is 2."}, {"Three?", "It is 3."}}

func TestNewShotsTakeThePromptsForm(t *testing.T) {
	for text, want := range map[string]string{
		"Add.\n\nQ: One?\nA: It is 1.": "Add.\n\nQ: One?\nA: It is 1.\n\nQ: Two?\nA: It is 2.\n\nQ: Three?\nA: It is 3.\n\nQ: Four?\nA:",
		"Add.\n\nQ: {question}\nA:":    "Add.\n\nQ: Two?\nA: It is 2.\n\nQ: Three?\nA: It is 3.\n\nQ: Four?\nA:",
		"Add.\n\n{question}":           "Add.\n\nQuestion: Two?\nAnswer: It is 2.\n\nQuestion: Three?\nAnswer: It is 3.\n\nFour?",
		"Question 1: One?\nAnswer 1: It is 1.\n\nNow this:\n\nQuestion 2: {question}\nAnswer 2:": "Question 1: One?\nAnswer 1: It is 1.\n\n" +
			"Question 2: Two?\nAnswer 2: It is 2.\n\nQuestion 3: Three?\nAnswer 3: It is 3.\n\nNow this:\n\nQuestion 4: Four?\nAnswer 4:",
	} {
		d, err := Parse(text, "")
		if err == nil {
			d, err = d.WithShots(newShots...)
		}
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := d.Prompt(Everyone, "Four?"); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestNewShotsInAChatCanBeDroppedAgain(t *testing.T) {
	system := Turn{Role: System, Content: "Add."}
	for want, turns := range map[string][]Turn{
		"[{system Add. } {user Two? } {assistant It is 2. } {user Four? }]": {system, {Role: User, Content: Slot}},
		"[{system Add. } {user Q: Two? } {assistant It is 2. } {user Q: Four? }]": {
			system, {Role: User, Content: "Q: One?"}, {Role: Assistant, Content: "It is 1."}, {Role: User, Content: "Q: " + Slot},
		},
		"[{user Q: Two? } {assistant It is 2. } {user Be brief.\n\nQ: Four? }]": {{Role: User, Content: "Be brief.\n\nQ: " + Slot}},
		"[{user Q: Two?\nA: It is 2.\n\nQ: Four?\nA: }]":                        {{Role: User, Content: "Q: One?\nA: It is 1.\n\nQ: " + Slot + "\nA:"}},
	} {
		d, err := ParseChat(turns, "", "")
		if err == nil {
			d, err = d.WithShots(newShots...)
		}
		if err != nil {
			t.Fatal(err)
		}
		var others []Change
		for i, s := range d.Shots {
			if d.Slice(s.Question) != "Two?" {
				others = append(others, Change{Span: d.WholeShot(i)})
			}
		}
		if d = d.Apply(others...); fmt.Sprint(d.Chat(Everyone, "Four?")) != want || d.Check() != nil {
			t.Errorf("got %q, want %q", fmt.Sprint(d.Chat(Everyone, "Four?")), want)
		}
	}
}
