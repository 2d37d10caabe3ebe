package describe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

func TestADiffHidesNothing(t *testing.T) {
	var long, edited strings.Builder
	for i := range 300 {
		fmt.Fprintf(&long, "Line %d has %d buns in it.\n", i, i)
		fmt.Fprintf(&edited, "Line %d has %d buns in it.\n", i, i+i%2)
	}
	for _, c := range []struct {
		before, after string
		places        int // or 0 for any number
	}{
		{"1 + 2 = 3, and then so it is 3", "1 + 2 = 4, and then so it is 4", 2},
		{"so $x^2$ it is", "so $x^3$ it is", 1},
		{"", "new", 1},
		{long.String(), edited.String(), 0},
	} {
		m, places := diff(c.before, c.after)
		var before, after string
		for _, s := range m.Spans {
			if s.Change != view.Inserted {
				before += s.Text
			}
			if s.Change != view.Deleted {
				after += s.Text
			}
		}
		if before != trimEnd(c.before) || after != trimEnd(c.after) || c.places > 0 && places != c.places {
			t.Errorf("%.80q and %.80q give %d places: %.80q and %.80q", c.before, c.after, places, before, after)
		}
	}
	const first, added = "1. If it is torn, say `no`.\n", "2. If they are upset, always say `no`.\n"
	if m, _ := diff(first+"3. End.", first+added+"3. End."); m.Spans[1].Text != added {
		t.Errorf("a new line is shown as %+v", m.Spans)
	}
	if m, _ := diff("a b\n", "a b \n"); m.Spans[1].Text != "␣" {
		t.Errorf("a new space is shown as %+v", m.Spans)
	}
}
