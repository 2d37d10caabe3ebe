package endpoint

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestFailures(t *testing.T) {
	for _, c := range []struct {
		status   int
		body     string
		attempts int32
		want     string
	}{
		{200, `{"error":{"message":"overloaded","code":502}}`, 2, "HTTP 502: overloaded"},
		{200, `{"error":{"message":"bad field","code":400}}`, 1, "bad field"},
		{200, `{"choices":[{"mess`, 2, "not a completion"},
		{409, `{"error":{"message":"lock timed out"}}`, 2, "HTTP 409"},
		{404, `{"error":{"message":"This model is only supported in v1/responses"}}`, 1, "Responses API"},
		{502, `<html><style>p{}</style><h1>Bad Gateway</h1></html>`, 2, "HTTP 502: Bad Gateway"},
		{400, `{"object":"error","message":"maximum context length is 8"}`, 1, "fewer shots"},
		{400, `[{"error":{"message":"Unknown name"}}]`, 1, "HTTP 400: Unknown name"},
		{401, `{"error":{"message":"bad key sk-secret"}}`, 1, "bad key [hidden]; set SALAMANDER_API_KEY"},
		{429, `{"error":{"message":"quota","type":"insufficient_quota"}}`, 1, "add credit"},
		{500, `{"error":{"message":"invalid UTF-8 byte"}}`, 1, "UTF-8"},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			var attempts atomic.Int32
			config := Config{Retries: 1, APIKey: "sk-secret"}
			client := mock(t, config, routes{chatRoute: func(w http.ResponseWriter, r *http.Request, body object) {
				attempts.Add(1)
				says(c.status, c.body)(w, r, body)
			}})
			_, err := client.Send(t.Context(), Profile{}, question)
			if err == nil || !strings.Contains(err.Error(), c.want) || attempts.Load() != c.attempts {
				t.Errorf("%d attempts gave %v", attempts.Load(), err)
			}
		})
	}
}

func TestTheServersAdviceOnRetryingIsTaken(t *testing.T) {
	for _, c := range []struct {
		status   int
		advice   string
		attempts int32
	}{{400, "true", 2}, {500, "false", 1}} {
		var attempts atomic.Int32
		client := mock(t, Config{Retries: 1}, routes{chatRoute: func(w http.ResponseWriter, _ *http.Request, _ object) {
			attempts.Add(1)
			w.Header().Set("X-Should-Retry", c.advice)
			w.WriteHeader(c.status)
		}})
		if _, err := client.Send(t.Context(), Profile{}, question); err == nil || attempts.Load() != c.attempts {
			t.Errorf("%+v: %d attempts gave %v", c, attempts.Load(), err)
		}
	}
}

func TestRetriesHonourRetryAfterAndTimeOuts(t *testing.T) {
	var attempts atomic.Int32
	var waits []time.Duration
	config := Config{Retries: 1, Timeout: 2 * time.Second}
	config.OnRetry = func(_ error, wait time.Duration) { waits = append(waits, wait) }
	c := mock(t, config, routes{chatRoute: func(w http.ResponseWriter, r *http.Request, _ object) {
		switch attempts.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			<-r.Context().Done()
		default:
			fmt.Fprint(w, five)
		}
	}})
	if _, err := c.Send(t.Context(), Profile{}, question); err != nil || len(waits) != 2 || waits[0] != time.Second {
		t.Errorf("waited %v, and got %v", waits, err)
	}
	wait := retryAfter(http.Header{"Retry-After": {time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)}})
	if wait < 50*time.Minute {
		t.Errorf("a date an hour away gives %v", wait)
	}
}

func TestKeysFollowNoRedirect(t *testing.T) {
	elsewhere := mock(t, Config{}, routes{chatRoute: func(http.ResponseWriter, *http.Request, object) {
		t.Error("the redirect was followed")
	}})
	config := Config{URL: "/v1?key=sk-secret"}
	c := mock(t, config, routes{chatRoute: func(w http.ResponseWriter, r *http.Request, _ object) {
		http.Redirect(w, r, elsewhere.URL()+"/chat/completions", http.StatusTemporaryRedirect)
	}})
	_, err := c.Send(t.Context(), Profile{}, question)
	if err == nil || !strings.Contains(err.Error(), "redirects") || strings.Contains(err.Error(), "sk-secret") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAnIncurableFailureIsUnanswerable(t *testing.T) {
	for message, want := range map[string]bool{"the prompt is too long": true, "unknown field": false} {
		c := mock(t, Config{}, routes{chatRoute: says(400, `{"error":{"message":"`+message+`"}}`)})
		_, err := c.Send(t.Context(), Profile{}, question)
		if err == nil || errors.Is(err, model.ErrUnanswerable) != want {
			t.Errorf("%q gives %v", message, err)
		}
	}
}
