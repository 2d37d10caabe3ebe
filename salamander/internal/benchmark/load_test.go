package benchmark

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"golang.org/x/sync/errgroup"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// Everything here runs on mocks, which share the machine with the client.

// The mock tells the problems apart by their common ending, so that its time does not grow with their number.
var everyProblem = []salamander.Problem{{Question: "How many are left?", Answer: "7"}}

func loadProblems(n int) (problems salamander.Problems) {
	for i := range n {
		problems.Rows = append(problems.Rows, salamander.Problem{Question: fmt.Sprintf("Ann has %d pens and gives away %d. How many are left?", i+7, i), Answer: "7"})
	}
	return problems
}

// attributeMany makes about so many evaluations, with the default estimator on 10 expressions.
func attributeMany(tb testing.TB, lab salamander.Lab, evaluations int) (perSecond float64) {
	lab.Home, lab.Progress = tb.TempDir(), func(salamander.Progress) {}
	lab.MaxRequests, lab.Absent = 2*evaluations, "delete"
	demo, problems := must(lab.LoadDemo(tb.Context(), "starter:demos:36", nil)), loadProblems(evaluations/64)
	start := time.Now()
	a := must(lab.Attribute(tb.Context(), demo, problems, &salamander.AttributeOptions{Limit: len(problems.Rows), Estimator: "auto", Reward: "auto"}))
	must(salamander.MarshalResult(a))
	return float64(a.Usage.Requests) / time.Since(start).Seconds()
}

func mock(tb testing.TB, model salamandertest.Model) string {
	model.Problems, model.Noisy, model.Base = everyProblem, true, 0.6
	server := salamandertest.NewServer(model)
	tb.Cleanup(server.Close)
	return server.URL
}

func bareLoop(b *testing.B, url string, requests, inFlight int) (perSecond float64) {
	config := openai.DefaultConfig("")
	config.BaseURL, config.HTTPClient = url, &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: inFlight}}
	client, demo := openai.NewClientWithConfig(config), must(salamander.Lab{}.LoadDemo(b.Context(), "starter:demos:36", nil))
	request := openai.ChatCompletionRequest{Model: "mock", LogProbs: true, Messages: []openai.ChatCompletionMessage{{Role: "user", Content: demo.Text + everyProblem[0].Question}}}
	var group errgroup.Group
	start := time.Now()
	for range inFlight {
		group.Go(func() (err error) {
			for i := 0; i < requests/inFlight && err == nil; i++ {
				_, err = client.CreateChatCompletion(b.Context(), request)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
	return float64(requests) / time.Since(start).Seconds()
}

func BenchmarkMockInstant(b *testing.B) {
	const requests, rounds = 32_000, 2
	url := mock(b, salamandertest.Model{})
	var bare, ours float64
	for range rounds {
		bare += bareLoop(b, url, requests, 32) / rounds
		ours += attributeMany(b, salamander.Lab{URL: url}, requests) / rounds
	}
	b.ReportMetric(bare, "bare-requests/s")
	b.ReportMetric(ours/bare, "ours/bare")
}

// The share is of the whole call, from the probe and the search for a level to the last reply. A tenth of the replies take ten times as long.
func BenchmarkMockSlots(b *testing.B) {
	const slots, requests = 256, 50_000
	var busy atomic.Int64
	url := mock(b, salamandertest.Model{Slots: slots, Latency: func(number int) time.Duration {
		random := rand.New(rand.NewPCG(uint64(number), 5))
		latency := time.Duration((0.5 + random.Float64()) * float64(100*time.Millisecond))
		if random.IntN(10) == 0 {
			latency *= 10
		}
		busy.Add(int64(latency))
		return latency
	}})
	start := time.Now()
	attributeMany(b, salamander.Lab{URL: url}, requests)
	b.ReportMetric(100*float64(busy.Load())/float64(slots*time.Since(start)), "%-busy")
}

// Replies take 200 ms. The second run has a 429 for 3% of its requests, whatever the load.
func BenchmarkMockRandomRefusals(b *testing.B) {
	rate := func(share float64) float64 {
		refuse := func(w http.ResponseWriter, _ *http.Request, number int) bool {
			if rand.New(rand.NewPCG(uint64(number), 6)).Float64() >= share {
				return false
			}
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return true
		}
		url := mock(b, salamandertest.Model{Slots: 64, Latency: func(int) time.Duration { return 200 * time.Millisecond }, Intercept: refuse})
		return attributeMany(b, salamander.Lab{URL: url}, 6400)
	}
	b.ReportMetric(rate(0)/rate(0.03), "refused/clean-time")
}

// A run has a process of its own, so that its peak memory is neither the mock's nor another run's.
const jobVariable = "SALAMANDER_BENCHMARK_JOB"

// alone runs a benchmark's job in a process of its own, so that its time and peak memory are no other's.
func alone(b *testing.B, benchmark, job string) (output string, megabytes, seconds float64) {
	cmd := exec.CommandContext(b.Context(), must(os.Executable()), "-test.run=^$", "-test.bench="+benchmark, "-test.benchtime=1x")
	cmd.Env = append(os.Environ(), jobVariable+"="+job)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		b.Fatalf("%v: %s", err, printed)
	}
	megabytes = float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS == "linux" {
		megabytes *= 1024
	}
	return string(printed), megabytes, (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
}

// The whole client decides on 512 players, until a cap ends it at 100,000 evaluations.
func BenchmarkMockLargest(b *testing.B) {
	const evaluations = 100_000
	url := os.Getenv(jobVariable)
	if url == "" {
		_, megabytes, seconds := alone(b, "MockLargest", mock(b, salamandertest.Model{}))
		b.ReportMetric(megabytes, "peak-MB")
		b.ReportMetric(seconds, "CPU-seconds")
		return
	}
	shots := make([]salamander.Shot, 64)
	for i := range shots {
		shots[i].Question = fmt.Sprintf("What comes of %d?", i)
		for k := range 8 {
			shots[i].Answer += fmt.Sprintf("Then there are %d + %d = %d of them.\n", i, k, i+k)
		}
	}
	lab := salamander.Lab{URL: url, Home: b.TempDir(), MaxRequests: evaluations, Progress: func(salamander.Progress) {}}
	d, err := lab.Decide(b.Context(), must(salamander.NewDemo(shots, &salamander.DemoOptions{Players: "expressions"})), loadProblems(1319), &salamander.DecideOptions{Within: 0.01, Reward: "auto"})
	if !errors.Is(err, salamander.ErrCapped) || len(d.Expressions) != 512 || d.Evaluations < 0.99*evaluations {
		b.Fatal(err)
	}
	must(salamander.MarshalResult(d))
}

func BenchmarkMockMillion(b *testing.B) {
	if url, count, ok := strings.Cut(os.Getenv(jobVariable), " "); ok {
		fmt.Println("rate", attributeMany(b, salamander.Lab{URL: url}, must(strconv.Atoi(count))))
		return
	}
	url := mock(b, salamandertest.Model{})
	run := func(evaluations int) (perSecond, megabytes float64) {
		output, megabytes, _ := alone(b, "MockMillion", fmt.Sprint(url, " ", evaluations))
		_, rate, _ := strings.Cut(output, "rate ")
		must(fmt.Sscan(rate, &perSecond))
		return perSecond, megabytes
	}
	before, _ := run(100_000)
	large, megabytes := run(1_000_000)
	after, _ := run(100_000)
	b.ReportMetric(megabytes, "peak-MB")
	b.ReportMetric((before+after)/2/large, "million/100k-time-each")
}
