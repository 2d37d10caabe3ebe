package endpoint

import (
	"context"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
)

// madeUp is a server with its own penalty, version route and scoring route.
type madeUp struct{ standard }

func (madeUp) traits() traits {
	return traits{kind: "made-up", owner: "acme", startInFlight: 3, mostInFlight: 5, penaltyField: "echo_penalty"}
}

func (madeUp) describe(ctx context.Context, c *Client, s *Server, _ listedModel) error {
	return c.getOptional(ctx, "/release", &s.Version)
}

func (m madeUp) scorers() []scorer {
	return append([]scorer{{name: "rate", chat: m.rate}}, m.standard.scorers()...)
}

func (madeUp) rate(ctx context.Context, c *Client, _ Profile, r model.Request) (model.Reply, error) {
	token := answer.Token{Text: r.Target}
	err := c.post(ctx, "/rate", fields{"text": r.Target}, &token.Score)
	return model.Reply{Tokens: []answer.Token{token}}, err
}

func TestADialectNeedsOnlyALineInTheTable(t *testing.T) {
	known := dialects
	dialects = append(slices.Clone(known), madeUp{})
	t.Cleanup(func() { dialects = known })

	c := mock(t, Config{}, routes{
		"/v1/models": says(200, `{"data":[{"id":"m","owned_by":"acme"}]}`),
		"/release":   says(200, `"2.0"`),
		"/rate":      says(200, `-1.5`),
		chatRoute:    says(200, five),
	})
	p := probe(t, c)
	if p.Kind != "made-up" || p.Version != "2.0" || p.Scoring != "rate" || !p.CanScoreChat() {
		t.Errorf("got %+v", p)
	}
	if start, most := p.Concurrency(); start != 3 || most != 5 {
		t.Errorf("%d to %d in flight", start, most)
	}
	if body := bodyOf(t, p, question); body["echo_penalty"] != 1.0 {
		t.Errorf("sends %v", body)
	}
	if got := scores(t, c, p, question.Scoring("", "5")); !slices.Equal(got, []float64{-1.5}) {
		t.Errorf("scores %v", got)
	}
}

func TestWhatEachKindOfServerAnswers(t *testing.T) {
	type answers struct {
		start, most                             int
		scoringAPI                              string
		scoresChat, namedByHost, anyName, local bool
	}
	for kind, want := range map[string]answers{
		VLLM:      {start: 64, most: 1024, scoresChat: true},
		SGLang:    {start: 64, most: 1024, scoresChat: true},
		LlamaCpp:  {start: 16, most: 1024, scoresChat: true, anyName: true, local: true},
		Ollama:    {start: 4, most: 16, local: true},
		Other:     {start: 16, most: 1024, scoringAPI: Completions, namedByHost: true},
		"unknown": {start: 16, most: 1024, scoringAPI: Completions},
	} {
		s := Server{Kind: kind}
		got := answers{
			scoringAPI:  s.ScoringAPI(),
			scoresChat:  s.CanScoreChat(),
			namedByHost: s.IsNamedByHost(),
			anyName:     s.TakesAnyName(),
			local:       s.RunsLocally(),
		}
		got.start, got.most = s.Concurrency()
		if got != want {
			t.Errorf("%s gives %+v", kind, got)
		}
		s.Slots = 7
		if start, most := s.Concurrency(); start != 7 || most != 7 {
			t.Errorf("%s with 7 slots has %d to %d in flight", kind, start, most)
		}
	}
}
