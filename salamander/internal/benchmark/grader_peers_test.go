//go:build peers

package benchmark

import (
	"os"
	"strings"
	"testing"
)

// The graders must agree on every case but those of testdata/math-verify.txt, where they differ on purpose.
func TestPeerMathVerify(t *testing.T) {
	var rows []replyRow
	var names []string
	for line := range strings.Lines(string(must(os.ReadFile("../text/symbolic/testdata/cases.txt")))) {
		gold, replies, _ := strings.Cut(strings.TrimSpace(line), " == ")
		for reply := range strings.SplitSeq(strings.Replace(replies, " != ", " ¦ ", 1), " ¦ ") {
			rows = append(rows, replyRow{gold, `So we have $\boxed{` + reply + "}$."})
			names = append(names, gold+" ¦ "+reply)
		}
	}
	known := string(must(os.ReadFile("testdata/math-verify.txt")))
	theirs, ours := gradeWithMathVerify(t, rows), gradeWithOurs(t, rows, "math")
	agreed := 0
	for i, name := range names {
		line := "only theirs: " + name
		if ours.Verdicts[i] {
			line = "only ours: " + name
		}
		if ours.Verdicts[i] == theirs.Verdicts[i] {
			agreed++
		} else if !strings.Contains(known, "\n"+line+"\n") {
			t.Error(line)
		}
	}
	t.Logf("the graders agree on %d of %d replies", agreed, len(rows))
}
