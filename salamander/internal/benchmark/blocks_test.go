package benchmark

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

const (
	// unblocked is the release that drew a new prompt for every request.
	unblocked  = "743fb45"
	eightShots = "gsm8k:train:1,2,3,4,5,6,7,8"
)

// commands builds that release, and then this checkout.
func commands(b *testing.B) [2]string {
	dir := b.TempDir()
	build := exec.Command("sh", "-ec", `git archive $1 | tar -x -C "$2"; go build -o "$2/new" $3; cd "$2"; go build -o old $3`,
		"sh", unblocked, dir, "./kernel/cmd/salamander")
	build.Dir = "../../.."
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return [2]string{filepath.Join(dir, "old"), filepath.Join(dir, "new")}
}

// settle has a command settle the 25 calculations of eightShots within 0.05, and returns its requests.
func settle(b *testing.B, command, home, data string, flags ...string) int {
	c := exec.Command(command, append([]string{
		"attribute", eightShots, "--data", data, "--players", "expressions", "--reward", "correct", "--within", "0.05",
		"--max-requests", "100000", "--json",
	}, flags...)...)
	var stderr strings.Builder
	c.Env, c.Stderr = append(os.Environ(), "SALAMANDER_HOME="+home), &stderr
	output, _ := c.Output() // a capped run has a result too
	var a struct{ Usage struct{ Requests int } }
	if err := json.Unmarshal(output, &a); err != nil || a.Usage.Requests == 0 {
		b.Fatalf("%v: %s", err, &stderr)
	}
	return a.Usage.Requests
}

// noisyModel is a mock with the noise of SmolLM2-360M-Instruct: it gets 37% right, and a problem's verdict has
// a variance of 0.15 over prompts. One calculation helps by 7.5 points, and one hurts as much.
func noisyModel(b *testing.B, data string) salamandertest.Model {
	demo := must(salamander.Lab{}.LoadDemo(b.Context(), eightShots, nil))
	problems := must(salamander.Lab{}.LoadProblems(b.Context(), data))
	return salamandertest.Model{Noisy: true, Problems: problems.Rows, Strength: func(prompt string, p salamander.Problem) float64 {
		chance := []float64{0.03, 0.2, 0.45, 0.8}[crc32.ChecksumIEEE([]byte(p.Question))%4]
		has := func(part int) float64 { return stats.OneIf(strings.Contains(prompt, demo.Expressions[part].Text)) }
		if chance > 0.1 {
			chance += 0.1 * (has(3) - has(17))
		}
		return chance
	}}
}

// peek returns the body of a request, and leaves it to be read again.
func peek(r *http.Request) []byte {
	body := must(io.ReadAll(r.Body))
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body
}

// computed is the bytes of the prompts that a prefix cache without a limit would not have.
func computed(prompts []string) (sum float64) {
	slices.Sort(prompts)
	before := ""
	for _, p := range prompts {
		common := 0
		for common < min(len(p), len(before)) && p[common] == before[common] {
			common++
		}
		sum, before = sum+float64(len(p)-common), p
	}
	return sum
}

// BenchmarkBlocksComputed reports the means over six seeds.
func BenchmarkBlocksComputed(b *testing.B) {
	both := commands(b)
	for _, data := range []string{"gsm8k", "multiarith"} {
		b.Run(data, func(b *testing.B) {
			var mu sync.Mutex
			var prompts []string
			m := noisyModel(b, data)
			m.Intercept = func(_ http.ResponseWriter, r *http.Request, _ int) bool {
				var body struct{ Messages []struct{ Content string } }
				json.Unmarshal(peek(r), &body)
				mu.Lock()
				defer mu.Unlock()
				prompts = append(prompts, fmt.Sprint(body.Messages))
				return false
			}
			server := salamandertest.NewServer(m)
			defer server.Close()
			const seeds = 6
			var requests, text [2]float64
			for seed := range seeds {
				for i, command := range both {
					prompts = nil
					requests[i] += float64(settle(b, command, b.TempDir(), data, "--url", server.URL, "--seed", fmt.Sprint(seed)))
					text[i] += computed(prompts)
				}
			}
			b.ReportMetric(text[0]/text[1], "old/new-computed")
			b.ReportMetric(requests[1]/requests[0], "new/old-requests")
			b.ReportMetric(requests[1]/seeds, "requests")
		})
	}
}

// BenchmarkBlocksTime multiplies the requests that each release takes on the mock by its time for a request on the
// local server. That is timed on a few requests from a tenth of the way through, where blocks are still small.
func BenchmarkBlocksTime(b *testing.B) {
	const data, before = "multiarith", "1500"
	both := commands(b)
	server := must(local.Start(b.Context(), &local.Options{Engine: "llama.cpp"}))
	defer server.Close()
	m := noisyModel(b, data)
	m.Name = server.Model
	mock := salamandertest.NewServer(m)
	defer mock.Close()

	// The relay is the real server, but for the study's own requests while they are not timed.
	to := func(address string) http.Handler {
		return httputil.NewSingleHostReverseProxy(must(url.Parse(strings.TrimSuffix(address, "/v1"))))
	}
	var timed atomic.Bool
	toServer, toMock := to(server.URL), to(mock.URL)
	relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		const longestProbe = 3000
		r.Header.Set("Authorization", "Bearer "+server.APIKey)
		if len(peek(r)) <= longestProbe || timed.Load() {
			toServer.ServeHTTP(w, r)
			return
		}
		reply := httptest.NewRecorder()
		toMock.ServeHTTP(reply, r)
		w.Header().Set("Content-Type", "text/event-stream") // as llama-server's replies are
		fmt.Fprintf(w, "data: %s\n\n", strings.Replace(strings.TrimSpace(reply.Body.String()), `"message"`, `"delta"`, 1))
	}))
	defer relay.Close()

	var seconds [2]float64
	for i, sample := range []string{"16", "128"} {
		home, flags := b.TempDir(), []string{"--url", relay.URL + "/v1", "--max-requests"}
		settle(b, both[i], home, data, append(flags, before)...)
		timed.Store(true)
		start := time.Now()
		sent := settle(b, both[i], home, data, append(flags, sample)...)
		each := time.Since(start).Seconds() / float64(sent)
		timed.Store(false)
		requests := settle(b, both[i], b.TempDir(), data, "--url", mock.URL)
		b.Logf("%s: %d requests, and %.2f s for each of %d", filepath.Base(both[i]), requests, each, sent)
		seconds[i] = each * float64(requests)
	}
	b.ReportMetric(seconds[0]/seconds[1], "old/new-time")
}
