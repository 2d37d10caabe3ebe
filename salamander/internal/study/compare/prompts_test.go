package compare

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

var accuracyAndProblem = regexp.MustCompile(`(?s)right (\d+)%.*What is (\d+)`)

// mock is right as often as its prompt says, plus a shift. On a share of the problems each prompt has its own luck,
// and on the others a better prompt gets right all that a worse one does.
func mock(seed int, shift, independent float64) model.Func {
	draw := func(of ...any) float64 {
		sum := sha256.Sum256(fmt.Append(nil, seed, of))
		return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
	}
	return func(_ context.Context, r model.Request) (model.Reply, error) {
		found := accuracyAndProblem.FindStringSubmatch(r.Prompt)
		percent, _ := strconv.ParseFloat(found[1], 64)
		luck := draw(found[2])
		if draw(found[2], "kind") < independent {
			luck = draw(r.Prompt)
		}
		if luck < percent/100+shift {
			return runtest.Answer("7", 1), nil
		}
		return runtest.Answer("8", 1), nil
	}
}

func study(problems sample.Sample, margin float64, percents ...int) Prompts {
	p := Prompts{Sample: problems, Margin: margin}
	for i, percent := range percents {
		parsed, _ := prompt.Parse(fmt.Sprintf("Be right %d%% of the time.\n\nQ: Twice %d?\nA: It is %d.", percent, i, 2*i), "")
		p.Parsed, p.Demos = append(p.Parsed, parsed), append(p.Demos, result.DemoOf(prompt.Named{Demo: parsed}))
	}
	return p
}

func compared(t testing.TB, p Prompts, source model.Func) *result.Comparison {
	t.Helper()
	c, err := p.Run(t.Context(), runtest.NewModel(source))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEachVariantStopsOnceItIsDecided(t *testing.T) {
	c := compared(t, study(runtest.Problems(1000), 0.1, 60, 10, 60, 75), mock(1, 0, 0))
	baseline, requests := c.Variants[0], 0
	for i, want := range []string{"", result.Hurts, result.Negligible, result.Helps} {
		v := c.Variants[i]
		requests += v.Problems
		if gain := float64(len(v.Fixes)-len(v.Breaks)) / float64(v.Problems); v.Decision != want || v.Name != fmt.Sprint("prompt ", i+1) ||
			math.Abs(gain-v.Difference) > 1e-9 || len(v.Cases) != v.Changed || v.Problems > baseline.Problems {
			t.Errorf("variant %d: %+v", i, v)
		}
	}
	broken := c.Variants[1].Cases[0]
	if c.Variants[1].Problems != 63 || baseline.Problems > 200 || c.Usage.Requests != requests || c.Data.Used != baseline.Problems ||
		broken.Fixed || broken.Before != "7" || broken.After != "8" {
		t.Errorf("%s %+v %+v", c.Finding(), c.Usage, broken)
	}
}

func TestModelsAreCompared(t *testing.T) {
	p, first := study(runtest.Problems(300), 0.1, 80), runtest.NewModel(mock(1, 0, 0))
	p.Others = func(context.Context) ([]*run.Model, error) {
		return []*run.Model{runtest.AddModel(first.Run, mock(1, -0.4, 0)), runtest.AddModel(first.Run, mock(1, 0, 0))}, nil
	}
	c, err := p.Run(t.Context(), first)
	if err != nil || c.Variants[1].Decision != result.Hurts || c.Variants[2].Decision != result.Negligible {
		t.Errorf("%+v: %v", c, err)
	}
}

func TestASmallLossPassesAGateThatAllowsIt(t *testing.T) {
	p := study(runtest.Problems(3000), 0.1, 80, 73)
	if c := compared(t, p, mock(2, 0, 0)); c.Variants[1].Decision != result.Hurts || c.CheckLoss(0.1) == nil {
		t.Errorf("without the gate: %s", c.Finding())
	}
	p.Gate = true
	if c := compared(t, p, mock(2, 0, 0)); c.Variants[1].Decision != result.Hurts || c.CheckLoss(0.1) != nil {
		t.Errorf("with it: %s", c.Finding())
	}
}

func TestAsManyProblemsAsAGateAsksForWillDo(t *testing.T) {
	const runs = 20
	passed := 0
	for seed := range runs {
		few := study(runtest.Problems(40), 0.1, 70, 70)
		err := compared(t, few, mock(seed, 0, 0.3)).CheckLoss(0.1)
		if asked := regexp.MustCompile(`about (\d+) would do`).FindStringSubmatch(fmt.Sprint(err)); asked != nil {
			n, _ := strconv.Atoi(asked[1])
			err = compared(t, study(runtest.Problems(n), 0.1, 70, 70), mock(seed, 0, 0.3)).CheckLoss(0.1)
		}
		if err == nil {
			passed++
		}
	}
	if passed < 0.8*runs {
		t.Errorf("%d of %d runs passed", passed, runs)
	}
}

func TestPromptsThatGetNothingRightAreNotCalledEqual(t *testing.T) {
	m := runtest.NewModel(mock(1, 0, 0))
	c, err := study(runtest.Problems(1000), 0.01, 0, 0).Run(t.Context(), m)
	if c != nil || !errors.Is(err, run.ErrNothingRight) || m.Tally.Graded > 300 {
		t.Errorf("after %d replies: %v", m.Tally.Graded, err)
	}
}

func TestProblemsThatFailWithOneVariantDoNotPassAGate(t *testing.T) {
	answers, refused := mock(1, 0, 0), regexp.MustCompile(`(?s)Twice 1.*What is \d*[1-4] less`)
	c := compared(t, study(runtest.Problems(300), 0.1, 80, 80), func(ctx context.Context, r model.Request) (model.Reply, error) {
		if refused.MatchString(r.Prompt) {
			return model.Reply{}, model.ErrUnanswerable
		}
		return answers(ctx, r)
	})
	if c.Variants[1].Decision != result.Open || c.CheckLoss(0.1) == nil || c.Status != result.Partial {
		t.Errorf("%s %+v", c.Finding(), c.LeftOut)
	}
}

// BenchmarkPrompts runs mocks with 1,000 problems at hand. Give it -benchtime 200x.
func BenchmarkPrompts(b *testing.B) {
	problems := runtest.Problems(1000)
	for _, c := range []struct {
		name     string
		percents []int
	}{
		{"six equal", []int{70, 70, 70, 70, 70, 70}}, {"two equal", []int{70, 70}},
		{"85 to 70", []int{85, 70}}, {"65 to 50", []int{65, 50}}, {"80 to 70", []int{80, 70}},
	} {
		for _, independent := range []float64{0.3, 1} {
			b.Run(fmt.Sprintf("%s/independent=%g", c.name, independent), func(b *testing.B) {
				p := study(problems, 0.1, c.percents...)
				p.Gate = c.percents[0]-c.percents[1] == 10 // at the margin, where a gate is most easily misled
				var requests, differ, pass []float64
				for b.Loop() {
					found := compared(b, p, mock(len(requests), 0, independent))
					requests = append(requests, float64(found.Usage.Requests))
					differ = append(differ, stats.OneIf(slices.ContainsFunc(found.Variants, func(v result.Variant) bool { return v.Change().HasSign() })))
					pass = append(pass, stats.OneIf(found.CheckLoss(0.1) == nil))
				}
				slices.Sort(requests)
				b.ReportMetric(requests[len(requests)/2], "median-requests")
				b.ReportMetric(100*stat.Mean(differ, nil), "%differ")
				b.ReportMetric(100*stat.Mean(pass, nil), "%pass")
			})
		}
	}
}
