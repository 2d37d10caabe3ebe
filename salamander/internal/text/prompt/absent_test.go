package prompt

import (
	"slices"
	"testing"
)

func TestStandIns(t *testing.T) {
	const answer = "It holds 3 * 12 = 36 pears. Of 36 - 6 = 30 ripe ones, 30 / 2 = 15 sell.\nThe answer is 15."
	for _, c := range []struct {
		players, way string
		absent       []int
		want         string
	}{
		{Expressions, Delete, []int{0}, "It holds pears. Of 36 - 6 = 30 ripe ones, 30 / 2 = 15 sell.\n"},
		{Expressions, Result, []int{0, 2}, "It holds 36 pears. Of 36 - 6 = 30 ripe ones, 15 sell.\n"},
		{Expressions, Placeholder, []int{0, 1}, "It holds … pears. Of … ripe ones, 30 / 2 = 15 sell.\n"},
		{Expressions, Step, []int{0}, "Of 36 - 6 = 30 ripe ones, 30 / 2 = 15 sell.\n"},
		{Expressions, Step, []int{1}, "It holds 3 * 12 = 36 pears. Of 30 ripe ones, 30 / 2 = 15 sell.\n"},
		{Expressions, Step, []int{1, 2}, "It holds 3 * 12 = 36 pears. \n"},
		{Expressions, Step, []int{0, 1, 2}, ""},
		{Steps, Placeholder, []int{1}, "It holds 3 * 12 = 36 pears. …\n"},
		{Steps, Step, []int{0}, "Of 36 - 6 = 30 ripe ones, 30 / 2 = 15 sell.\n"},
	} {
		d, deleted := parsed(t, "Q: How many?\nA: "+answer, c.players).WithStandIns(c.way)
		present := func(i int) bool { return !slices.Contains(c.absent, i) }
		want := c.want + "The answer is 15."
		if got := d.Render(present); got != "Q: How many?\nA: "+want || deleted != nil {
			t.Errorf("%+v gives %q, and deletes %v", c, got, deleted)
		}
		if got := d.Turns(present, "?")[1].Content; got != want {
			t.Errorf("%+v gives the turn %q", c, got)
		}
		if d.Render(Everyone) != d.Text {
			t.Errorf("%+v changes the whole demo", c)
		}
	}
}

func TestOnlyAnExpressionHasAResult(t *testing.T) {
	d := parsed(t, "Be brief.\n\nQ: How many?\nA: [[Think.]] It is [[2 + 3 = 5]].", "marked,instruction")
	d, deleted := d.WithStandIns(Result)
	got := d.Render(func(int) bool { return false })
	if got != "Q: How many?\nA: It is 5." || !slices.Equal(deleted, []int{1}) || d.PlaysExpressions() {
		t.Errorf("got %q, and deleted %v", got, deleted)
	}
	for expression, want := range map[string]string{
		"48/2 = <<48/2=24>>24": "24", "<<3*4=12>>12": "12", "2 * $3 = $<<2*3=6>>6": "$6", `$3 \times 4 = 12$`: "$12$",
		"x = 2 + 3 = 5": "5", "36 = 3 * 12": "36", "1/4 + 1/4 = 1/2": "1/2", `10/3 \approx 3.3`: "3.3", "3 * 12": "",
		"2+3<<2+3=5>>5": "5", "$$": "", "=": "",
	} {
		if got := resultOf(expression); got != want {
			t.Errorf("the result of %s is %q, want %q", expression, got, want)
		}
	}
}
