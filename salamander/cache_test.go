package salamander_test

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestAFinishedRunRepeatsForFree(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Noisy: true})
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return byProblem(t.Context(), lab, testDemo(), testProblems(20), &options{Limit: 5})
	}))
	first := must(byProblem(t.Context(), lab, testDemo(), testProblems(20), &options{Limit: 5}))
	if plan.Missing != 40 || server.Requests() != 40 || plan.PromptTokens == 0 {
		t.Errorf("planned %+v, and sent %d", plan, server.Requests())
	}
	if plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return byProblem(t.Context(), lab, testDemo(), testProblems(20), &options{Limit: 7})
	})); plan.Cached != 40 || plan.Missing != 16 {
		t.Errorf("a larger limit plans %+v", plan)
	}
	server.Close()

	moved, newServer := mockLab(t, salamandertest.Model{Noisy: true})
	moved.Home = lab.Home
	offline, nowhere := lab, salamander.Lab{Home: lab.Home, Offline: true}
	offline.Offline = true
	for name, again := range map[string]salamander.Lab{"on a new port": moved, "offline": offline, "offline without a URL": nowhere} {
		a := must(byProblem(t.Context(), again, testDemo(), testProblems(20), &options{Limit: 5}))
		if !reflect.DeepEqual(a.Problems, first.Problems) || a.Usage.CacheHits != 40 || newServer.Requests() > 0 {
			t.Errorf("%s: %+v", name, a.Usage)
		}
	}
	if _, err := byProblem(t.Context(), offline, testDemo(), testProblems(20), nil); err == nil || !strings.Contains(err.Error(), "not stored") {
		t.Errorf("a missing reply gives %v", err)
	}
}

func TestTheKeyHoldsEverySettingThatChangesAReply(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	other, _ := mockLab(t, salamandertest.Model{Name: "other"})
	must(lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil))
	for name, change := range map[string]func(*salamander.Lab){
		"model": func(l *salamander.Lab) { l.URL = other.URL }, "tag": func(l *salamander.Lab) { l.CacheTag = "b" },
		"api": func(l *salamander.Lab) { l.API = "completions" }, "system": func(l *salamander.Lab) { l.System = "Be brief." },
		"cap": func(l *salamander.Lab) { l.MaxTokens = 9 }, "temperature": func(l *salamander.Lab) { l.Temperature = 1 },
		"reasoning": func(l *salamander.Lab) { l.Reasoning = "low" }, "extra": func(l *salamander.Lab) { l.ExtraBody = map[string]any{"top_k": 1} },
	} {
		changed := lab
		change(&changed)
		if e := must(changed.Evaluate(t.Context(), testDemo(), testProblems(1), nil)); e.Usage.CacheHits > 0 {
			t.Errorf("another %s reused replies", name)
		}
	}
}

func TestAStoppedRunGoesOn(t *testing.T) {
	cleanLab, _ := mockLab(t, salamandertest.Model{Noisy: true})
	clean := must(byProblem(t.Context(), cleanLab, testDemo(), testProblems(20), nil))
	for _, status := range []string{result.Interrupted, result.Failed} {
		ctx, cancel := context.WithCancel(t.Context())
		var healed atomic.Bool
		lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
			if n <= 100 || healed.Load() {
				return false
			}
			if status == result.Interrupted {
				cancel()
			}
			http.Error(w, "out of memory", http.StatusInternalServerError)
			return true
		}})
		lab.Retries, lab.Concurrency = -1, 1
		part, err := byProblem(ctx, lab, testDemo(), testProblems(20), nil)
		cancel()
		if err == nil || errors.Is(err, context.Canceled) != (status == result.Interrupted) || part.Status != status {
			t.Fatalf("%s: %v, %+v", status, err, part)
		}
		// What is reported is a run from the start of the shuffle, with no failure scored as wrong.
		if want := must(byProblem(t.Context(), cleanLab, testDemo(), testProblems(20), &options{Limit: len(part.Problems)})); !reflect.DeepEqual(part.Problems, want.Problems) {
			t.Errorf("%s: the part is %+v", status, part.Problems)
		}
		healed.Store(true)
		if whole := must(byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)); !reflect.DeepEqual(whole.Problems, clean.Problems) || whole.Usage.Requests != 60 {
			t.Errorf("%s: going on took %d requests", status, whole.Usage.Requests)
		}
	}
}

func TestAProblemThatCannotBeAnsweredIsLeftOut(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
		if n == 3 {
			http.Error(w, `{"error":{"message":"invalid UTF-8 byte"}}`, http.StatusInternalServerError)
		}
		return n == 3
	}})
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(4), nil))
	if a.Status != result.Partial || len(a.Problems) != 3 || !warned(a, "problem-failed") || !near(a.Expressions[0].Mean, 0.3) {
		t.Errorf("got %+v", a)
	}
}

func TestOpenAIKeyGoesOnlyToItsOwnURL(t *testing.T) {
	var key atomic.Value
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		key.Store(r.Header.Get("Authorization"))
		return false
	}})
	t.Setenv("OPENAI_API_KEY", "sk-secret")
	for base, want := range map[string]string{"": "", "http://127.0.0.1:1/v1": "", lab.URL + "/": "Bearer sk-secret"} {
		t.Setenv("OPENAI_BASE_URL", base)
		lab.Home = t.TempDir()
		if must(lab.Evaluate(t.Context(), testDemo(), testProblems(1), nil)); key.Load() != want {
			t.Errorf("with OPENAI_BASE_URL=%q the server got %q", base, key.Load())
		}
	}
}
