package verbs

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

var (
	root      = must(filepath.Abs("../../.."))
	codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
)

// pages returns the absolute paths of the files that match the patterns, which start at the repository's root.
func pages(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		paths = append(paths, must(filepath.Glob(filepath.Join(root, pattern)))...)
	}
	return paths
}

// commandsOf returns the arguments of each salamander command in a page's shell blocks.
func commandsOf(page string) (commands [][]string) {
	command := regexp.MustCompile(`(?m)^salamander ([^|\n]*?)(?: +# .*| \|.*)?$`)
	for _, block := range codeBlock.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
		if block[1] == "sh" {
			for _, line := range command.FindAllStringSubmatch(block[2], -1) {
				commands = append(commands, must(shellquote.Split(line[1])))
			}
		}
	}
	return commands
}

// writeExampleFiles moves to a folder with the files that the manual's reader is taken to have.
func writeExampleFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	problems, items := "question,answer\n", "Item text,Key,Split\n"
	for _, p := range must(salamander.Lab{}.LoadProblems(t.Context(), "starter:level2")).Rows[:40] {
		problems += fmt.Sprintf("%q,%s\n", p.Question, p.Answer)
		items += fmt.Sprintf("%q,%s,test\n", p.Question, p.Answer)
	}
	const shot = "Question: What is twice 4?\nAnswer: It is 2 * 4 = 8.\nThe answer is 8.\n"
	for name, text := range map[string]string{
		"problems.csv": problems, "items.csv": items, "new.txt": shot, "baseline.txt": shot,
		"replies.jsonl": `{"output": "So the answer is 3/4.", "gold": "0.75"}`,
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// The commands run on a mock, in order, starting with the guide's. Those that need a download, another server
// or another program are only parsed. Package salamander tests the grader in Python.
func TestTheManualsCommandsRun(t *testing.T) {
	model := rightOrWrong
	model.Working = "Count the rows. There are 2 + 4 = 6 rows."
	model.Problems = must(salamander.Lab{}.LoadProblems(t.Context(), "planted:tickets")).Rows
	useMock(t, model)
	writeExampleFiles(t)
	needsMore := regexp.MustCompile(`gsm8k|--scale gpu|--judge-url|--grader|^batch read`)
	ran := 0
	for _, page := range pages("docs/guide.md", "docs/[^g]*.md", "docs/grading.md", "README.md") {
		for _, args := range commandsOf(page) {
			line := strings.Join(args, " ")
			if needsMore.MatchString(line) {
				if _, err := must(newParser(io.Discard, func(int) {}, nil)).Parse(args); err != nil {
					t.Errorf("%s: %s: %v", page, line, err)
				}
				continue
			}
			if args[0] == "trace" {
				args = append(args, "--api", "completions") // the mock cannot continue a chat reply
			}
			want := 0
			if slices.Contains(args, "--fail-if-worse") {
				want = exitWorse // 40 problems cannot rule out a loss of five points
			}
			if code, _, stderr := run(t, args...); code != want {
				t.Errorf("%s: %s: exit %d: %s", page, line, code, stderr)
			}
			ran++
		}
	}
	if ran < 25 {
		t.Errorf("only %d commands were found", ran)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([\w./#-]+)\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	prose := func(page string) string { return codeBlock.ReplaceAllString(string(must(os.ReadFile(page))), "") }
	anchor := func(title string) string {
		return strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(title), ""), " ", "-")
	}
	for _, page := range pages("*.md", "docs/*.md", "recording/*.md", "notebooks/*.ipynb", "salamander/internal/benchmark/testdata/*.md") {
		for _, m := range link.FindAllStringSubmatch(prose(page), -1) {
			to, target := must(url.Parse(m[1])), page
			if to.Path != "" {
				target = filepath.Join(filepath.Dir(page), to.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if to.Fragment != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(target), -1),
				func(h []string) bool { return anchor(h[1]) == to.Fragment }) {
				t.Errorf("%s: there is no heading %s", page, m[1])
			}
		}
	}
}

func TestTheManualsVerdicts(t *testing.T) {
	useMock(t, plantedModel)
	page := string(must(os.ReadFile(filepath.Join(root, "docs/grading.md"))))
	rows := regexp.MustCompile("(?m)^\\| `(.*)` \\| `(.*)` \\| `(.*)` \\|$").FindAllStringSubmatch(page, -1)
	if len(rows) < 5 {
		t.Fatalf("only %d rows were found", len(rows))
	}
	path := filepath.Join(t.TempDir(), "replies.jsonl")
	for _, row := range rows {
		for cell, want := range map[string]float64{row[2]: 1, row[3]: 0} {
			for answer := range strings.SplitSeq(cell, "`, `") {
				if err := os.WriteFile(path, fmt.Appendf(nil, `{"gold": %q, "output": %q}`, row[1], "The answer is "+answer), 0o600); err != nil {
					t.Fatal(err)
				}
				if got := decode(t, succeed(t, "grade --json "+path))["accuracy"]; got != want {
					t.Errorf("%s scores %v against %s", answer, got, row[1])
				}
			}
		}
	}
}
