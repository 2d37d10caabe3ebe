package salamander_test

import (
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

const realModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// realLab serves the real model from the user's home folder, with an empty cache of its own.
func realLab(t *testing.T, engine string) (salamander.Lab, *local.Server) {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a real server and model")
	}
	server, err := local.Start(t.Context(), &local.Options{Model: realModel, Engine: engine})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	return salamander.Lab{URL: server.URL, APIKey: server.APIKey, Model: server.Model, Home: t.TempDir(), MaxTokens: 100}, server
}

func TestRealLlamaServer(t *testing.T) {
	lab, _ := realLab(t, "llama.cpp")
	demo, problems := must(lab.LoadDemo(t.Context(), "starter:demos:6", nil)), must(lab.LoadProblems(t.Context(), "starter:level1"))

	d := must(lab.Doctor(t.Context()))
	if d.Endpoint.Server != "llama.cpp" || len(d.APIs) != 2 || !slices.Contains(d.Rewards, "likelihood") || d.Thinks || d.Context != 4096 {
		t.Errorf("doctor: %+v", d)
	}

	a := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 5}))
	if a.Reward != "confidence" || a.Accuracy < 0.4 || warned(a, "no-signal") || a.Usage.Requests != 20 || !near(a.SSV, a.Full-a.Empty) {
		t.Errorf("confidence: %+v", a)
	}
	for _, p := range a.Problems {
		if p.Correct != (p.Full > 0) || p.Full >= 1 {
			t.Errorf("problem %+v", p)
		}
	}

	// A worked example in the problems' own style makes their solutions likelier, and a solution of nonsense is far less likely.
	sound := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 2, Reward: "likelihood"}))
	for i := range problems.Rows {
		problems.Rows[i].Solution = "Velvet × quorum ÷ 😀 pickle"
	}
	nonsense := must(byProblem(t.Context(), lab, demo, problems, &options{Limit: 1, Reward: "likelihood"}))
	if !(sound.SSV > 0 && sound.Full >= -2 && nonsense.Full <= sound.Full-2) {
		t.Errorf("likelihood: %v to %v, and %v for nonsense", sound.Empty, sound.Full, nonsense.Full)
	}

	problems.Rows = []salamander.Problem{{Question: strings.Repeat("1 ", 5000), Answer: "1"}}
	if _, err := lab.Evaluate(t.Context(), demo, problems, nil); err == nil || !strings.Contains(err.Error(), "fewer shots") {
		t.Errorf("a prompt that is too long gives %v", err)
	}
}

// Scoring a greedy reply must give back the log-probabilities that generation gave.
func TestRealScoresMatchGeneration(t *testing.T) {
	lab, server := realLab(t, "llama.cpp")
	demo := must(lab.LoadDemo(t.Context(), "starter:demos:1", nil))
	problem := salamander.Problem{Question: "Tom has 4 pens and gets 3 more. How many pens has he?", Answer: "7"}
	must(lab.Doctor(t.Context()))
	request := must(http.NewRequest(http.MethodPost, server.URL+"/chat/completions", strings.NewReader(string(must(lab.Request(t.Context(), demo, []int{0}, problem, 0))))))
	request.Header.Set("Authorization", "Bearer "+server.APIKey)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var reply struct {
		Choices []struct {
			Logprobs struct {
				Content []struct {
					Token   string
					Logprob float64
				}
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		t.Fatal(err)
	}
	sum, n := 0.0, 0.0
	for _, token := range reply.Choices[0].Logprobs.Content {
		if token.Token != "" {
			problem.Solution, sum, n = problem.Solution+token.Token, sum+token.Logprob, n+1
		}
	}
	if !strings.Contains(problem.Solution, "answer is") {
		t.Fatalf("the reply %q does not follow the demo", problem.Solution)
	}
	a := must(byProblem(t.Context(), lab, demo, salamander.Problems{Rows: []salamander.Problem{problem}}, &options{Reward: "likelihood"}))
	if !(math.Abs(a.Full-sum/n) <= 0.02) {
		t.Errorf("scored %v, generated %v", a.Full, sum/n)
	}
}
