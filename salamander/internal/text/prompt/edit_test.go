package prompt

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func parsed(t *testing.T, text, players string) *Demo {
	t.Helper()
	d, err := Parse(text, players)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSteps(t *testing.T) {
	for _, want := range []string{
		"«Mr. Lee has 2.5 * 2 = 5 kg. »«He is glad!\n»So the answer is 5.",
		"«1. Add 2 ft. of rope.\n\n»«Step 2. Cut it.\n»#### 4",
		"«Then\n\\[\nx = 2.\n\\]\n»«Done»",
		"«We have\n\\begin{align*}\nx &= 1 \\\\\ny &= 2\n\\end{align*}\nand so on.\n»«Next.»",
		"«x = 5 . »«so y = 6 . »answer : a",
		"«It is 2 + 3 = 5.\u00a0»«Good.\u00a0»The answer\u00a0is 5.",
		"Answer: yes",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(want)
		got, at := "", 0
		for _, s := range findSteps(text) {
			got, at = got+text[at:s.Start]+"«"+text[s.Start:s.End]+"»", s.End
		}
		if got += text[at:]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

const numberedDemo = "Be exact.\n\nQuestion 1: One?\nAnswer: First 1 + 1 = 2. It is (3 - 1 = 2) two.\n\nQuestion 2: Two?\nAnswer: Both 2 * 2 = 4 and 5 - 1 = 4 hold.\nThe answer is 4.\n"

func TestEveryCoalitionOfShotsIsAPromptOfItsOwn(t *testing.T) {
	d, err := parsed(t, strings.NewReplacer(" 1:", ":", " 2:", ":").Replace(numberedDemo), "shots,instruction").WithSystem("Be kind.", "shots,instruction,system")
	if err != nil || len(d.Players) != 4 || d.Kind != "shots,instruction,system" {
		t.Fatalf("%+v, %v", d, err)
	}
	for coalition := range 16 {
		present := func(i int) bool { return coalition>>i&1 == 1 }
		var changes []Change
		for i, p := range d.Players {
			if !present(i) {
				changes = append(changes, Change{Span: p})
			}
		}
		edited, all := d.Apply(changes...), func(int) bool { return true }
		if edited.Check() != nil || d.Prompt(present, "?") != edited.Prompt(all, "?") || d.SystemPrompt(present) != edited.SystemPrompt(all) ||
			!reflect.DeepEqual(d.Turns(present, "?"), edited.Turns(all, "?")) || strings.Contains(d.Prompt(present, "?"), "\n\n\n") ||
			len(edited.Players) != 4-len(changes) || (d.SystemPrompt(present) == "Be kind.") != present(0) {
			t.Errorf("%04b gives %q and %+v, but edited %+v", coalition, d.Prompt(present, "?"), d.Turns(present, "?"), edited)
		}
	}
}

func TestDeletionsLeaveNoStump(t *testing.T) {
	d := parsed(t, numberedDemo, Auto)
	for want, span := range map[string]Span{
		"Answer: It is (3":            d.Removal(0, nil),
		"= 2. It is two.":             d.Removal(1, nil),
		"Both and 5 - 1 = 4 hold":     d.Removal(2, nil),
		"Answer: The answer is 4.":    d.Removal(2, []int{2, 3}),
		"Be exact.\n\nQuestion 1: Tw": d.WholeShot(0),
		"two.\n\nQuestion 2: ?":       d.WholeShot(1),
	} {
		if edited := d.Apply(Change{Span: span}); !strings.Contains(edited.Prompt(func(int) bool { return true }, "?"), want) || edited.Check() != nil {
			t.Errorf("want %q in %+v", want, edited)
		}
	}
}

func TestDeletionsKeepLinesAndListsInOrder(t *testing.T) {
	const text = "Q: Why?\nA: 1. One. Two. Three.\n2. Four.\n3. Five.\n#### 5"
	d := parsed(t, text, Steps)
	for want, gone := range map[string][]int{
		"A: 1. One.\n2. Four.\n3. Five.\n#### 5":   {1, 2},
		"A: 1. One. Two. Three.\n2. Five.\n#### 5": {3},
		"A: 1. Four.\n2. Five.\n#### 5":            {0, 1, 2},
	} {
		var changes []Change
		for _, i := range gone {
			changes = append(changes, Change{Span: d.Players[i]})
		}
		edited, rendered := d.Apply(changes...), d.Render(func(i int) bool { return !slices.Contains(gone, i) })
		if edited.Text != "Q: Why?\n"+want || edited.Check() != nil || strings.Count(rendered, "\n") != strings.Count(edited.Text, "\n") {
			t.Errorf("got %q, and rendered %q", edited.Text, rendered)
		}
	}
}

func TestALabelKeepsNoLineEndOfADeletedStep(t *testing.T) {
	d, err := Parse("Q. How many?\nA. She has 2. That is few.\nShe buys 3.\nThe answer is 5.", Steps)
	if err != nil {
		t.Fatal(err)
	}
	for first, want := range map[bool]string{true: "A. She has 2. \nShe buys 3.", false: "A. She buys 3."} {
		if got := d.Render(func(i int) bool { return i > 1 || i == 0 && first }); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestWithoutShotsTheProblemIsTheFirst(t *testing.T) {
	got := parsed(t, numberedDemo, Auto).WithoutShots().Prompt(all, "NEW")
	if want := "Be exact.\n\nQuestion 1: NEW\nAnswer:"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
