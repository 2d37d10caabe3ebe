package salamander_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// A thoroughModel is a mock that one calculation makes work longer, and be right 90% of the time and not 50%.
type thoroughModel struct {
	needs  int // tokens
	hidden bool
	loops  bool
	finish string // of a reply that is cut off
	most   int    // the largest cap that it takes

	mu   sync.Mutex
	caps map[int]int // the requests with each
}

func (m *thoroughModel) lab(t *testing.T) salamander.Lab {
	m.caps = map[int]int{}
	const calculation = "2 + 3 = 5"
	model := salamandertest.Model{Problems: testProblems(400).Rows, Noisy: true, Base: 0.5, Values: map[string]float64{calculation: 0.4}}
	model.Intercept = func(w http.ResponseWriter, r *http.Request, _ int) bool {
		isLong := asks(r, calculation)
		var request struct {
			Cap int `json:"max_tokens"`
		}
		json.NewDecoder(r.Body).Decode(&request)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.caps[request.Cap]++
		if m.most > 0 && request.Cap > m.most {
			answers(400, `{"error": {"message": "max_tokens is too large. This model supports at most so many."}}`)(w, r)
			return true
		}
		if !isLong || request.Cap >= m.needs {
			return false
		}
		text := "Let me check that"
		if m.hidden {
			text = ""
		} else if m.loops {
			text = strings.Repeat("Let me check that. ", 50)
		}
		fmt.Fprintf(w, `{"choices": [{"finish_reason": %q, "message": {"content": %q}}], "usage": {"prompt_tokens": 9, "completion_tokens": %d}}`, cmp.Or(m.finish, "max_tokens"), text, request.Cap)
		return true
	}
	lab, _ := mockLab(t, model)
	return lab
}

func TestADefaultCapGrowsUntilTheReplyEnds(t *testing.T) {
	for _, hidden := range []bool{false, true} {
		m := &thoroughModel{needs: 3000, hidden: hidden}
		lab := m.lab(t)
		for _, lab.Offline = range []bool{false, true} {
			a := must(byProblem(t.Context(), lab, testDemo(), testProblems(100), &options{Reward: "correct", Limit: 100}))
			if e := a.Expressions[0]; e.Decision != salamander.Helps || math.Abs(e.Mean-0.4) > 0.1 || warned(a, "truncated") {
				t.Errorf("%+v, with %v", e, a.Warnings)
			}
		}
		if want := map[int]int{512: 800, 2048: 400, 8192: 400}; !maps.Equal(m.caps, want) {
			t.Errorf("the caps were %v", m.caps)
		}
	}
}

func TestARepliesRoomIsFoundOnAnyServer(t *testing.T) {
	for name, m := range map[string]*thoroughModel{"that calls the cap a stop": {needs: 700, finish: "stop"}, "with a limit that it does not tell": {needs: 700, most: 1000}} {
		if e := must(m.lab(t).Evaluate(t.Context(), testDemo(), testProblems(50), nil)); e.Accuracy < 0.8 || len(e.Warnings) > 0 {
			t.Errorf("one %s gives %v, with %v", name, e.Accuracy, e.Warnings)
		}
	}
}

func TestALoopGetsNoMoreRoom(t *testing.T) {
	m := &thoroughModel{needs: 3000, loops: true}
	a := must(byProblem(t.Context(), m.lab(t), testDemo(), testProblems(50), &options{Reward: "correct"}))
	if len(m.caps) != 1 || a.Expressions[0].Decision != salamander.Hurts || a.Usage.Looping != 200 {
		t.Errorf("%v gives %+v and %+v", m.caps, a.Expressions[0], a.Usage)
	}
}

func TestCutRepliesDecideNothing(t *testing.T) {
	holds := func(i result.Interval, truth float64) bool {
		return float64(i.Low) <= truth && truth <= float64(i.High)
	}
	for name, maxTokens := range map[string]int{"the user's cap": 100, "the largest default": 0} {
		t.Run(name, func(t *testing.T) {
			m := &thoroughModel{needs: 40_000}
			lab, problems := m.lab(t), testProblems(400)
			lab.MaxTokens = maxTokens

			a := must(byProblem(t.Context(), lab, testDemo(), problems, &options{Reward: "correct"}))
			if e := a.Expressions[0]; e.Decision != salamander.Open || !holds(e.Interval, 0.4) ||
				!holds(a.AccuracyInterval, 0.9) || !holds(a.SSVInterval, 0.4) || !warned(a, "truncated") || warned(a, "no-answer") {
				t.Errorf("%+v, %v, with %v", e, a.AccuracyInterval, a.Warnings)
			}
			if want := map[int][]int{100: {100}, 0: {512, 2048, 8192, 32768}}[maxTokens]; !slices.Equal(slices.Sorted(maps.Keys(m.caps)), want) {
				t.Errorf("the caps were %v", m.caps)
			}

			longer := must(salamander.ParseDemo(strings.Replace(demoText, "First", "First 1 + 1 = 2, 7 - 4 = 3 and", 1), nil))
			for player, demo := range map[int]*salamander.Demo{0: testDemo(), 2: longer} {
				d := must(lab.Decide(t.Context(), demo, problems, &salamander.DecideOptions{Within: 0.1, Reward: "correct"}))
				if e := d.Expressions[player]; e.Decision != salamander.Open || !holds(e.Interval, 0.4) || d.Data.Used > 100 || d.Next != nil {
					t.Errorf("%+v on %d problems", e, d.Data.Used)
				}
			}

			e := must(lab.Evaluate(t.Context(), testDemo(), problems, nil))
			if !holds(e.Conditions[0].Interval, 0.9) || !holds(e.Conditions[1].DifferenceInterval, -0.4) {
				t.Errorf("%+v", e.Conditions)
			}
			lab.MaxTokens = 50_000
			whole := must(lab.Evaluate(t.Context(), testDemo(), problems, nil))
			lab.MaxTokens = maxTokens
			if c := must(salamander.Compare(e, whole)); !holds(c.Accuracy.Difference.Interval, 0) {
				t.Errorf("the model differs from itself by %+v", c.Accuracy.Difference)
			}

			p := must(lab.Perturb(t.Context(), testDemo(), problems, &salamander.ExperimentOptions{Limit: 8, HeldOut: 30, NoDeletions: true}))
			if p.Needed.Decided || strings.Contains(p.Finding(), "ruled out") {
				t.Error(p.Finding())
			}
			if e.Decoding.Grows != (maxTokens == 0) {
				t.Errorf("the record is %+v", e.Decoding)
			}

			r := must(lab.Refine(t.Context(), testDemo(), problems, &salamander.RefineOptions{Limit: 120}))
			if r.Improved {
				t.Errorf("refine made %+v", r.Edits)
			}
		})
	}
}

func TestAFewCutRepliesLeaveALargeEffectDecided(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		cut := asks(r, "twice 7?")
		if cut {
			io.WriteString(w, `{"choices": [{"finish_reason": "length", "message": {"content": "Well"}}]}`)
		}
		return cut
	}})
	lab.MaxTokens = 50
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(100), &options{Limit: 100}))
	if e := a.Expressions[0]; e.Decision != salamander.Helps || a.Status != result.Complete || !near(a.Problems[6].Unfinished.Values[0].Above, 1) {
		t.Errorf("%+v", e)
	}
}

func TestManyProblemsLeftOutWidenTheIntervals(t *testing.T) {
	for failing, many := range map[int]bool{2: false, 30: true} {
		lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
			for i := 1; i <= failing; i++ {
				if asks(r, fmt.Sprintf("twice %d?", i)) && asks(r, "2 + 3 = 5") {
					answers(400, `{"error": {"message": "the prompt is too long"}}`)(w, r)
					return true
				}
			}
			return false
		}})
		e := must(lab.Evaluate(t.Context(), testDemo(), testProblems(50), nil))
		if left := e.LeftOut; len(left.Problems) != failing || !near(left.Share, float64(failing)/50) || left.IsMany() != many ||
			(e.Conditions[0].Low < 0.4) != many || len(e.Warnings) > 2 {
			t.Errorf("%+v gives %+v, with %v", left, e.Conditions[0], e.Warnings)
		}
		if strings.HasPrefix(e.Finding(), "60% of the problems") != many {
			t.Error(e.Finding())
		}
		a := must(byProblem(t.Context(), lab, testDemo(), testProblems(50), nil))
		d := must(lab.Decide(t.Context(), testDemo(), testProblems(50), &salamander.DecideOptions{Within: 0.2}))
		if (a.Expressions[0].Decision == salamander.Open) != many || (d.Expressions[0].Decision == salamander.Open) != many {
			t.Errorf("with %d left out: %+v and %+v", failing, a.Expressions[0], d.Expressions[0])
		}
	}
}
