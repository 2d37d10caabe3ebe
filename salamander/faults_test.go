package salamander_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const faultProblems, faultRequests = 6, 6 * 8

func cleanRun(t *testing.T) *salamander.Attribution {
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true})
	return must(byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil))
}

func TestServerFaults(t *testing.T) {
	clean := cleanRun(t)
	for name, c := range map[string]struct {
		fault http.HandlerFunc
		// want is the error if the fault lasts. One that passes is outlived, unless it is final.
		want  string
		final bool
	}{
		"dies":           {fault: func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, want: "check that the server is running"},
		"hangs":          {fault: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, want: "raise --timeout"},
		"429":            {fault: answers(429, `{"error": {"message": "slow down"}}`), want: "limiting the rate"},
		"HTML":           {fault: answers(502, "<html><style>a{}</style><h1>Bad Gateway</h1></html>"), want: "HTTP 502: Bad Gateway"},
		"HTML under 200": {fault: answers(200, "<html>Please log in</html>"), want: "Please log in"},
		"half a body": {fault: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "500")
			io.WriteString(w, `{"choices": [{"message": {"content": "The answer is`)
		}, want: "unexpected EOF"},
		"swaps its model": {fault: answers(200, `{"model": "other", "choices": [{"message": {"content": "1"}}]}`), want: "restore that model", final: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var left, answered atomic.Int64
			lab, _ := mockLab(t, salamandertest.Model{Noisy: true, Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
				if answered.Load() >= faultRequests/2 && left.Add(-1) >= 0 {
					c.fault(w, r)
					return true
				}
				answered.Add(1)
				return false
			}})
			lab.Timeout, lab.Concurrency = 2*time.Second, 1
			run := func(retries int, faults int64) (*salamander.Attribution, error) {
				lab.Retries = retries
				left.Store(faults)
				return byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil)
			}
			if _, err := run(-1, 1000); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v", err)
			}
			a, err := run(3, map[bool]int64{false: 1}[c.final])
			if err != nil || !reflect.DeepEqual(a.Expressions, clean.Expressions) || answered.Load() != faultRequests {
				t.Errorf("%v, after %d replies were paid for: %+v", err, answered.Load(), a)
			}
		})
	}
}

func TestAServerThatRestarts(t *testing.T) {
	clean := cleanRun(t)
	lab, mock := mockLab(t, salamandertest.Model{Noisy: true})
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(strings.TrimSuffix(mock.URL, "/v1"))))
	halfway := make(chan struct{})
	first := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mock.Requests() < faultRequests/2 {
			forward.ServeHTTP(w, r)
			return
		}
		io.Copy(io.Discard, r.Body) // or the server would not notice the end
		close(halfway)
		<-r.Context().Done()
	}))
	// The port is closed, then open while the model loads, and then it serves.
	var loading atomic.Bool
	second := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if loading.CompareAndSwap(false, true) {
			http.Error(w, "Loading model", http.StatusServiceUnavailable)
		} else {
			forward.ServeHTTP(w, r)
		}
	})}
	defer second.Close()
	go func() {
		<-halfway
		first.Listener.Close()
		first.CloseClientConnections()
		time.Sleep(1500 * time.Millisecond)
		second.Serve(must(net.Listen("tcp", first.Listener.Addr().String())))
	}()
	lab.URL, lab.Concurrency = first.URL+"/v1", 1
	a, err := byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil)
	if err != nil || !reflect.DeepEqual(a.Expressions, clean.Expressions) || !loading.Load() || mock.Requests() != faultRequests {
		t.Errorf("%v, after %d replies were paid for: %+v", err, mock.Requests(), a)
	}
}

func TestRunsThatShareACachePayOnce(t *testing.T) {
	clean := cleanRun(t)
	lab, server := mockLab(t, salamandertest.Model{Noisy: true, Latency: func(int) time.Duration { return 50 * time.Millisecond }})
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if a, err := byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil); err != nil || !reflect.DeepEqual(a.Expressions, clean.Expressions) {
				t.Errorf("%v: %+v", err, a)
			}
		})
	}
	runs.Wait()
	if stored := must(lab.Cache(t.Context())).Replies; stored != faultRequests || server.Requests() != faultRequests {
		t.Errorf("%d requests stored %d replies", server.Requests(), stored)
	}
}

func TestACorruptCacheGivesTheRightNumbersOrAnError(t *testing.T) {
	clean := cleanRun(t)
	lab, _ := mockLab(t, salamandertest.Model{Noisy: true})
	must(byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil))
	sound, refused := must(os.ReadFile(filepath.Join(lab.Home, "cache.db"))), 0
	for at := 0; at < len(sound); at += len(sound)/25 + 1 {
		lab.Home = t.TempDir()
		damaged := append([]byte{}, sound...)
		copy(damaged[at:], strings.Repeat("\xff", 64))
		os.WriteFile(filepath.Join(lab.Home, "cache.db"), damaged, 0o644)
		a, err := byProblem(t.Context(), lab, testDemo(), testProblems(faultProblems), nil)
		if err != nil {
			refused++
		}
		if err != nil && !strings.Contains(err.Error(), "move the file aside") || err == nil && !reflect.DeepEqual(a.Expressions, clean.Expressions) {
			t.Errorf("damage at %d gives %v", at, err)
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestSecretsStayOutOfEverything(t *testing.T) {
	const secret = "hunter2-s3cret"
	var seen atomic.Int64
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, number int) bool {
		_, password, _ := r.BasicAuth()
		heard := fmt.Sprint(r.Header, r.URL, r.URL.Query(), password, string(must(io.ReadAll(r.Body))))
		if strings.Contains(heard, secret) {
			seen.Add(1)
		}
		if number%5 == 0 { // servers like to quote what they were sent
			http.Error(w, "bad request: "+heard, []int{http.StatusServiceUnavailable, http.StatusUnauthorized}[number/5%2])
		}
		return number%5 == 0
	}})
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer redirecting.Close()

	var shown strings.Builder
	for _, url := range []string{server.URL, redirecting.URL} {
		for _, l := range []salamander.Lab{
			{APIKey: secret}, {Header: map[string]string{"X-Api-Key": secret}}, {URL: strings.Replace(url, "//", "//me:"+secret+"@", 1)}, {URL: url + "?key=" + secret},
			{URL: url + "?key=" + secret + "+a%2fb/c="}, {ExtraBody: map[string]any{"litellm": map[string]string{"api_key": secret}}},
		} {
			l.URL, l.Home, l.Concurrency, l.CacheTag = cmp.Or(l.URL, url), lab.Home, 1, fmt.Sprint(shown.Len())
			l.Progress = func(p salamander.Progress) { fmt.Fprintln(&shown, p.Step) }
			before := seen.Load()
			for range 3 {
				c, err := l.Correlate(t.Context(), salamander.Grid{Data: []salamander.Problems{testProblems(9)}, Size: 1}, &salamander.ExperimentOptions{Limit: 1, HeldOut: 1})
				if fmt.Fprintln(&shown, err); c != nil {
					l.Save("result", c)
					plots.WriteReport(filepath.Join(lab.Home, "report.html"), c)
				}
			}
			if url == server.URL && seen.Load() == before {
				t.Errorf("%+v did not send its secret", l)
			}
		}
	}
	written := 0
	filepath.WalkDir(lab.Home, func(path string, _ os.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		written += len(data)
		shown.Write(data)
		return nil
	})
	// The second is me:secret in base64, as basic authentication sends it.
	for _, text := range []string{secret, "bWU6aHVudGVyMi1zM2NyZXQ"} {
		if i := strings.Index(shown.String(), text); i >= 0 || written == 0 || !strings.Contains(shown.String(), "[hidden]") {
			t.Errorf("%s is in %.200q", text, shown.String()[max(0, i-100):])
		}
	}
}

func TestAnErrorInTheOptionsKeepsItsCause(t *testing.T) {
	err := salamander.Lab{ExtraBody: map[string]any{"x": t.Log}}.Check()
	if _, kept := errors.AsType[*json.UnsupportedTypeError](err); !kept || !errors.Is(err, salamander.ErrOptions) {
		t.Errorf("got %#v", err)
	}
}
