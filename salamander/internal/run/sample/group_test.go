package sample

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/starter"
)

// reworded has so many questions in 25 wordings each.
func reworded(questions int) (d Data) {
	leads := []string{"", "Quick one: ", "Please think about this carefully. ", "Here is a puzzle from my daughter's homework. ",
		"I would be grateful if you could help me out with the following little exercise, which I found in a newspaper. "}
	forms := []string{
		"Ann has %[1]d apples and buys %[2]d more. How many apples does she have now?",
		"Bartholomew has %[1]d apples and buys %[2]d more. How many apples does he have now?",
		"How many apples does Cem have now? He buys %[2]d more, and had %[1]d.",
		"Dee starts with %[1]d apples, then buys another %[2]d. How many apples has she got?",
		"After Eli buys %[2]d.00 apples to add to his %[1]d apples, how many does he have?",
	}
	for i := range 25 * questions {
		q := i % questions
		text := leads[i/questions%5] + fmt.Sprintf(forms[i/questions/5], 100+q, 3+q%7)
		d.Rows = append(d.Rows, dataset.Problem{Question: text, Answer: strconv.Itoa(103 + q + q%7)})
	}
	return d
}

// depots has 15 questions about each of some passages, which differ only in a name.
func depots(n int, named bool) (d Data) {
	for i := range 15 * n {
		p := dataset.Problem{Answer: "50"}
		passage := fmt.Sprintf("Depot %c keeps 50 crates in 2 sheds. It sends 12 away each morning, and the same lorry brings "+
			"as many back before the gates are shut.", 'A'+i/15)
		if p.Question = fmt.Sprintf("%s How many does it keep on day %d?", passage, 100+i%15); named {
			p.Group = passage
		}
		d.Rows = append(d.Rows, p)
	}
	return d
}

func rowsOf(n int, row func(i int) dataset.Problem) Data {
	return Data{Rows: lists.Map(lists.Indices(n), row)}
}

// prose is so many made-up words, each of which goes with its number.
func prose(from, n int) string {
	return strings.Join(lists.Map(lists.Indices(n), func(i int) string {
		random := rand.New(rand.NewPCG(uint64(from+i), 1))
		return string(lists.Map(lists.Indices(6), func(int) byte { return byte('a' + random.IntN(26)) }))
	}), " ")
}

func groupsIn(t testing.TB, d Data) stats.Groups {
	d.AnyGold = true
	s, err := d.Take(Window{Limit: All}, notice.Ignore)
	if err != nil {
		t.Fatal(err)
	}
	groups := Groups(s.Problems)
	if s.Groups != s.TotalGroups || cmp.Or(s.Groups, s.Used) != groups.Count() || s.Groups == s.Used {
		t.Errorf("%d groups are recorded as %+v", groups.Count(), s.Record)
	}
	return groups
}

func TestRelatedProblemsCountAsOne(t *testing.T) {
	sum := func(story string, i int) dataset.Problem {
		return dataset.Problem{Question: fmt.Sprintf("%s %d and 4. How many?", story, 10+i%2), Answer: strconv.Itoa(14 + i%2)}
	}
	alone := reworded(4)
	for i := range alone.Rows {
		alone.Rows[i].Group = strconv.Itoa(i + 1)
	}
	for name, c := range map[string]struct {
		data Data
		want int
	}{
		"wordings":              {reworded(60), 60},
		"each is its own group": {alone, 100},
		"passages":              {depots(6, true), 6},
		"pasted passages":       {depots(6, false), 6},
		"one passage for all":   {depots(1, true), 15},
		"one pasted for all":    {depots(1, false), 15},
		"the same numbers":      {rowsOf(200, func(i int) dataset.Problem { return sum(prose(8*i, 8), i) }), 200},
		"the starter set":       {Data{Rows: starter.Problems(0)}, 984},
		"labels, with no numbers": {rowsOf(50, func(i int) dataset.Problem {
			return dataset.Problem{Question: "Rate from 1 to 5: " + prose(0, 40) + "\n" + prose(100+i, 1), Answer: "5"}
		}), 50},
		"numbers written in other ways": {Data{Rows: []dataset.Problem{
			{Question: "Share $1,200.50 among three friends.", Answer: "400"}, {Question: "Share 1200.5 among 3 friends", Answer: "400"},
			{Question: "Share 1200.5 among 3 friends, twice.", Answer: "800"}, {Question: "小明有5个苹果，又买了6个。", Answer: "11"},
			{Question: "请问：小红有5个苹果，又买了6个。", Answer: "11"},
		}}, 3},
		"shuffled options": {Data{Rows: []dataset.Problem{
			{Question: "Twice 4?", Choices: []string{"8", "9"}, Answer: "A"}, {Question: "So, twice 4?", Choices: []string{"9", "8"}, Answer: "B"},
			{Question: "Twice 5?", Choices: []string{"10", "9"}, Answer: "A"},
		}}, 2},
	} {
		if got := groupsIn(t, c.data).Count(); got != c.want {
			t.Errorf("%s: %d groups, want %d", name, got, c.want)
		}
	}
}

func TestRowsThatDifferInAPlacedFieldAreNoRepeats(t *testing.T) {
	demo, _ := prompt.Parse("Read this order: {order}\n\n{question}", "")
	rows, _ := dataset.Parse("question,order,answer\nHow many?,2 and 5,7\nHow many?,3 and 4,7\nHow many?,1 and 6,7\n", dataset.CSV)
	if s, err := (Data{Rows: rows}).Take(Window{Distinct: true}, notice.Ignore, demo); s.Used != 3 || s.Groups != 0 {
		t.Errorf("%+v: %v", s.Record, err)
	}
}

func TestResemblancesDoNotChain(t *testing.T) {
	drifting := rowsOf(400, func(i int) dataset.Problem { // each has seven eighths of the words of the one before
		return dataset.Problem{Question: fmt.Sprint(prose(i%200, 8), " ", 3+i/200), Answer: "7"}
	})
	if largest := slices.Max(groupsIn(t, drifting).Sizes()); largest > 10 {
		t.Errorf("a group has %g problems", largest)
	}
}

func TestNoGroupIsOnBothSidesOfASplit(t *testing.T) {
	for _, d := range []Data{reworded(60), depots(9, true)} {
		for name, divide := range map[string]func(Window, int, notice.Warn, ...*prompt.Demo) (Split, error){
			"consecutive": d.Consecutive, "dealt": d.Deal,
		} {
			s, err := divide(Window{Limit: 40}, 0, notice.Ignore)
			if err != nil {
				t.Fatal(err)
			}
			working, heldOut := Groups(s.Working.Problems).Count(), Groups(s.HeldOut.Problems).Count()
			if both := Groups(slices.Concat(s.Working.Problems, s.HeldOut.Problems)).Count(); both != working+heldOut ||
				working < 2 || 2*len(s.HeldOut.Problems) < len(d.Rows) {
				t.Errorf("%s: %d and %d groups are %d in all", name, working, heldOut, both)
			}
		}
	}
}

func BenchmarkGroups(b *testing.B) {
	for name, d := range map[string]Data{
		"wordings": reworded(4000),
		"same numbers": rowsOf(100_000, func(i int) dataset.Problem {
			return dataset.Problem{Question: fmt.Sprint(prose(20*i, 20), " ", i%2), Answer: "7"}
		}),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(groupsIn(b, d).Count()), "groups")
			}
		})
	}
}
