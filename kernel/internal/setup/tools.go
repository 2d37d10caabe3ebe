package setup

import (
	"context"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

const (
	goVersion    = "1.26"
	goplsVersion = "v0.23.0"

	// CellFlags leave debugging data out of each cell's program, which saves much of the time to link it.
	CellFlags = "-ldflags=-s"
)

// An installer puts tools under a home folder. It holds a lock, since set-ups may run side by side.
type installer struct {
	ctx         context.Context
	home, tools string
	say         func(string)
	lock        *flock.Flock
}

func newInstaller(ctx context.Context, say func(string)) (*installer, error) {
	home, err := salamander.Lab{}.HomeDir()
	if err != nil {
		return nil, err
	}
	in := &installer{ctx: ctx, home: home, tools: filepath.Join(home, "tools"), say: say}
	if err := os.MkdirAll(in.bin(""), 0o755); err != nil {
		return nil, err
	}
	// One name for the folder, whatever links lead to it, keeps Go's build cache warm.
	if in.tools, err = filepath.EvalSymlinks(in.tools); err != nil {
		return nil, err
	}
	in.lock = flock.New(filepath.Join(in.tools, "lock"))
	_, err = in.lock.TryLockContext(ctx, 100*time.Millisecond)
	return in, err
}

func (in *installer) bin(name string) string { return filepath.Join(in.tools, "bin", name) }

func (in *installer) run(dir string, command ...string) (string, error) {
	cmd := exec.CommandContext(in.ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = dir, append(os.Environ(), "GOWORK=off", "GOBIN="+in.bin("")), time.Second
	output, err := cmd.CombinedOutput()
	text := strings.TrimSpace(string(output))
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", filepath.Base(command[0]), command[1], err, text[max(0, len(text)-1000):])
	}
	return text, nil
}

func write(path string, data []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, mode, renameio.WithTempDir(filepath.Dir(path)))
}

// goTool returns a go command that is new enough for the library.
func (in *installer) goTool(sourceDir string) (string, error) {
	own := filepath.Join(in.tools, "go")
	find := func() string {
		for _, name := range []string{"go", filepath.Join(own, "bin", "go")} {
			// Inside the module, an older go fetches the toolchain that go.mod asks for.
			output, err := in.run(sourceDir, name, "env", "GOVERSION", "GOROOT")
			lines := strings.Split(output, "\n")
			if err == nil && len(lines) > 1 && version.Compare(strings.Fields(lines[len(lines)-2])[0], "go"+goVersion) >= 0 {
				if path, err := exec.LookPath(filepath.Join(lines[len(lines)-1], "bin", "go")); err == nil {
					return path
				}
				path, _ := exec.LookPath(name) // it has just run
				return path
			}
		}
		return ""
	}
	if path := find(); path != "" {
		return path, nil
	}
	in.say("Installing Go")
	err := errors.Join(os.RemoveAll(own), local.InstallPackages(in.ctx, in.home, own, "go-nocgo>="+goVersion))
	if path := find(); path != "" {
		return path, nil
	}
	return "", errors.Join(errors.New("the kernel needs Go "+goVersion+" or later: install it from https://go.dev/dl"), err)
}

// buildTools builds GoNB and its helpers, and compiles the library so that the first cell is quick.
func (in *installer) buildTools(goTool, sourceDir string) error {
	if _, err := os.Stat(in.bin("gonb")); err != nil {
		in.say("Building GoNB and the library; this takes a few minutes, once")
	}
	for _, arguments := range [][]string{
		{"build", "-buildvcs=false", "-o", in.bin("") + string(filepath.Separator), "github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports"},
		{"build", "./..."},
	} {
		if _, err := in.run(sourceDir, append([]string{goTool}, arguments...)...); err != nil {
			return err
		}
	}
	if _, err := exec.LookPath("gopls"); err != nil {
		if _, err := os.Stat(in.bin("gopls")); err != nil {
			in.say("Building gopls")
			if _, err := in.run(in.tools, goTool, "install", "golang.org/x/tools/gopls@"+goplsVersion); err != nil {
				in.say(fmt.Sprintf("Go cells will have no Tab completion: %v", err))
			}
		}
	}
	return context.Cause(in.ctx)
}

// jupyterLab returns the user's jupyter-lab, or installs one.
func (in *installer) jupyterLab() (string, error) {
	if path, err := exec.LookPath("jupyter-lab"); err == nil {
		return path, nil
	}
	dir := filepath.Join(in.tools, "jupyter")
	program, done := filepath.Join(dir, "bin", "jupyter-lab"), filepath.Join(dir, ".installed")
	if _, err := os.Stat(done); err == nil {
		return program, nil
	}
	in.say("Installing JupyterLab")
	_, err := in.run("", "python3", "-m", "venv", "--clear", dir)
	if err == nil {
		_, err = in.run("", filepath.Join(dir, "bin", "python"), "-m", "pip", "install", "--quiet", "jupyterlab>=4,<5")
	}
	if err != nil && in.ctx.Err() == nil {
		in.say("Installing Python and JupyterLab from conda-forge")
		if second := errors.Join(os.RemoveAll(dir), local.InstallPackages(in.ctx, in.home, dir, "jupyterlab>=4,<5")); second != nil {
			return "", errors.Join(errors.New("JupyterLab could not be installed: install Python 3 with venv, or micromamba"), err, second)
		}
	} else if err != nil {
		return "", err
	}
	return program, write(done, nil, 0o644)
}
