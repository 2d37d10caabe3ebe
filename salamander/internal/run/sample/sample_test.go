package sample

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// numbered has n different questions, and then the first few again in other spacing and case.
func numbered(n, repeats int) (d Data) {
	for i := range n + repeats {
		question := fmt.Sprintf("What is %d?", i%n)
		if i >= n {
			question = " " + strings.ToUpper(question)
		}
		d.Rows = append(d.Rows, dataset.Problem{Question: question, Answer: "1"})
	}
	return d
}

func take(t *testing.T, d Data, w Window, demos ...*prompt.Demo) []string {
	t.Helper()
	s, err := d.Take(w, notice.Ignore, demos...)
	if err != nil || s.Used != len(s.Problems) {
		t.Fatalf("%+v: %v", s.Record, err)
	}
	return IDs(s.Problems)
}

func TestWindowsAndShardsDivideOneShuffle(t *testing.T) {
	d := numbered(100, 0)
	all := take(t, d, Window{Limit: 30, Seed: 3})
	if got := slices.Concat(take(t, d, Window{Limit: 10, Seed: 3}), take(t, d, Window{Limit: 20, Skip: 10, Seed: 3})); !slices.Equal(got, all) {
		t.Errorf("two windows give %v, and one %v", got, all)
	}
	if slices.Equal(all, take(t, d, Window{Limit: 30, Seed: 4})) {
		t.Error("the seed changes nothing")
	}
	for shard, first := range map[string]int{"1/3": 0, "2/3": 1, "3/3": 2, "0/3": 2} {
		for k, id := range take(t, d, Window{Limit: 30, Seed: 3, Shard: shard}) {
			if id != all[first+3*k] {
				t.Errorf("shard %s has %s at %d", shard, id, k)
			}
		}
	}
}

func TestShotsAndRepeatsAreLeftOut(t *testing.T) {
	demo, _ := prompt.Parse("Q: what is  2?\nA: It is 1 + 1 = 2.", "")
	if got := take(t, numbered(10, 0), Window{}, demo); len(got) != 9 || slices.Contains(got, "3") {
		t.Errorf("with a shot: %v", got)
	}
	if got := take(t, numbered(40, 3), Window{Distinct: true}); len(got) != 40 {
		t.Errorf("3 repeats leave %d", len(got))
	}
}

func TestNoHeldOutProblemRepeatsOneThatIsWorkedOn(t *testing.T) {
	d := numbered(60, 60)
	for name, divide := range map[string]func(Window, int, notice.Warn, ...*prompt.Demo) (Split, error){
		"consecutive": d.Consecutive, "dealt": d.Deal,
	} {
		s, err := divide(Window{Limit: 20}, 0, notice.Ignore)
		seen := map[string]bool{}
		for _, p := range slices.Concat(withoutRepeats(s.Working.Problems, nil), s.HeldOut.Problems) {
			if seen[p.wording()] {
				t.Errorf("%s: %q is there twice", name, p.Question)
			}
			seen[p.wording()] = true
		}
		if err != nil || len(seen) != 60 || len(s.Working.Problems) < 10 || len(s.HeldOut.Problems) < 30 {
			t.Errorf("%s: %d and %d problems: %v", name, len(s.Working.Problems), len(s.HeldOut.Problems), err)
		}
	}
}

func TestAProblemKeepsItsSideOfADealWhenTheDataGrows(t *testing.T) {
	few, _ := numbered(30, 0).Deal(Window{}, 0, notice.Ignore)
	many, _ := numbered(300, 0).Deal(Window{}, 0, notice.Ignore)
	for _, id := range IDs(few.Working.Problems) {
		if !slices.Contains(IDs(many.Working.Problems), id) {
			t.Errorf("problem %s is held out now", id)
		}
	}
}

func TestAPoolDrawsNewShotsAndSparesTheData(t *testing.T) {
	pool := NewPool(Data{Rows: []dataset.Problem{
		{Question: "One?", Answer: "2", Solution: "It is 1 + 1 = 2."},
		{Question: "Two?", Answer: "2", Solution: "It is two."},
		{Question: "Three?", Answer: "4", Solution: "It is 2 + 2 = 4."},
	}})
	demo, _ := prompt.Parse("Q: One?\nA: It is 1 + 1 = 2.", "")
	if shots, err := pool.Draw(3, 0, Data{}, demo); err != nil || len(shots) != 2 || shots[0].Row+shots[1].Row != 2+3 {
		t.Errorf("%+v: %v", shots, err)
	}
	data := numbered(30, 0)
	split, _ := data.Deal(Window{}, 0, notice.Ignore)
	shots, _ := NewPool(data).Draw(30, 0, data)
	if split = NewPool(data).Without(shots, split, notice.Ignore); len(shots) != 10 || len(split.Working.Problems)+len(split.HeldOut.Problems) != 20 {
		t.Errorf("a pool that is the data gives %d shots, and leaves %+v", len(shots), split)
	}
}
