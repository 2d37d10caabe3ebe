package proxy

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A desk is a notebook and its kernel, without GoNB.
type desk struct {
	t          *testing.T
	home, path string
	cells      []string
	idPrefix   string // of the ids that the client sends
	p          *proxy
}

func newDesk(t *testing.T, cells ...string) *desk {
	d := &desk{t: t, home: t.TempDir(), path: filepath.Join(t.TempDir(), "a.ipynb"), cells: cells}
	t.Setenv("SALAMANDER_HOME", d.home)
	d.start("first")
	return d
}

// start restarts the kernel of that name, or starts a new one.
func (d *desk) start(kernel string) {
	d.p = &proxy{session: d.t.TempDir()}
	var err error
	path := d.path
	if d.idPrefix != "" {
		path = ""
	}
	if d.p.memory, err = recall(d.home, d.p.session, kernel, path); err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) save() {
	var cells []object
	for i, code := range d.cells {
		cells = append(cells, object{"id": fmt.Sprint("c", i), "cell_type": "code", "source": strings.SplitAfter(code, "\n")})
	}
	os.WriteFile(d.path, marshal(object{"cells": cells}), 0o644)
}

// want runs a cell's magics of use. It checks the settings that result, and why a study could not start.
func (d *desk) want(cell int, settings, reason string) {
	d.t.Helper()
	e := &execution{code: d.cells[cell], cellID: fmt.Sprint(d.idPrefix, "c", cell), dir: filepath.Join(d.p.session, "cell")}
	d.p.secrets.learn(e.code)
	if _, err := d.p.rewrite(parseCell(e.code), e); err != nil {
		d.t.Fatal(err)
	}
	for _, line := range e.magics {
		var magic verbs.Magic
		readJSON(filepath.Join(e.dir, fmt.Sprint(line)), &magic)
		if magic.Run(d.t.Context(), func(plots.Output) {}) != nil {
			break
		}
		e.succeeded++
	}
	if err := d.p.memory.note(e.cellID, e.settingsMade(), d.p.secrets.areIn); err != nil {
		d.t.Fatal(err)
	}
	var got string
	if err := salamander.NotebookFolder(d.p.session).Ready(); err != nil {
		got = err.Error()
	}
	if now := verbs.ReadSettings(d.p.session).String(); now != settings || !strings.Contains(got, reason) || reason == "" && got != "" {
		d.t.Errorf("cell %d leaves %q and %q, want %q and %q", cell+1, now, got, settings, reason)
	}
}

const study = "%%\nstudy()"

func TestARestartKeepsTheSettings(t *testing.T) {
	d := newDesk(t, "%salamander use --limit 3", study, "%salamander use --seed 4", study+"//")
	d.want(0, "--limit 3", "")
	d.want(2, "--limit 3 --seed 4", "")
	for range 2 {
		d.start("first")
		d.want(3, "--limit 3 --seed 4", "")
	}
	d.want(2, "--limit 3 --seed 4", "")

	// Running from the top gives only what the cells say by now.
	d.cells[0] = "%salamander use --skip 1"
	d.save()
	d.start("first")
	d.want(0, "--skip 1", "")
	d.want(1, "--skip 1", "")
	d.want(3, "--skip 1", "Run cell 3 of a.ipynb")
}

func TestAGoCellHasTheKeptSettingsAfterARestart(t *testing.T) {
	d := newDesk(t, `%salamander use --timeout 90s --extra-body '{"k": 1}'`)
	d.want(0, "--extra-body … --timeout 1m30s", "")
	d.start("first")
	var lab salamander.Lab
	if salamander.NotebookFolder(d.p.session).Use().Fill(&lab); lab.Timeout != 90*time.Second || lab.ExtraBody != nil {
		t.Errorf("got %+v", lab)
	}
}

func TestWhatARestartCannotKeepStopsAStudy(t *testing.T) {
	const url = "--url http://127.0.0.1:1/v1"
	for code, want := range map[string][3]string{
		"%salamander use " + url + " --header 'X-A: hush'":              {url + " --header 'X-A: [hidden]'", url, "use --header"},
		"%salamander use --url http://u:hush@127.0.0.1:1/v1 --model m":  {url + " --model m", "", "use --url --model"},
		"%salamander use " + url + "?code=hush":                         {url, "", "use --url"},
		`%salamander use --extra-body '{"k":"hush"}'`:                   {"--extra-body …", "", "use --extra-body"},
		"%env MY_KEY hush-hush\n%salamander use --cache-tag hush-hush":  {"--cache-tag hush-hush", "", "use --cache-tag"},
		"%env SALAMANDER_URL http://127.0.0.1:1/hush\n%salamander use":  {"", "", "%env SALAMANDER_URL"},
		"%env SALAMANDER_API_KEY=hush\n%salamander use --max-tokens 99": {"--max-tokens 99", "--max-tokens 99", "%env SALAMANDER_API_KEY"},
		"%cd hush": {"", "", "%cd"},
	} {
		d := newDesk(t, study, code, study+"//")
		d.want(1, want[0], "")
		filepath.WalkDir(d.home, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), "hush") {
				t.Errorf("%s holds %s", path, data)
			}
			return nil
		})
		d.start("first")
		d.want(2, want[1], want[2]+"`, which was set before. Run the cell that has it")
		d.save()
		d.want(2, want[1], "Run cell 2 of a.ipynb")
		d.want(0, want[1], "")
		d.want(1, want[0], "")
		d.want(2, want[0], "")
	}
}

func TestANewKernelAsksForTheCellsAbove(t *testing.T) {
	d := newDesk(t, study, "%salamander use --limit 3 --seed 1", "%salamander use --skip 2", study+"//", "%salamander use --reset")
	d.save()
	d.want(0, "", "")
	d.want(3, "", "has not run `%salamander use --limit --seed`. Run cell 2 of a.ipynb")
	d.want(2, "--skip 2", "Run cell 2")
	d.cells[1] = "%salamander use --limit 0"
	d.want(1, "--skip 2", "") // it fails
	d.want(3, "--skip 2", "Run cell 2")
	d.cells[1] = "%salamander use --limit 4"
	d.want(1, "--limit 4 --skip 2", "")
	d.want(3, "--limit 4 --skip 2", "")

	d.start("second")
	d.want(3, "", "Run cell 2")
	d.want(4, "", "")
	d.want(3, "", "")
}

func TestANewKernelKnowsOfCellsThatWereNeverSaved(t *testing.T) {
	d := newDesk(t, "%salamander use --limit 3", study)
	d.want(0, "--limit 3", "")
	d.p.memory.forget()
	d.start("second")
	d.want(1, "", "`%salamander use --limit`, which was set before")

	d.cells = []string{study} // another notebook takes the name
	d.save()
	later := time.Now().Add(time.Second) // a file's time can be coarse
	os.Chtimes(d.path, later, later)
	d.start("third")
	d.want(0, "", "")
}

func TestAFlagDeletedFromItsCellIsForgotten(t *testing.T) {
	const url = "--url http://127.0.0.1:1/v1"
	d := newDesk(t, "%salamander use "+url+" --limit 3 --seed 1", "%salamander use --skip 2 --header 'A: b'", study)
	d.want(0, url+" --limit 3 --seed 1", "")
	d.want(1, url+" --header 'A: [hidden]' --limit 3 --seed 1 --skip 2", "")

	d.cells[1] = "%salamander use --skpi 2" // a cell that fails changes nothing
	d.want(1, url+" --header 'A: [hidden]' --limit 3 --seed 1 --skip 2", "")
	d.cells[1] = "%salamander use"
	d.want(1, url+" --limit 3 --seed 1", "")
	d.cells[0] = "%salamander use --limit 3"
	d.want(0, "--limit 3", "")
	d.start("first")
	d.want(2, "--limit 3", "")

	d.cells[1] = "%salamander use --limit 9 --skip 2"
	d.want(1, "--limit 9 --skip 2", "")
	d.cells[1] = "%salamander use --skip 2"
	d.save()
	d.want(1, "--skip 2", "")
	d.want(2, "--skip 2", "Run cell 1 of a.ipynb again")
	d.start("second")
	d.want(0, "--limit 3", "")
	d.cells[0] = study // a cell that is put to another use keeps its settings
	d.save()
	d.want(0, "--limit 3", "")
}

func TestAnEditedCellStaysTheFirst(t *testing.T) {
	d := newDesk(t, "%salamander use --limit 3", "%salamander use --skip 2")
	d.want(0, "--limit 3", "")
	d.want(1, "--limit 3 --skip 2", "")
	d.cells[0] = "%salamander use --seed 1"
	d.want(0, "--seed 1 --skip 2", "")
	d.start("first")
	d.want(1, "--seed 1 --skip 2", "")
}

func TestARestartInVSCodeNamesTheCellToRunAgain(t *testing.T) {
	d := newDesk(t, "%salamander use --limit 3", study)
	d.path = filepath.Join(filepath.Dir(d.path), "my prompt.ipynb")
	d.idPrefix = "vscode-notebook-cell:" + strings.ReplaceAll(d.path, " ", "%20") + "#"
	d.start("first")
	d.want(0, "--limit 3", "")
	d.start("second")
	d.want(1, "", "use --limit`")
	d.save()
	d.start("third")
	d.want(1, "", "Run cell 1 of my prompt.ipynb")
	d.want(0, "--limit 3", "")
	d.want(1, "--limit 3", "")
}

func TestAFailedMagicStopsTheStudiesOfItsCellsGoCode(t *testing.T) {
	t.Setenv("SALAMANDER_HOME", t.TempDir())
	session := t.TempDir()
	t.Setenv("SALAMANDER_SESSION", session)
	path := filepath.Join(session, "0")
	os.WriteFile(path, marshal(verbs.Magic{Line: "use --limt 3", Session: session}), 0o600)
	if err := RunMagic(path, io.Discard); err != nil {
		t.Fatal(err)
	}
	if err := (salamander.Lab{}).Check(); !strings.Contains(fmt.Sprint(err), "has failed") {
		t.Errorf("got %v", err)
	}
}

func TestAMisspeltMagicStopsItsCell(t *testing.T) {
	for code, want := range map[string]string{
		"%salamandr show":                                      "line 1: %salamandr is no magic",
		"%%salamandr demo a\n!rm x":                            "%%salamandr is",
		"%salamander use\n% salamander show":                   "line 2: % salamander is",
		"%Salamander show":                                     "%Salamander is",
		"%attribute mine":                                      "%attribute is",
		"%env SALAMANDER_ULR=x":                                "nothing reads SALAMANDER_ULR",
		"%env salamander_url x":                                "nothing reads salamander_url",
		"%env SALAMANDER_URL x\n%% -v\n% \n%":                  "",
		"%%salamander demo a\nQ: x\n\n%salamander attribute a": "line 4: this magic would become part of the prompt",
		"%salamander demo a\n\nQuestion: x?\nAnswer: 1":        "line 1: to save the text below as a prompt, write %%salamander demo",
		"%salamander demo a\n%%\nx := 1":                       "",
		"%salamander demo a\nvar x = 1":                        "",
		"%%\n%salamander demo a\nx := 1":                       "",
		"%%bash\n%other":                                       "",
		"!printf \\\n%s a\n%cd x\n%reset go.mod":               "",
		"%%salamander demo a\n%d of them":                      "",
	} {
		if err := parseCell(code).check(); want == "" && err != nil || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v", code, err)
		}
	}
	promised, _ := os.ReadFile("../verbs/testdata/interface.txt")
	for line := range strings.Lines(string(promised)) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "variable SALAMANDER"); ok && !slices.Contains(variables, "SALAMANDER"+name) {
			t.Errorf("%%env would refuse the %s", line)
		}
	}
}
