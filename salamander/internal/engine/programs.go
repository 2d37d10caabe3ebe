package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// RunProgram runs a command with more environment, and returns its output. An error holds the end of it.
func RunProgram(ctx context.Context, env []string, command ...string) (string, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = time.Second // its children may keep the output open
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(command[0]), err, Tail(string(output)))
	}
	return string(output), nil
}

// Tail returns the last lines of a program's output.
func Tail(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[max(0, len(lines)-8):], "\n")
}

// Conda returns the user's micromamba, mamba or conda, or "".
func Conda() string {
	// A shell function may stand for the program, and then only a variable names it.
	for _, name := range []string{"micromamba", "mamba", "conda", os.Getenv("MAMBA_EXE"), os.Getenv("CONDA_EXE")} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// CondaCreate installs packages from conda-forge into dir. Downloads go under home.
func CondaCreate(ctx context.Context, home, dir string, packages ...string) error {
	root := filepath.Join(home, "conda")
	env := []string{"MAMBA_ROOT_PREFIX=" + root, "CONDA_PKGS_DIRS=" + filepath.Join(root, "pkgs")}
	command := []string{
		Conda(), "create", "--yes", "--quiet", "--prefix", dir,
		"--override-channels", "--channel", "conda-forge",
	}
	_, err := RunProgram(ctx, env, append(command, packages...)...)
	return err
}
