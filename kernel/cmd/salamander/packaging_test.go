//go:build peers

package main

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	source "github.com/salamander-cot/gonb-salamander"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

func runIn(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", command, err, output[max(0, len(output)-3000):])
	}
	return string(output)
}

// clone has the last commit, not the files as they are now.
func clone(t *testing.T) string {
	dir := t.TempDir()
	runIn(t, dir, "git", "clone", "--quiet", "file://"+must(filepath.Abs("../../..")), ".")
	return dir
}

// useInstalled does what a new user does, in an empty folder.
func useInstalled(t *testing.T, program, home string) {
	w := &workbench{home: home, dir: t.TempDir()}
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	if version := runIn(t, w.dir, program, "--version"); version != "salamander "+salamander.Version+"\n" {
		t.Errorf("the version is %q", version)
	}
	runIn(t, w.dir, program, "quickstart", "--limit", "1")
	if !strings.Contains(string(must(os.ReadFile(filepath.Join(w.dir, "salamander-quickstart.html")))), "salamanderStart(\"") {
		t.Error("the report lacks ECharts")
	}
	runIn(t, w.dir, program, "fetch", "notebooks")
	runIn(t, w.dir, program, "install")
	os.RemoveAll(filepath.Dir(program))
	wantOutputs(t, w.execute(t, "new.ipynb", "salamander", "%salamander show quickstart",
		"%%\nr, err := salamander.Lab{}.Load(\"quickstart\")\nfmt.Println(\"evaluations:\", r.(*salamander.Attribution).Evaluations, err == nil, plots.Show(r) == nil)"),
		map[int]string{0: "12 pears per crate", 1: "evaluations: 4 true true"})
}

var developerTools = regexp.MustCompile(`^(?:go|gofmt|gopls|python.*|pip.*|jupyter.*|npm|node|.*mamba|conda|gcc|cc)$`)

// usePlainPath leaves the system's programs, less the developers' tools.
func usePlainPath(t *testing.T) {
	dir := t.TempDir()
	for _, path := range append(must(filepath.Glob("/usr/bin/*")), must(filepath.Glob("/bin/*"))...) {
		if !developerTools.MatchString(filepath.Base(path)) {
			os.Symlink(path, filepath.Join(dir, filepath.Base(path)))
		}
	}
	for name, value := range map[string]string{"PATH": dir, "MAMBA_EXE": "", "CONDA_EXE": "", "GOROOT": ""} {
		t.Setenv(name, value)
	}
}

func TestPeerArchive(t *testing.T) {
	checkout, dist := clone(t), t.TempDir()
	runIn(t, checkout, ".ci/release", dist)
	os.RemoveAll(checkout)
	runIn(t, dist, "sha256sum", "--check", "SHA256SUMS")
	folder := func(system, arch string) string {
		return filepath.Join(dist, fmt.Sprintf("salamander-%s-%s-%s", salamander.Version, system, arch))
	}
	for _, system := range []string{"linux", "darwin"} {
		for _, arch := range []string{"amd64", "arm64"} {
			runIn(t, dist, "tar", "-xzf", folder(system, arch)+".tar.gz")
			built := must(buildinfo.ReadFile(filepath.Join(folder(system, arch), "salamander"))).String()
			for _, setting := range []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch} {
				if !strings.Contains(built, setting) {
					t.Errorf("%s/%s was not built with %s", system, arch, setting)
				}
			}
			// The two programs agree in their headers' magic and processor.
			own, conda := must(os.ReadFile(filepath.Join(folder(system, arch), "salamander"))), must(os.ReadFile(filepath.Join(folder(system, arch), "bundle", "micromamba")))
			if at := map[string]int{"linux": 18, "darwin": 4}[system]; string(own[:4]) != string(conda[:4]) || own[at] != conda[at] {
				t.Errorf("%s/%s has another system's micromamba", system, arch)
			}
		}
	}
	home := freshHome(t)
	os.Remove(filepath.Join(home, "tools"))
	usePlainPath(t)
	useInstalled(t, filepath.Join(folder(runtime.GOOS, runtime.GOARCH), "salamander"), home)
}

func TestPeerGitInstall(t *testing.T) {
	checkout, bin := clone(t), t.TempDir()
	runIn(t, checkout, "env", "GOBIN="+bin, "go", "install", "./kernel/cmd/salamander")
	os.RemoveAll(checkout)
	useInstalled(t, filepath.Join(bin, "salamander"), freshHome(t))
}

func TestPeerModuleImportsThePackages(t *testing.T) {
	dir := t.TempDir()
	os.WriteFile(filepath.Join(dir, "main.go"), []byte(strings.ReplaceAll(`package main

import (
	"fmt"

	"MODULE/plots"
	"MODULE/salamander"
	_ "MODULE/salamander/local"
	_ "MODULE/salamander/salamandertest"
	_ "MODULE/salamander/tables"
)

func main() {
	demo, _ := salamander.ParseDemo("Q: How many?\nA: 2 + 3 = 5.", nil)
	fmt.Println(plots.Plain(demo, false))
}
`, "MODULE", source.Module)), 0o644)
	runIn(t, dir, "go", "mod", "init", "example.com/user")
	runIn(t, dir, "go", "mod", "edit", "-require", source.Module+"@v0.0.0", "-replace", source.Module+"="+clone(t))
	runIn(t, dir, "go", "mod", "tidy")
	if output := runIn(t, dir, "go", "run", "."); !strings.Contains(output, "Calculations: 1") {
		t.Errorf("got %s", output)
	}
}
