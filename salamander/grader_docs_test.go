package salamander_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// useDocumentedGrader moves to a folder that has the docs' grade.py, with a Python that has pandas.
// It returns the docs' command for that grader, and their script for pandas.
func useDocumentedGrader(tb testing.TB) (command, pandas string) {
	page := string(must(os.ReadFile("../docs/grading.md")))
	scripts := regexp.MustCompile("(?s)```python\n(.*?)```").FindAllStringSubmatch(page, -1)
	if lines := strings.Count(scripts[0][1], "\n"); lines > 10 {
		tb.Errorf("the grader has %d lines", lines)
	}
	tb.Setenv("PATH", testenv.Python(tb, nil, "pandas==2.3.3")+":"+os.Getenv("PATH"))
	tb.Chdir(filepath.Dir(tempFile(tb, "grade.py", scripts[0][1])))
	return regexp.MustCompile(`--grader '(.*?)'`).FindStringSubmatch(page)[1], scripts[1][1]
}

func TestTheDocumentedGraderAndPandas(t *testing.T) {
	if testing.Short() {
		t.Skip("it installs Python")
	}
	command, pandas := useDocumentedGrader(t)
	strength := func(prompt string, p salamander.Problem) float64 {
		if strings.Contains(prompt, "2 + 3 = 5") && p.Answer != "14" {
			return 1
		}
		return 0
	}
	lab, _ := mockLab(t, salamandertest.Model{Strength: strength})
	lab.Grader = command
	a := must(lab.Attribute(t.Context(), testDemo(), testProblems(20), nil))
	if err := os.WriteFile("result.json", must(salamander.MarshalResult(a)), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "python3", "-c", pandas).CombinedOutput()
	if err != nil || a.Accuracy != 0.95 || !regexp.MustCompile(`(?s)2 \+ 3 = 5 [^\n]* keep\n.* 7 +14 .*-987654`).Match(output) {
		t.Errorf("accuracy %v, %v:\n%s", a.Accuracy, err, output)
	}
}

// The figure is the time that the docs' Python grader adds to a reply from the mock, with its start.
// Each turn runs both graders on 3,000 new replies, and the figures are medians over the turns.
func BenchmarkGraderCommand(b *testing.B) {
	const problems, replies = 1000, 3000
	command, _ := useDocumentedGrader(b)
	data := testProblems(problems)
	lab, _ := mockLab(b, salamandertest.Model{Problems: data.Rows})
	perReply := func(grader string) (wall, cpu float64) {
		lab.Home, lab.Grader = b.TempDir(), grader
		began, used := time.Now(), cpuTime()
		if e := must(lab.Evaluate(b.Context(), testDemo(), data, &salamander.EvaluateOptions{Limit: problems})); e.Accuracy != 1 {
			b.Fatalf("accuracy %v", e.Accuracy)
		}
		return time.Since(began).Seconds() * 1000 / replies, (cpuTime() - used).Seconds() * 1000 / replies
	}
	figures := map[string][]float64{}
	for b.Loop() {
		wall, cpu := perReply("")
		wallWith, cpuWith := perReply(command)
		for unit, x := range map[string]float64{"built-in-ms": wall, "added-ms": wallWith - wall, "added-cpu-ms": cpuWith - cpu} {
			figures[unit] = append(figures[unit], x)
		}
	}
	for unit, x := range figures {
		b.ReportMetric(slices.Sorted(slices.Values(x))[len(x)/2], unit+"/reply")
	}
}

// cpuTime is that of this process and of its children that have ended.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		syscall.Getrusage(who, &usage)
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
