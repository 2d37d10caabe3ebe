package verbs

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// repeated numbers the copies of a text where it has a §.
func repeated(text string, n int) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(text, "§", fmt.Sprint(i+1)))
	}
	return out.String()
}

const aShot = "Q: What is § more than 2?\nA: It is 2 + § = 9 in all. So $x = §$.\nThe answer is 9.\n\n"

func TestLimitsAreRefusedByName(t *testing.T) {
	server := useMock(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		for range 65 {
			w.Write(make([]byte, 1<<20))
		}
		return true
	}})
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"huge.csv": "", "long.txt": repeated(aShot, 60_000), "long.jsonl": repeated(`{"question": "`+strings.Repeat("Why? ", 1000)+`", "answer": "§"}`+"\n", 1000),
		"40.txt": repeated(aShot, 20), "66.txt": repeated(aShot, 33),
		"deep.json": strings.Repeat(`{"data": [`, 100_000), "deep.yaml": strings.Repeat("[", 100_000),
		"aliases.yaml": "- &c {question: Why, answer: 1, a: &a [" + repeated("x,", 3000) + "], b: [" + repeated("*a,", 3000) + "]}\n" + repeated("- *c\n", 3000),
	} {
		os.WriteFile(name, []byte(text), 0o644)
	}
	os.Truncate("huge.csv", 1<<40)
	for line, want := range map[string]string{
		"evaluate starter:demos:1 --data huge.csv":     "huge.csv: larger than the limit of 256 MB",
		"evaluate starter:demos:1 --data aliases.yaml": "once its aliases are expanded",
		"evaluate starter:demos:1 --data deep.json":    "max depth",
		"evaluate starter:demos:1 --data deep.yaml":    "max depth",
		"demo long.txt":   "limit of 4 MB",
		"demo long.jsonl": "limit of 4 MB",
		"attribute 40.txt --data starter --estimator exact": "the limit is 20 parts",
		"attribute 66.txt --data starter --budget 64":       "the limit is 64",
		"attribute 40.txt --data starter --budget 2000000":  "from 4 to 1048576",
		"attribute 40.txt --data starter --samples 1000000": "the limit is 1048576",
		"converge 40.txt --data starter":                    "3 to 10",
	} {
		if code, _, stderr := run(t, strings.Fields(line)...); code == 0 || !strings.Contains(stderr, want) {
			t.Errorf("%s: exit %d: %.300s", line, code, stderr)
		}
	}
	if server.Requests() > 0 {
		t.Errorf("%d requests were paid for", server.Requests())
	}
	if code, _, stderr := run(t, strings.Fields("evaluate starter:demos:1 --limit 1 --concurrency 1")...); code != 1 || !strings.Contains(stderr, "limit of 64 MB") || server.Requests() > 3 {
		t.Errorf("a vast reply gives exit %d after %d requests: %.300s", code, server.Requests(), stderr)
	}
}

// BenchmarkScaling gives the cost of ten times the input as a ratio. The studies run on a mock.
func BenchmarkScaling(b *testing.B) {
	rows := func(row string) func(int) string { return func(n int) string { return repeated(row, n) } }
	oneAnswer := func(n int) string {
		return "Q: Why?\nA: " + repeated("It is 2 + § = 9 in all. So $x = §$. ", n) + "\nThe answer is 9."
	}
	const plan = "attribute starter:demos:12 --plan --data "
	for _, c := range []struct {
		name, line string
		n          int
		file       func(n int) string
	}{
		{"shots", "demo in.txt", 2000, rows(aShot)},
		{"shots-in-rows", "demo in.jsonl", 2000, rows(`{"question": "Why §?", "answer": "2 + § = 9"}` + "\n")},
		{"shots-in-chat", "demo in.jsonl", 2000, rows(`{"role": "user", "content": "Why §?"}` + "\n" + `{"role": "assistant", "content": "2 + § = 9"}` + "\n")},
		{"shots-as-turns", "evaluate in.txt --data starter --limit 2 --shots-as turns", 2000, rows(aShot)},
		{"one-answer", "demo in.txt", 2000, oneAnswer},
		{"one-answer-steps", "demo in.txt --players steps", 2000, oneAnswer},
		{"problems-jsonl", plan + "in.jsonl", 10_000, rows(`{"question": "Why §?", "answer": §}` + "\n")},
		{"problems-yaml", plan + "in.yaml", 10_000, rows("- {question: Why §, answer: §}\n")},
		{"problems-csv", plan + "in.csv", 10_000, func(n int) string { return "question,answer\n" + repeated("Why §?,§\n", n) }},
		{"one-reply", "grade in.jsonl", 5000, func(n int) string {
			return string(must(json.Marshal(map[string]string{"gold": "9", "output": repeated("So the answer is 2 + § = **§**, or \\boxed{§}.\n", n)})))
		}},
		{"limit", "attribute starter:demos:12 --limit §", 100, nil},
		{"budget", "attribute starter:demos:36,35 --limit 4 --budget §", 200, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			useMock(b, plantedModel)
			b.Chdir(b.TempDir())
			cost := func(n int) (time.Duration, uint64) {
				args := strings.Fields(strings.ReplaceAll(c.line, "§", fmt.Sprint(n)))
				if c.file != nil {
					os.WriteFile(args[slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "in.") })], []byte(c.file(n)), 0o644)
				}
				b.Setenv("SALAMANDER_HOME", b.TempDir())
				var before, after runtime.MemStats
				var stderr strings.Builder
				runtime.GC()
				runtime.ReadMemStats(&before)
				started := time.Now()
				if code := Run(b.Context(), args, io.Discard, &stderr); code != 0 {
					b.Fatalf("exit %d: %s", code, &stderr)
				}
				took := time.Since(started)
				runtime.ReadMemStats(&after)
				return took, after.TotalAlloc - before.TotalAlloc
			}
			small, smallBytes := cost(c.n)
			large, largeBytes := cost(10 * c.n)
			b.ReportMetric(float64(large)/float64(small), "time-ratio")
			b.ReportMetric(float64(largeBytes)/float64(smallBytes), "bytes-ratio")
			b.ReportMetric(float64(large), "ns/op")
		})
	}
}
