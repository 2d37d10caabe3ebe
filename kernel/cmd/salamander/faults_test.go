package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// faultyJob returns a way to run one attribution, through a shell that may set limits first, and its clean result.
func faultyJob(t *testing.T) (command func(home, limits string) *exec.Cmd, clean salamander.Attribution) {
	server := salamandertest.NewServer(salamandertest.Model{
		Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "starter")).Rows, Noisy: true, Base: 0.5,
		Latency: func(int) time.Duration { return 2 * time.Millisecond },
	})
	t.Cleanup(server.Close)
	command = func(home, limits string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", limits+` exec "$@"`, "sh", binary, "attribute", "starter:demos:12", "--estimator", "auto", "--reward", "confidence", "--limit", "100", "--concurrency", "4", "--json", "--url", server.URL)
		cmd.Env, cmd.Dir = append(os.Environ(), "SALAMANDER_HOME="+home), home
		return cmd
	}
	return command, attribution(t, command(t.TempDir(), ""))
}

func TestKillsAtRandomMoments(t *testing.T) {
	command, clean := faultyJob(t)
	home, random, stored := t.TempDir(), rand.New(rand.NewPCG(1, 1)), 0
	for range 12 {
		cmd := command(home, "")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond)
		cmd.Process.Kill()
		cmd.Wait()
		now := must(salamander.Lab{Home: home}.Cache(t.Context())).Replies
		if now < stored {
			t.Fatalf("%d replies became %d", stored, now)
		}
		stored = now
	}
	if a := attribution(t, command(home, "")); a.Usage.CacheHits != stored || !reflect.DeepEqual(a.Problems, clean.Problems) {
		t.Errorf("%d replies were stored, and the run used %+v", stored, a.Usage)
	}
}

func TestAFullDisk(t *testing.T) {
	command, clean := faultyJob(t)
	home := t.TempDir()
	output, err := command(home, "ulimit -f 400;").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "free some disk space") {
		t.Fatalf("%v: %.2000s", err, output)
	}
	stored := must(salamander.Lab{Home: home}.Cache(t.Context())).Replies
	if a := attribution(t, command(home, "")); stored == 0 || a.Usage.CacheHits != stored || !reflect.DeepEqual(a.Problems, clean.Problems) {
		t.Errorf("%d replies were stored, and the run used %+v", stored, a.Usage)
	}
}

func TestAReadOnlyCache(t *testing.T) {
	command, clean := faultyJob(t)
	home := must(os.MkdirTemp("", "home"))
	defer os.RemoveAll(home)
	must(salamander.Lab{Home: home}.Cache(t.Context()))
	os.Chmod(filepath.Join(home, "cache.db"), 0o444)
	os.Chmod(home, 0o555)
	cmd := command(home, "")
	if os.Geteuid() == 0 { // root may write anything
		os.Chmod(filepath.Dir(binary), 0o755)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	output, err := cmd.CombinedOutput()
	os.Chmod(home, 0o755)
	os.Chmod(filepath.Join(home, "cache.db"), 0o644)
	if err == nil || !strings.Contains(string(output), "make it writable") {
		t.Errorf("%v: %.2000s", err, output)
	}
	if a := attribution(t, command(home, "")); !reflect.DeepEqual(a.Problems, clean.Problems) {
		t.Error("the numbers differ")
	}
}
