package local

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// Run under the name llama-server, the test binary is a mock engine.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "llama-server" {
		os.Exit(m.Run())
	}
	if os.Args[1] == "--list-devices" {
		fmt.Println("Available devices:\n  CUDA0: Mock GPU (8000 MiB, 7000 MiB free)")
		return
	}
	flag := func(name string) string { return os.Args[slices.Index(os.Args, name)+1] }
	if weights, _ := os.ReadFile(flag("--model")); strings.Contains(string(weights), "broken") {
		fmt.Println("unknown architecture")
		os.Exit(1)
	}
	fmt.Println(http.ListenAndServe(flag("--host")+":"+flag("--port"), http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})))
}

func mockEngine(t *testing.T) {
	dir := t.TempDir()
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(dir, "llama-server"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":/bin:/usr/bin")
	t.Setenv("SALAMANDER_ENGINE", "")
}

// mockHub serves each GGUF file as its own name, except those of the owner "gone".
func mockHub(t *testing.T) {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/gone/") {
			w.WriteHeader(http.StatusForbidden)
		}
		fmt.Fprint(w, "GGUF", r.URL.Path)
	}))
	t.Cleanup(hub.Close)
	t.Setenv("HF_ENDPOINT", hub.URL)
}

func start(t *testing.T, o *Options) *Server {
	t.Helper()
	s, err := Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestServerIsSharedAndStopsWithItsLastHolder(t *testing.T) {
	mockEngine(t)
	mockHub(t)
	o := &Options{Home: filepath.Join(t.TempDir(), "a [home]"), Model: "some/repository/file.gguf"}
	first, second := start(t, o), start(t, o)
	if first.URL != second.URL || !strings.HasPrefix(first.URL, "http://127.0.0.1:") {
		t.Errorf("servers at %s and %s", first.URL, second.URL)
	}
	if first.Device != "Mock GPU" || second.Device != first.Device {
		t.Errorf("the devices are %q and %q", first.Device, second.Device)
	}
	hold, err := Hold(o.Home)
	if err != nil {
		t.Fatal(err)
	}
	first.Close()
	second.Close()
	if !first.answers(t.Context()) {
		t.Error("the server stopped while it was held")
	}
	hold.Close()
	for deadline := time.Now().Add(30 * time.Second); first.answers(t.Context()); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the server outlived its holders")
		}
	}
	if third := start(t, o); !third.answers(t.Context()) {
		t.Error("the server did not start again")
	}
}

func TestTheDefaultIsPinnedAndNeverAnotherModel(t *testing.T) {
	mockEngine(t)
	mockHub(t) // whose files are not the pinned ones
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	o := &Options{Home: t.TempDir()}
	_, err := Start(t.Context(), o)
	if err == nil || !strings.Contains(err.Error(), "SmolLM2-360M-Instruct/resolve/a10cc15") || !strings.Contains(err.Error(), "SHA-256") {
		t.Errorf("got %v", err)
	}
	if id, err := Identity(o); id != "" || err != nil {
		t.Errorf("%q is set up, with %v", id, err)
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	mockEngine(t)
	mockHub(t)
	check := func(model, want string) {
		t.Helper()
		if _, err := Start(t.Context(), &Options{Home: t.TempDir(), Model: model}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", model, err, want)
		}
	}
	check("llama3:8b", "localhost:11434")
	check("gone/repository/file.gguf", "403")
	check("some/repository/broken.gguf", "unknown architecture")
	check("local_test.go", "not a GGUF file")
}
