package salamander_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func smallPerturbation(t *testing.T) *salamander.ExperimentOptions {
	return &salamander.ExperimentOptions{Limit: 4, HeldOut: 4, Results: t.TempDir()}
}

func TestSavedValuesKeepTheRewardThatAutoStoodFor(t *testing.T) {
	o := smallPerturbation(t)
	for _, want := range []string{"confidence", "correct"} { // the server stops giving log-probabilities
		lab, _ := mockLab(t, salamandertest.Model{NoLogprobs: want == "correct"})
		demos := []*salamander.Demo{testDemo(), must(salamander.ParseDemo(demoText+" Done.", nil))}
		r := must(lab.Rank(t.Context(), demos, testProblems(20), o))
		// The mock is always right, so only its confidence varies.
		if ssv := map[string]float64{"confidence": 0.2}[want]; r.Reward != want || !near(r.Demos[0].SSV, ssv) {
			t.Errorf("SSV is %v under %s, want %v under %s", r.Demos[0].SSV, r.Reward, ssv, want)
		}
	}
}

func TestAnExperimentWithAFailedProblemIsShownAgain(t *testing.T) {
	clean, _ := mockLab(t, salamandertest.Model{Noisy: true})
	shuffled := func(skip int) string {
		return must(byProblem(t.Context(), clean, testDemo(), testProblems(20), &salamander.AttributeOptions{Skip: skip, Limit: 1})).Problems[0].Question
	}
	for part, question := range map[string]string{"values": shuffled(1), "answers": shuffled(5)} {
		lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Strength: func(string, salamander.Problem) float64 { return 0.5 }})
		lab.URL = refusing(t, lab.URL, question)
		o := smallPerturbation(t)
		first := must(lab.Perturb(t.Context(), testDemo(), testProblems(20), o))
		for _, lab.Offline = range []bool{true, false} {
			again, err := lab.Perturb(t.Context(), testDemo(), testProblems(20), o)
			if err != nil {
				t.Errorf("in the %s, offline %v: %v", part, lab.Offline, err)
			} else if again.Finding() != first.Finding() || again.Status != result.Partial || !warned(again, "problem-failed") {
				t.Errorf("in the %s, offline %v: it is %s: %s", part, lab.Offline, again.Status, again.Finding())
			}
		}
	}
}

// refusing returns the URL of a server that finds one question too long, and passes the rest on.
func refusing(t *testing.T, target, question string) string {
	base := must(url.Parse(target))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: base.Scheme, Host: base.Host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		if bytes.Contains(body, []byte(question)) {
			http.Error(w, `{"error": {"message": "This model's maximum context length is 8 tokens"}}`, http.StatusBadRequest)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + base.Path
}
