package engine

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// mockServer stands for llama-server. Like it, it needs a library that lies beside it under a link.
const mockServer = `#!/bin/sh
test -L "${0%/*}/libllama.so.0" && test -f "${0%/*}/libllama.so.0" || exit 127
printf 'Available devices:\n  BLAS: OpenBLAS (0 MiB, 0 MiB free)\n%s' "$MOCK_DEVICES"
`

// mockRelease serves an archive that is packed as llama.cpp's release workflow packs it,
// on a machine that has no engine and no package manager.
func mockRelease(t *testing.T, edit func(*asset)) {
	dir, name := t.TempDir(), thisMachine().archive()
	build := filepath.Join(dir, "llama-"+releaseTag)
	check(t, files.Write(filepath.Join(build, "libllama.so.0.7.0"), nil))
	check(t, os.Symlink("libllama.so.0.7.0", filepath.Join(build, "libllama.so.0")))
	check(t, os.WriteFile(filepath.Join(build, "llama-server"), []byte(mockServer), 0o755))
	check(t, exec.Command("tar", "-czf", filepath.Join(dir, name), "-C", dir, filepath.Base(build)).Run())
	sum, err := files.SHA256(filepath.Join(dir, name))
	check(t, err)

	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	ours := asset{name, server.URL + "/" + name, "sha256:" + sum}
	edit(&ours)
	list, _ := json.Marshal(map[string]any{"assets": []asset{{Name: "llama-" + releaseTag + "-bin-win-cpu-x64.zip"}, ours}})
	check(t, files.Write(filepath.Join(dir, "list"), list))
	kept := releaseURL
	releaseURL = server.URL + "/list"
	t.Cleanup(func() { releaseURL = kept })

	tools := t.TempDir()
	for _, tool := range []string{"tar", "gzip"} {
		path, err := exec.LookPath(tool)
		check(t, err)
		check(t, os.Symlink(path, filepath.Join(tools, tool)))
	}
	t.Setenv("PATH", tools)
	t.Setenv("MAMBA_EXE", "")
	t.Setenv("CONDA_EXE", "")
}

func TestReleaseServesABareMachine(t *testing.T) {
	mockRelease(t, func(*asset) {})
	o := Options{Home: t.TempDir(), Say: func(string) {}}
	e, err := o.Get(t.Context())
	check(t, err)
	if again, ok := o.Installed(); !ok || !slices.Equal(again.Command, e.Command) {
		t.Errorf("installed %v, and then found %v", e, again)
	}
	for devices, want := range map[string]string{
		"": "CPU",
		"  Vulkan0: Intel(R) Arc (A770) (16256 MiB, 15000 MiB free)\n": "Intel(R) Arc (A770)",
		"  MTL0: Apple M2 (10922 MiB, 10921 MiB free)\n":               "Apple M2",
	} {
		t.Setenv("MOCK_DEVICES", devices)
		if got := e.Device(t.Context(), ""); got != want {
			t.Errorf("got the device %q, want %q", got, want)
		}
	}
}

func TestReleaseThatCannotBeCheckedIsNotRun(t *testing.T) {
	for want, edit := range map[string]func(*asset){
		"its SHA-256 is": func(a *asset) { a.Digest = "sha256:" + strings.Repeat("0", 64) },
		"no digest":      func(a *asset) { a.Digest = "" },
		"has no llama-":  func(a *asset) { a.Name = "other" },
	} {
		t.Run(want, func(t *testing.T) {
			mockRelease(t, edit)
			o := Options{Home: t.TempDir(), Say: func(string) {}}
			_, err := o.Get(t.Context())
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "brew install") {
				t.Errorf("got %v", err)
			}
			if e, ok := o.Installed(); ok {
				t.Errorf("%v was installed", e)
			}
		})
	}
}

func TestEachMachineGetsItsBuild(t *testing.T) {
	for m, want := range map[machine]string{
		{system: "linux", processor: "amd64"}:                          "debian conda-llama.cpp release ubuntu-x64",
		{system: "linux", processor: "arm64", gpu: true}:               "release debian conda-llama.cpp ubuntu-vulkan-arm64",
		{system: "linux", processor: "amd64", gpu: true, nvidia: true}: "conda-llama.cpp release debian ubuntu-vulkan-x64",
		{system: "darwin", processor: "arm64"}:                         "debian conda-llama.cpp release macos-arm64",
	} {
		got := lists.Map(Options{}.sources(LlamaCpp, m), func(s source) string { return filepath.Base(s.dir) })
		build := strings.TrimSuffix(strings.TrimPrefix(m.archive(), "llama-"+releaseTag+"-bin-"), ".tar.gz")
		if got := strings.Join(append(got, build), " "); got != want {
			t.Errorf("%+v gets %q, want %q", m, got, want)
		}
	}
}

func TestOllamasDeviceIsInItsLog(t *testing.T) {
	for line, want := range map[string]string{
		`id=cpu library=cpu compute="" name=cpu description=cpu driver="" total="7.8 GiB"`: "CPU",
		`id=0 library=CUDA compute=8.9 name=CUDA0 description="NVIDIA L4" total="22 GiB"`:  "NVIDIA L4",
	} {
		log := filepath.Join(t.TempDir(), "log")
		check(t, files.Write(log, []byte(`level=INFO msg="inference compute" `+line+"\n")))
		if got := (Engine{Kind: Ollama}).Device(t.Context(), log); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
