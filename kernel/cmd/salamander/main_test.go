package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "salamander")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "salamander")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(output))
	}
	for _, name := range []string{"SALAMANDER_URL", "SALAMANDER_MODEL", "OPENAI_BASE_URL"} {
		os.Unsetenv(name)
	}
	code := m.Run()
	os.RemoveAll(dir)
	os.Exit(code)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func attribution(t *testing.T, cmd *exec.Cmd) (a salamander.Attribution) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &a)
	}
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	return a
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func TestSignalsLoseNoReply(t *testing.T) {
	var stallAt atomic.Int64
	server := salamandertest.NewServer(salamandertest.Model{
		Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "starter")).Rows, Noisy: true, Base: 0.5,
		Intercept: func(_ http.ResponseWriter, r *http.Request, n int) bool {
			if int64(n) == stallAt.Load() {
				<-r.Context().Done()
			}
			return false
		},
	})
	defer server.Close()
	command := func(home string) *exec.Cmd {
		cmd := exec.Command(binary, "attribute", "starter:demos:12", "--estimator", "auto", "--reward", "confidence", "--limit", "10", "--concurrency", "1", "--json", "--url", server.URL)
		cmd.Env = append(os.Environ(), "SALAMANDER_HOME="+home)
		return cmd
	}
	clean, home := attribution(t, command(t.TempDir())), t.TempDir()
	stored := 0
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 3, syscall.SIGKILL: -1} {
		stallAt.Store(int64(server.Requests() + 21))
		cmd := command(home)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		eventually(t, "the server stalls", func() bool { return int64(server.Requests()) == stallAt.Load() })
		// Requests do not wait for the disk, so only a signal that can be caught may come at once.
		if stored += 20; signal == syscall.SIGKILL {
			eventually(t, "the replies are on the disk", func() bool { return must(salamander.Lab{Home: home}.Cache(t.Context())).Replies == stored })
		}
		cmd.Process.Signal(signal)
		if cmd.Wait(); cmd.ProcessState.ExitCode() != code {
			t.Errorf("%v gives exit code %d, want %d", signal, cmd.ProcessState.ExitCode(), code)
		}
	}
	if a := attribution(t, command(home)); a.Usage.CacheHits != 60 || !reflect.DeepEqual(a.Problems, clean.Problems) {
		t.Errorf("after three stops: %+v", a.Usage)
	}
}

// freshHome has an empty cache, and shares the downloads of the user's home folder.
func freshHome(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a real server and model")
	}
	shared, home := must(salamander.Lab{}.HomeDir()), t.TempDir()
	for _, name := range []string{"models", "engines", "tools", "local.lock"} {
		if name != "local.lock" {
			os.MkdirAll(filepath.Join(shared, name), 0o755)
		}
		if err := os.Symlink(filepath.Join(shared, name), filepath.Join(home, name)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("SALAMANDER_HOME", home)
	return home
}

// processesOf lists the processes whose command line holds a text.
func processesOf(dir string) (found []string) {
	for line := range strings.Lines(string(must(exec.Command("ps", "-axww", "-o", "pid,command").Output()))) {
		if strings.Contains(line, dir) {
			found = append(found, line)
		}
	}
	return found
}

func TestRealQuickstart(t *testing.T) {
	home := freshHome(t)
	command := func() *exec.Cmd {
		return exec.Command(binary, "quickstart", "--limit", "3", "--json", "--report", filepath.Join(t.TempDir(), "report.html"))
	}
	stopped := func() bool { return len(processesOf(home)) == 0 }

	killed := command()
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(20 * time.Minute); must(salamander.Lab{}.Cache(t.Context())).Replies == 0; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			killed.Process.Kill()
			t.Fatal("no reply was stored")
		}
	}
	if stopped() {
		t.Error("no server is running")
	}
	killed.Process.Kill()
	killed.Wait()
	eventually(t, "the killed run's server stops", stopped)

	first := attribution(t, command())
	if first.Status != result.Complete || first.Evaluations != 12 || first.Endpoint.URL != "local" || strings.Contains(fmt.Sprint(first.Warnings), "no-signal") {
		t.Errorf("got %+v", first)
	}
	eventually(t, "the server stops", stopped)

	os.RemoveAll(filepath.Join(home, "run"))
	if again := attribution(t, command()); again.Usage.Requests != 0 || !reflect.DeepEqual(again.Problems, first.Problems) {
		t.Errorf("a second run: %+v", again.Usage)
	}
	if logs, _ := filepath.Glob(filepath.Join(home, "run", "*", "*.log")); len(logs) > 0 {
		t.Error("a second run started the server")
	}
}
