package verbs

import (
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

const ownReading = " --columns question=Task,answer=Key --columns solution=Working --where Part=dev --skip-bad"

// useOwnFile writes own.csv, whose odd rows are 40 good problems of the part dev, and a bad one.
func useOwnFile(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	text := "Task,Key,Working,Part\n"
	for i := range 80 {
		text += fmt.Sprintf("What is %d and 2?,%d,%[1]d + 2 = %[2]d,%s\n", i, i+2, []string{"dev", "rest"}[i%2])
	}
	if err := os.WriteFile("own.csv", []byte(text+"And this?,,,dev\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestEveryVerbReadsDataAsItIsTold(t *testing.T) {
	useOwnFile(t)
	for _, line := range []string{
		"demo starter:demos:12",
		"evaluate starter:demos:12 --plan",
		"attribute starter:demos:12 --plan",
		"converge starter:demos:12 --plan",
		"batch evaluate starter:demos:12 --out requests.jsonl",
		"suite --shots 1 --size 2",
		"correlate --scale smoke --plan",
		"rank starter:demos:11 starter:demos:12 --scale smoke --plan",
		"perturb starter:demos:12 --scale smoke --plan",
		"refine starter:demos:12 --limit 30 --plan",
		"choose --pool paper:demos --shots 1 --size 2 --limit 3 --plan",
		"export starter:demos:12 --out task.yaml",
	} {
		for flags, want := range map[string]string{
			" --data own.csv":              "--columns",
			" --data starter" + ownReading: "built in",
			ownReading:                     "--data",
		} {
			if code, _, stderr := run(t, strings.Fields(line+flags)...); code == 0 || !strings.Contains(stderr, want) {
				t.Errorf("%s%s: exit %d, %q", line, flags, code, stderr)
			}
		}
		got := succeed(t, line+" --data own.csv"+ownReading)
		if !strings.HasPrefix(line, "suite") && !strings.Contains(got, "rows-skipped") {
			t.Errorf("%s does not list the bad row:\n%s", line, got)
		}
	}
	succeed(t, "choose --pool own.csv --limit 3 --plan --data own.csv"+ownReading)
}

func TestAResultRepeatsItsProblems(t *testing.T) {
	useOwnFile(t)
	sample := func(output string) string { return fmt.Sprint(decode(t, output)["data"]) }
	first := sample(succeed(t, "evaluate starter:demos:12 --limit 4 --json --out result.json --data own.csv"+ownReading))
	if !strings.Contains(first, "total:40") || !strings.Contains(first, "where:Part=dev") {
		t.Errorf("the sample is %s", first)
	}
	succeed(t, "report result.json --out report.html")
	saveEmbedded()
	command := regexp.MustCompile(`salamander (evaluate [^<]*)`).FindSubmatch(must(os.ReadFile("report.html")))
	_, stdout, stderr := run(t, must(shellquote.Split(html.UnescapeString(string(command[1]))+" --json"))...)
	if stdout == "" || sample(stdout) != first {
		t.Errorf("%s gives %s%s", command[1], stdout, stderr)
	}
	for flags, firstID := range map[string]string{"": "1", " --where Part=rest": "2"} {
		succeed(t, "export result.json --out task.yaml"+flags)
		rows := must(salamander.Lab{}.LoadProblems(t.Context(), "task.problems.jsonl")).Rows
		if len(rows) != 40 || rows[0].ID != firstID {
			t.Errorf("export%s gives %d problems from %+v", flags, len(rows), rows[0])
		}
	}
	if plain := succeed(t, "evaluate starter:demos:12 --limit 1 --json"); strings.Contains(plain, "skip_bad") {
		t.Errorf("unused options are recorded: %s", plain)
	}
}

func TestANotebookKeepsTheReadingWithItsData(t *testing.T) {
	useOwnFile(t)
	session := t.TempDir()
	const plan = "evaluate starter:demos:12 --plan --json"
	for _, step := range [][2]string{
		{"use --where Part=dev", "need --data"},
		{"use --data own.csv" + ownReading, "--where Part=dev"},
		{plan, `"total": 40`},
		{plan + " --data own.csv", `"total": 40`},
		{plan + " --where Part=dev --where Part=rest", `"total": 80`},
		{plan + " --data starter", `"total": 1000`},
		{"use --where Part=test", "matches no row"},
		{"use --where Part=rest", "--columns question=Task,answer=Key,solution=Working"},
		{plan, `"where": "Part=rest"`},
		{"use --data starter:level1", "Defaults: --data starter:level1\n"},
	} {
		var got string
		err := Magic{Line: step[0], Session: session}.Run(t.Context(), func(o plots.Output) { got += o.Text + "\n" })
		if got += fmt.Sprint(err); !strings.Contains(got, step[1]) {
			t.Errorf("%s gives %s\nwant %q", step[0], got, step[1])
		}
	}
}
