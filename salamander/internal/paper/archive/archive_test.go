package archive

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

const folderKey, partKey = "0123456789abcdef", "fedcba9876543210"

// answers returns a part that has a right answer to each problem.
func answers(ids ...string) *Part {
	p := &Part{Header: result.NewHeader(Answers), Data: "data", Prompt: "demo", Answers: map[string]reward.Verdict{}}
	for _, id := range ids {
		p.Answers[id] = reward.Verdict{Answer: id, Correct: true}
	}
	return p
}

func reopen(t *testing.T, dir string) *Folder {
	t.Helper()
	folders, err := Open(dir)
	if err != nil || len(folders) != 1 {
		t.Fatalf("%v: %v", folders, err)
	}
	return folders[folderKey]
}

func TestFoldersThatAreCopiedTogetherKeepBothSidesAnswers(t *testing.T) {
	for _, sides := range [][2]*Part{{answers("1", "2", "3"), answers("3", "4")}, {answers("4"), answers("1", "2", "3")}} {
		ours, theirs := t.TempDir(), t.TempDir()
		NewFolder(ours, "org/model", folderKey).Write(partKey, sides[0])
		NewFolder(theirs, "org/model", folderKey).Write(partKey, sides[1])
		if err := os.CopyFS(ours, os.DirFS(theirs)); err != nil {
			t.Fatal(err)
		}
		folder := reopen(t, ours)
		merged, err := folder.Read(partKey, Answers)
		if want := answers("1", "2", "3", "4").Answers; err != nil || !maps.Equal(merged.Answers, want) {
			t.Fatalf("%+v: %v", merged, err)
		}
		folder.Write(partKey, merged)
		if left, _ := os.ReadDir(folder.Dir); len(left) != 1 {
			t.Errorf("a write leaves %v", left)
		}
	}
}

func TestAPartThatCannotBeUsedIsNamed(t *testing.T) {
	for content, newer := range map[string]bool{`{"format":2,"kind":"answers"`: false, `{"format":2,"kind":"values"}`: false, `{"format":99}`: true} {
		dir := t.TempDir()
		folder := NewFolder(dir, "model", folderKey)
		folder.Write(partKey, answers("1"))
		path := folder.paths[partKey][0]
		os.WriteFile(path, []byte(content), 0o644)
		if _, err := reopen(t, dir).Read(partKey, Answers); err == nil || !strings.Contains(err.Error(), path) || errors.Is(err, files.ErrNewerFormat) != newer {
			t.Errorf("%s gives %v", content, err)
		}
	}
}

func TestUnfinishedRepliesOfFormat1AreAllowedForOnEveryProblem(t *testing.T) {
	path := filepath.Join(t.TempDir(), "part.json")
	os.WriteFile(path, []byte(`{"format":1,"kind":"values","values":[{"id":"1","values":[0,1]}],"tally":{"graded":10,"truncated":1}}`), 0o644)
	p, err := readPart(path, Values)
	if want := (result.Slack{Below: 0.2, Above: 0.2}); err != nil || !slices.Equal(p.Values[0].Unfinished.Values, []result.Slack{want, want}) {
		t.Errorf("%+v: %v", p, err)
	}
}
