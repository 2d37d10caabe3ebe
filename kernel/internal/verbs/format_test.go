package verbs

import (
	"bytes"
	"cmp"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

var freeze = flag.Bool("freeze", false, "store a home folder in the current format, unless there is one")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// storedModel is the mock behind the stored homes.
var storedModel = salamandertest.Model{Noisy: true, Base: 0.5, Values: plantedModel.Values}

// Each home lists the commands that filled it, so that these may change with a later format.
const studiesFile = "studies.txt"

const studies = `attribute buns --limit 3 --price 0.15,0.60 --name attribute
attribute buns --limit 2 --estimator paired --budget 4 --seed 3 --temperature 0.5 --name paired
attribute buns --limit 1 --samples 1 --reward likelihood --name likelihood
attribute steps --limit 1 --budget 4 --shots-as turns --extra-body {"top_k":1} --cache-tag tag --name turns
evaluate buns --limit 3 --api completions --system Hush --max-tokens 64 --name evaluate
converge buns --limit 3 --name converge
correlate --data starter:level1 --scale smoke --name correlate
rank starter:demos:1 buns --data starter:level1 --scale smoke --name rank
perturb buns --data starter:level1 --scale smoke --name perturb
refine buns --limit 12 --budget 4 --name refine
choose --pool starter:demos --size 3 --limit 2 --held-out 3 --budget 4 --name choose
`

// toFreeze returns the path of a home in the current format, or "" if that is stored already or not asked for.
func toFreeze(suffix string) string {
	dir := must(filepath.Abs(fmt.Sprint("testdata/format", result.Format, suffix)))
	if _, err := os.Stat(dir); err == nil || !*freeze {
		return ""
	}
	return dir
}

// keepHome stores the home that some studies have filled.
func keepHome(t *testing.T, dir, lines string) {
	home := os.Getenv("SALAMANDER_HOME")
	err := cmp.Or(
		os.WriteFile(filepath.Join(home, studiesFile), []byte(lines), 0o644),
		os.Remove(filepath.Join(home, "results", "last.json")),
		os.Remove(filepath.Join(home, "last-origin.json")),
		os.CopyFS(dir, os.DirFS(home)),
	)
	if err != nil {
		t.Fatal(err)
	}
}

// What was added to a format without changing it has a home of its own.
func TestFreezeDecisions(t *testing.T) {
	const lines = `attribute starter:demos:12,3 --within 0.2 --limit 12 --name pooled
attribute starter:demos:12 --within 0.3 --limit 4 --absent step --name enumerated
attribute starter:demos:12 --limit 1 --absent placeholder --name placeholder
perturb starter:demos:12 --data starter:level1 --scale smoke --absent result --name perturb
`
	dir := toFreeze("-decisions")
	if dir == "" {
		return
	}
	useMock(t, storedModel)
	for line := range strings.Lines(lines) {
		succeed(t, line)
	}
	home := os.Getenv("SALAMANDER_HOME")
	for name, line := range map[string]string{"cache": "cache", "plan": "attribute starter:demos:12 --within 0.1 --plan"} {
		text := strings.ReplaceAll(succeed(t, line+" --json"), home, "/data/salamander")
		os.WriteFile(filepath.Join(home, "results", name+".json"), []byte(text), 0o644)
	}
	keepHome(t, dir, lines)
}

func TestFreezeTraces(t *testing.T) {
	const lines = `trace starter:demos:12 --api completions --problem 1 --name one
trace --api completions --limit 2 --players expressions --every-step --rollouts 20 --seed 2 --name many
`
	dir := toFreeze("-traces")
	if dir == "" {
		return
	}
	useMock(t, slipping)
	for line := range strings.Lines(lines) {
		succeed(t, line)
	}
	home := os.Getenv("SALAMANDER_HOME")
	text := strings.ReplaceAll(succeed(t, "cache --json"), home, "/data/salamander")
	os.WriteFile(filepath.Join(home, "results", "cache.json"), []byte(text), 0o644)
	keepHome(t, dir, lines)
}

func TestFreezeTheFormat(t *testing.T) {
	dir := toFreeze("")
	if dir == "" {
		return
	}
	outputs := must(filepath.Abs("testdata/outputs.jsonl"))
	useMock(t, storedModel)
	home := os.Getenv("SALAMANDER_HOME")
	t.Chdir(t.TempDir())
	for line := range strings.Lines("demo starter:demos:12 --name buns\ndemo starter:demos:1,6 --players steps,system --system Hush --name steps\n" +
		studies + "compare attribute paired --name compare") {
		succeed(t, line)
	}
	for _, c := range [][2]string{
		{"plan", "refine buns --plan --price 1,2"}, {"suite", "suite --data starter --shots 2 --size 2"}, {"grade", "grade " + outputs}, {"doctor", "doctor"}, {"cache", "cache"},
		{"batch", "batch evaluate buns --limit 1 --skip 50"}, {"export", "export buns --out buns.txt"}, {"transfer", "cache export exported.db"},
	} {
		text := strings.ReplaceAll(succeed(t, c[1]+" --json"), home, "/data/salamander")
		os.WriteFile(filepath.Join(home, "results", c[0]+".json"), []byte(text), 0o644)
	}
	if err := (salamander.Lab{}).Save("theorems", must(salamander.SimulateTheorems(&salamander.TheoremOptions{Demos: 100}))); err != nil {
		t.Fatal(err)
	}
	keepHome(t, dir, studies)
}

// useStoredHome works in a copy, and returns the mock that has the stored model's name.
func useStoredHome(t *testing.T, stored string) (home string, server *salamandertest.Server) {
	server, home = useMock(t, storedModel), os.Getenv("SALAMANDER_HOME")
	if err := os.CopyFS(home, os.DirFS(stored)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	return home, server
}

// leaves flattens JSON to its values by path.
func leaves(path string, value any, into map[string]any) map[string]any {
	switch value := value.(type) {
	case map[string]any:
		for name, field := range value {
			leaves(path+"."+name, field, into)
		}
	case []any:
		for i, item := range value {
			leaves(fmt.Sprintf("%s[%d]", path, i), item, into)
		}
	default:
		into[path] = value
	}
	return into
}

var (
	// These moved in a result of the kind "decide".
	moved = strings.NewReplacer(".gain.value", ".ssv", ".gain.", ".ssv_interval.", ".accuracy.value", ".accuracy",
		".accuracy.", ".accuracy_interval.", ".answers[0]", ".answer", ".correct[0]", ".correct")
	// This interval gave way to the decision's.
	plain = regexp.MustCompile(`expressions\[\d+\]\.(?:low|high|verdict)$`)
	// These were not corrected for the number of comparisons, or followed from what was not.
	uncorrected = regexp.MustCompile(`(?:(?:interactions|pairs)\[\d+\]|difference|difference_interval|\.gap|cosp\d?_range)\.(low|high|verdict)$`)
)

// isKept reports whether a stored field has come through the migration. An uncorrected interval may only have widened.
func isKept(field string, was, got map[string]any) bool {
	want, to := was[field], strings.Replace(field, ".decision_interval.", ".", 1)
	if was[".kind"] == "decide" {
		if inner, isInner := strings.CutPrefix(to, ".attribution"); isInner {
			if strings.HasSuffix(inner, ".kind") {
				return true
			}
			to = inner
		}
		to = moved.Replace(to)
	}
	value, has := got[to]
	old, isNumber := want.(float64)
	now, _ := value.(float64)
	if plain.MatchString(field) || has && isNumber && math.Abs(now-old) < 1e-12 {
		return true
	}
	if end := uncorrected.FindStringSubmatch(field); end != nil && want != nil {
		return !isNumber || end[1] == "low" && now <= max(old, -1) || end[1] == "high" && now >= min(old, 1)
	}
	return has && (value == want || strings.HasSuffix(field, ".format") || want == "decide" && value == "attribute")
}

func TestEveryFormatOpensWhole(t *testing.T) {
	homes := must(filepath.Glob("testdata/format*"))
	if len(homes) < 3 {
		t.Fatalf("there are only %v", homes)
	}
	for _, home := range homes {
		stored, format := must(filepath.Abs(home)), filepath.Base(home)
		lines := string(must(os.ReadFile(filepath.Join(stored, studiesFile))))

		t.Run(fmt.Sprint(format, "/results and demos"), func(t *testing.T) {
			useStoredHome(t, stored)
			for _, path := range append(must(filepath.Glob(stored+"/results/*")), must(filepath.Glob(stored+"/demos/*"))...) {
				name := strings.TrimSuffix(filepath.Base(path), ".json")
				got := leaves("", decode(t, succeed(t, "show --json "+name)), map[string]any{})
				was := leaves("", decode(t, string(must(os.ReadFile(path)))), map[string]any{})
				for field, want := range was {
					if !isKept(field, was, got) {
						t.Errorf("%s%s is %v, and was stored as %v", name, field, got[field], want)
					}
				}
				succeed(t, "show "+name)
			}
		})
		t.Run(fmt.Sprint(format, "/cache"), func(t *testing.T) {
			unused, _ := useStoredHome(t, stored)
			home, _ := useStoredHome(t, stored)
			want := decode(t, succeed(t, "show --json cache"))["replies"]
			if got := decode(t, succeed(t, "cache --json"))["replies"]; got != want {
				t.Errorf("%v replies of %v", got, want)
			}
			os.RemoveAll(filepath.Join(home, "experiments"))
			for line := range strings.Lines(lines) {
				if strings.HasPrefix(format, "format1") && (strings.HasPrefix(line, "refine") || strings.HasPrefix(line, "choose")) {
					continue // their search now asks for other replies
				}
				name := line[strings.LastIndex(line, " "):]
				was := decode(t, succeed(t, "show --json"+name))
				if !strings.Contains(line, "--data") { // format 1 took the starter set by default
					line += " --data starter"
				}
				if strings.HasPrefix(format, "format1") && strings.HasPrefix(line, "attribute") {
					line = upgraded(line)
				}
				if strings.HasPrefix(line, "attribute") && strings.Contains(line, "--within") {
					// The draws are no longer the same, but these runs had every coalition, which an exact one needs.
					succeed(t, line+" --offline")
					exact := regexp.MustCompile(`--within \S+`).ReplaceAllString(line, "--estimator exact")
					if now := decode(t, succeed(t, exact+" --offline --json")); now["evaluations"] != was["evaluations"] {
						t.Errorf("%s used %v of its %v stored replies", exact, now["evaluations"], was["evaluations"])
					}
					continue
				}
				now := decode(t, succeed(t, line+" --offline --json"))
				problems, _ := now["problems"].([]any)
				for _, p := range problems {
					delete(p.(map[string]any), "group") // which format 1 lacks
				}
				if now["status"] != result.Complete || fmt.Sprint(now["problems"], now["evaluations"]) != fmt.Sprint(was["problems"], was["evaluations"]) {
					t.Errorf("the stored replies give another result for %s", line)
				}
			}
			t.Setenv("SALAMANDER_HOME", t.TempDir())
			if got := decode(t, succeed(t, "cache merge --json "+unused))["added"]; got != want {
				t.Errorf("merged %v replies of %v", got, want)
			}
		})
		t.Run(fmt.Sprint(format, "/per-demo results"), func(t *testing.T) {
			_, server := useStoredHome(t, stored)
			succeed(t, "cache clear --yes")
			for line := range strings.Lines(lines) {
				if strings.Contains(line, "--scale") {
					succeed(t, line)
				}
			}
			if server.Requests() > 0 {
				t.Errorf("%d replies were paid for again", server.Requests())
			}
		})
	}
}

func TestANewerFormatIsRefusedAndLeftAlone(t *testing.T) {
	home, server := useStoredHome(t, "testdata/format1")
	refused := func(path string, lines ...string) {
		t.Helper()
		before := must(os.ReadFile(path))
		for _, line := range lines {
			if code, _, stderr := run(t, strings.Fields(line)...); code != 1 || !strings.Contains(stderr, "format 99") || !strings.Contains(stderr, filepath.Base(path)) {
				t.Errorf("%s: exit %d: %s", line, code, stderr)
			}
		}
		if !bytes.Equal(must(os.ReadFile(path)), before) {
			t.Errorf("%s was changed", path)
		}
	}
	newer := func(path string) string {
		os.WriteFile(path, must(json.Marshal(map[string]any{"format": 99, "kind": "demo", "warnings": "of another type"})), 0o644)
		return path
	}
	refused(newer("newer.json"), "show newer.json", "demo newer.json", "report newer.json", "evaluate buns --skip 90 --out newer.json", "export buns --out newer.json")
	refused(newer(filepath.Join(home, "demos", "steps.json")), "evaluate steps", "demo buns --name steps")
	refused(newer(filepath.Join(home, "results", "rank.json")), "show rank", "evaluate buns --skip 90 --name rank", "compare attribute paired --name rank")
	refused(newer(must(filepath.Glob(filepath.Join(home, "experiments", "*", "*level1_starter-demos-1_values*")))[0]), "rank starter:demos:1 buns --data starter:level1 --scale smoke")

	cache := filepath.Join(home, "cache.db")
	db := must(sql.Open("sqlite", cache))
	must(db.Exec("PRAGMA user_version = 99"))
	db.Close()
	refused(cache, "evaluate buns --skip 90", "cache clear --yes", "cache export out.db")
	t.Setenv("SALAMANDER_HOME", t.TempDir())
	if refused(cache, "cache merge "+home); server.Requests() > 0 {
		t.Errorf("%d requests were paid for", server.Requests())
	}
}

// upgraded applies the changelog's step to a format 1 command of attribute. A later flag overrides an earlier one.
func upgraded(line string) string {
	flags := "--reward auto --absent delete --estimator auto"
	if strings.Contains(line, "--within") {
		flags = "--reward auto --players expressions"
	}
	return strings.Replace(line, "attribute ", "attribute "+flags+" ", 1)
}
