package reward

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// evaluate has a model give one reply to every request, on a problem whose answer is 12.
func evaluate(t *testing.T, r *Reward, abilities model.Abilities, replies ...model.Reply) (Result, error) {
	gold, err := answer.ParseGold("12", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	backend := model.Func(func(context.Context, model.Request) (model.Reply, error) {
		if len(replies) == 0 {
			t.Fatalf("%s made one request too many", r.Name)
		}
		next := replies[0]
		replies = replies[1:]
		return next, nil
	})
	return r.Evaluate(t.Context(), backend, Question{Problem: &sample.Problem{Gold: gold}, Model: abilities})
}

func digits(first, second string) model.Reply {
	return model.Reply{Text: first + second, Tokens: []answer.Token{{Text: first, Score: -0.2}, {Text: second, Score: -0.6}}}
}

func TestEachRewardsValue(t *testing.T) {
	want := map[*Reward]struct{ right, wrong float64 }{
		Correct:    {1, 0},
		Confidence: {math.Exp(-0.4), 0},
		Logprob:    {-0.4, 0},
		Logit:      {-0.4, 0},
		Likelihood: {-0.4, -0.4},
	}
	for _, r := range table {
		right, errRight := evaluate(t, r, model.Abilities{}, digits("1", "2"))
		wrong, errWrong := evaluate(t, r, model.Abilities{}, digits("1", "3"))
		got := []float64{right.Value, wrong.Value}
		if errRight != nil || errWrong != nil || !floats.EqualApprox(got, []float64{want[r].right, want[r].wrong}, 1e-12) {
			t.Errorf("%s gives %v, want %v: %v, %v", r.Name, got, want[r], errRight, errWrong)
		}
	}
}

func TestAMissingScoreIsAskedForOrIsAnError(t *testing.T) {
	bare := model.Reply{Text: "12"}
	for _, r := range table {
		if _, err := evaluate(t, r, model.Abilities{}, bare); errors.Is(err, model.ErrUnanswerable) == r.IgnoresLogprobs {
			t.Errorf("%s without scores gives %v", r.Name, err)
		}
	}
	result, err := evaluate(t, Logprob, model.Abilities{Scores: true}, bare, digits("1", "2"))
	if err != nil || !(math.Abs(result.Value+0.4) < 1e-12) {
		t.Errorf("scoring the answer gives %v, %v", result.Value, err)
	}
}

func TestAutoFollowsTheModel(t *testing.T) {
	for abilities, want := range map[model.Abilities]*Reward{{Logprobs: true}: Confidence, {Logits: true}: Correct, {}: Correct} {
		if got, err := Choose("auto", abilities, nil, notice.Ignore); got != want {
			t.Errorf("%+v gives %v, %v", abilities, got, err)
		}
	}
	if _, err := Choose("likelihood", model.Abilities{Logprobs: true}, nil, notice.Ignore); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestThinkingThatTheTemplateOpenedIsNoAnswer(t *testing.T) {
	const thought = "Perhaps the answer is 12. But wait, "
	for _, c := range []struct {
		reply model.Reply
		want  bool
	}{
		{model.Reply{Text: thought, Finish: model.TooLong}, false},
		{model.Reply{Text: "Hm.</think>" + thought, Finish: model.TooLong}, true},
		{model.Reply{Text: thought, Thinking: "Hm.", Finish: model.TooLong}, true},
		{model.Reply{Text: thought, Usage: model.Usage{Reasoning: 40}, Finish: model.TooLong}, true},
		{model.Reply{Text: "The answer is 12.", Finish: model.Stopped}, true},
	} {
		if got, err := evaluate(t, Correct, model.Abilities{Thinks: true}, c.reply); err != nil || got.Correct != c.want {
			t.Errorf("%+v gives %+v, %v", c.reply, got, err)
		}
	}
}

func TestAnAnswerWhoseTokensWereWithheldIsScoredAgain(t *testing.T) {
	partial := digits("１", "２")
	partial.Usage.Completion = 4
	whole := model.Reply{Tokens: []answer.Token{{Score: -1}, {Score: -0.2}, {Score: -1}, {Score: -0.6}}}
	result, err := evaluate(t, Logprob, model.Abilities{Scores: true}, partial, whole)
	if err != nil || !(math.Abs(result.Value+0.7) < 1e-12) {
		t.Errorf("got %v, %v", result.Value, err)
	}
}
