package attribute

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A game is a mock whose accuracy follows from which of its parts are in the prompt.
type game struct {
	name                   string
	shots, rules, problems int
	accuracy               func(has []bool) float64 // of the rules, and then the shots
	// steady gives a problem the same luck under every prompt. Otherwise each reply is a new coin flip.
	steady bool
	// wordings, if not 0, is the number of problems that are one question, and share their luck under each prompt.
	wordings int
	want     string // the first letter of each part's advice
}

func present(has []bool) int { return len(lists.Filter(has, func(is bool) bool { return is })) }

func either(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

var games = []game{
	{name: "any three of four", shots: 4, problems: 2000, want: "rrrr", accuracy: func(has []bool) float64 {
		return []float64{0.3, 0.5, 0.7, 0.8, 0.45}[present(has)]
	}},
	{name: "harm in shorter prompts", shots: 4, problems: 2000, want: "kooo", accuracy: func(has []bool) float64 {
		return either(has[0], either(present(has) >= 3, 0.7, 0.1), 0.5)
	}},
	{name: "any one of eight", shots: 8, problems: 2000, want: "oooooooo", accuracy: func(has []bool) float64 {
		return either(present(has) > 0, 0.9, 0)
	}},
	{name: "one shot breaks all", shots: 4, problems: 2000, want: "ooro", accuracy: func(has []bool) float64 {
		return either(has[2], 0, 1)
	}},
	{name: "null", shots: 4, rules: 2, problems: 2000, want: "oooooo", accuracy: func([]bool) float64 { return 0.6 }},
	{name: "at the margin", shots: 4, problems: 2000, accuracy: func(has []bool) float64 {
		return 0.3 + 0.1*float64(present(has))
	}},
	{name: "60 questions in 25 wordings", shots: 4, problems: 1500, wordings: 25, accuracy: func([]bool) float64 { return 0.6 }},
	{name: "one rule of twelve", rules: 12, problems: 80, steady: true, want: "oooooroooooo",
		accuracy: func(has []bool) float64 { return either(has[5], 0.75, 0.95) }},
}

func (g game) text() (text string) {
	for i := range g.rules {
		text += fmt.Sprintf("- Mind the part%d.\n", i)
	}
	for i := g.rules; i < g.rules+g.shots; i++ {
		text += fmt.Sprintf("\nQ: What of part%d.\nA: It is %d + 1 = %d. The answer is %[3]d.\n", i, 100+i, 101+i)
	}
	return strings.TrimSpace(text)
}

var minuend = regexp.MustCompile(`What is (\d+) less`)

func (g game) model(seed int64) *run.Model {
	return runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
		has := lists.Map(lists.Indices(g.rules+g.shots), func(i int) bool {
			return strings.Contains(r.Prompt, fmt.Sprintf("part%d.", i))
		})
		k, _ := strconv.Atoi(minuend.FindStringSubmatch(r.Prompt)[1])
		sum := sha256.Sum256(fmt.Append(nil, seed, r.Prompt))
		if g.wordings > 0 {
			sum = sha256.Sum256(fmt.Append(nil, seed, has, (k-7)/g.wordings))
		}
		luck := float64(binary.BigEndian.Uint16(sum[:])) / (1 << 16)
		if g.steady {
			luck = float64((k*37+int(seed))%g.problems) / float64(g.problems)
		}
		reply := runtest.Answer(fmt.Sprint(either(luck < g.accuracy(has), 7, 8)), 1)
		reply.Usage.Prompt = len(r.Prompt)
		return reply, nil
	})
}

func (g game) study(tb testing.TB, seed int64) *Study {
	tb.Helper()
	demo, err := prompt.Parse(g.text(), "")
	if err != nil {
		tb.Fatal(err)
	}
	s := &Study{
		Rules:  Rules{Demo: demo, Reward: reward.Correct, Margin: 0.1, Seed: seed},
		Given:  result.DemoOf(prompt.Named{Demo: demo}),
		Sample: runtest.Problems(g.problems),
	}
	if g.wordings > 0 {
		var data sample.Data
		for _, p := range sample.InDataOrder(s.Sample.Problems) {
			data.Rows = append(data.Rows, dataset.Problem{Question: p.Question, Answer: "7", Group: fmt.Sprint(len(data.Rows) / g.wordings)})
		}
		s.Sample, _ = data.Take(sample.Window{Limit: g.problems, Seed: seed}, notice.Ignore)
	}
	s.Widen("")
	return s
}

func adviceOf(a *result.Attribution) (letters string) {
	for _, e := range lists.Filter(a.Expressions, isLarger) {
		letters += map[string]string{result.Remove: "r", result.Keep: "k", result.Optional: "o", result.Open: "?"}[e.Advice]
	}
	return letters
}

// isFalse checks every decision against the game's own values and removals. Its calculations do nothing.
func (g game) isFalse(a *result.Attribution) bool {
	n := g.rules + g.shots
	table := make([]float64, 1<<n)
	for c := range table {
		table[c] = g.accuracy(lists.Map(lists.Indices(n), shapley.Coalition(c).Has))
	}
	wrong := func(e result.Effect, truth float64) bool {
		return e.Decision == result.Helps && truth < 1e-9 || e.Decision == result.Hurts && truth > -1e-9 ||
			e.Decision == result.Negligible && math.Abs(truth) > a.Within-1e-9
	}
	values, whole := shapley.Exact(n).Fits(table)[0].Values, len(table)-1
	for i, e := range a.Expressions {
		var value, removal float64
		if i < n {
			value, removal = values[i], table[whole^1<<i]-table[whole]
		}
		if wrong(e.Effect, value) || e.Removal != nil && wrong(e.Removal.Effect, removal) {
			return true
		}
	}
	return false
}

func TestAdviceFollowsTheRemovalWhateverTheValue(t *testing.T) {
	why := map[string]string{
		"any three of four":       "The harm of examples 1, 2, 3, 4 shows only beside the other parts.",
		"harm in shorter prompts": "The help of example 1 needs the other parts",
		"any one of eight":        "The other parts cover for examples",
	}
	for _, g := range lists.Filter(games, func(g game) bool { return g.want != "" }) {
		m := g.model(1)
		a, err := g.study(t, 1).Run(t.Context(), m)
		if err := cmp.Or(err, result.Check(a)); err != nil {
			t.Fatal(g.name, err)
		}
		if adviceOf(a) != g.want || g.isFalse(a) || !strings.Contains(a.Finding(), why[g.name]) {
			t.Errorf("%s: got %s, want %s. %s", g.name, adviceOf(a), g.want, a.Finding())
		}
		if paid := m.Ledger.Spent().Requests; a.Evaluations != paid || a.Usage.Graded != paid {
			t.Errorf("%s: %d evaluations and %d graded, for %d requests", g.name, a.Evaluations, a.Usage.Graded, paid)
		}
	}
}

func TestTheWholePromptIsListedAndItsCalculationsGiveCoSP(t *testing.T) {
	g := game{shots: 2, rules: 1, problems: 400, accuracy: func([]bool) float64 { return 1 }}
	a, err := g.study(t, 0).Run(t.Context(), runtest.NewModel(func(_ context.Context, r model.Request) (model.Reply, error) {
		return runtest.Answer(fmt.Sprint(either(strings.Contains(r.Prompt, "102 + 1"), 7, 8)), 1), nil
	}))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, e := range a.Expressions {
		got = append(got, fmt.Sprint(a.Name(i), " ", e.Shot, " ", e.Decision, " ", e.Advice))
	}
	want := []string{
		"rule 1 0 negligible optional", "example 1 0 negligible optional", "example 2 0 helps keep",
		"calculation 1 1 negligible ", "calculation 2 2 helps keep",
	}
	if !slices.Equal(got, want) || a.CoSP0 != 1 || a.NoE != 2 || a.SSV != 1 || a.CoSP0Range.High != 2 {
		t.Errorf("got %q, with a CoSP of %g of %d", got, a.CoSP0, a.NoE)
	}
	if r := a.Expressions[2].Removal; len(r.Breaks) != r.Problems || len(r.Fixes) != 0 || r.Mean != -1 {
		t.Errorf("%+v", r)
	}
}

func TestABadRuleIsNamedWithinACap(t *testing.T) {
	g := games[len(games)-1]
	m := g.model(2)
	m.Ledger.Caps.Requests = 1300
	a, err := g.study(t, 2).Run(t.Context(), m)
	if a == nil || !slices.Equal(a.WithStanding(result.Remove), []int{5}) || a.Expressions[5].Example.With.Correct {
		t.Fatal(a.Finding(), err)
	}
}

func TestARunThatStopsAmongTheShotsCountsNoCalculationAsDecided(t *testing.T) {
	m := games[0].model(1)
	m.Ledger.Caps.Requests = 200
	a, err := games[0].study(t, 1).Run(t.Context(), m)
	if !errors.Is(err, model.ErrCapped) || result.Check(a) != nil || len(a.Expressions) != 4 ||
		a.CoSP0Range != (result.Interval{High: 4}) || !a.SSVInterval.Low.IsNaN() {
		t.Errorf("%+v: %v", a, err)
	}
}

func TestAccuracyByLengthIsThatOfTheGame(t *testing.T) {
	a, err := games[0].study(t, 3).Run(t.Context(), games[0].model(3))
	if err != nil || len(a.Lengths) != 5 {
		t.Fatal(a, err)
	}
	if whole := a.Lengths[4]; whole.Accuracy != float64(a.Accuracy) {
		t.Errorf("the whole prompt is %v right, and %+v", a.Accuracy, whole)
	}
	for i, want := range []result.Float{0.3, 0.5, 0.7, 0.8, 0.45} {
		l := a.Lengths[i]
		longer := i == 0 || l.PromptTokens > a.Lengths[i-1].PromptTokens
		if l.Parts != float64(i) || l.Low > want || l.High < want || l.High-l.Low > 0.25 || !longer {
			t.Errorf("got %+v, want %g", l, want)
		}
	}
}

func TestARunThatGetsNothingRightStopsAndSaysWhy(t *testing.T) {
	for _, c := range []struct {
		rules int
		reply model.Reply
		want  string
	}{
		{2, runtest.Answer("8", 1), `replied "The answer is 8". That was read as "8".` + "\nIf the problem's answer"},
		{12, runtest.Answer("7.02", 1), "--tolerance"},
		{12, model.Reply{Text: "Let me think", Finish: model.TooLong}, "--max-tokens"},
		{100, model.Reply{Text: "Gladly!", Finish: model.Stopped}, "No answer was found in it.\nInstruction-tuned"},
		{5, model.Reply{Text: `{"a": 8, "b": 9}`, Finish: model.Stopped}, "--answer-field"},
	} {
		m := runtest.NewModel(func(context.Context, model.Request) (model.Reply, error) { return c.reply, nil })
		a, err := game{rules: c.rules, problems: 500}.study(t, 0).Run(t.Context(), m)
		if paid := m.Ledger.Spent().Requests; a != nil || err == nil || !strings.Contains(err.Error(), c.want) || paid > 300 {
			t.Errorf("%d rules, after %d requests: %v", c.rules, paid, err)
		}
	}
}

// BenchmarkAdvice reports the share of runs with all the right advice, and with any false decision or advice.
func BenchmarkAdvice(b *testing.B) {
	for _, g := range games {
		b.Run(g.name, func(b *testing.B) {
			var runs, right, wrong, requests float64
			for b.Loop() {
				a, err := g.study(b, int64(runs)).Run(b.Context(), g.model(int64(runs)))
				if err != nil {
					b.Fatal(err)
				}
				runs, requests = runs+1, requests+float64(a.Evaluations)
				right, wrong = right+stats.OneIf(adviceOf(a) == g.want), wrong+stats.OneIf(g.isFalse(a))
			}
			if g.want != "" {
				b.ReportMetric(100*right/runs, "%right")
			}
			b.ReportMetric(100*wrong/runs, "%false")
			b.ReportMetric(requests/runs, "requests")
		})
	}
}
