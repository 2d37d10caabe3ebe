package local

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// A server lives while any process has the write end of a named pipe open. The system closes it
// however the process ends, and the shell that reads the other end then kills its process group.
// If the server ends first, it takes the shell along.
const watchdog = `state=$1; shift
("$@" </dev/null; rm -f "$state"; kill -s KILL 0) &
cat >/dev/null; rm -f "$state"; kill -s KILL 0`

// runDir is this machine's own, since a cluster shares home folders.
func runDir(home string) (string, error) {
	host, _ := os.Hostname()
	dir := filepath.Join(home, "run", host)
	return dir, os.MkdirAll(dir, 0o700)
}

// Hold keeps every local server of a home folder running, present or future, until it is closed.
// That saves loading the model again between calls. An empty home means the default.
func Hold(home string) (io.Closer, error) {
	home, err := files.Home(home)
	if err != nil {
		return nil, err
	}
	return openPipe(home, os.O_RDWR)
}

func openPipe(home string, mode int) (*os.File, error) {
	dir, err := runDir(home)
	if err != nil {
		return nil, err
	}
	pipe := filepath.Join(dir, "holders")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("making the pipe %s: %w", pipe, err)
	}
	return os.OpenFile(pipe, mode, 0)
}

// launch starts a command under the watchdog. The caller must hold the pipe.
// It has its own session and output, so that it neither gets the caller's Ctrl-C nor keeps a notebook cell waiting.
func launch(home, state, log, dir string, env, command []string) (pid int, exited <-chan struct{}, err error) {
	pipe, err := openPipe(home, os.O_RDONLY)
	if err != nil {
		return 0, nil, err
	}
	defer pipe.Close()
	output, err := os.Create(log)
	if err != nil {
		return 0, nil, err
	}
	defer output.Close()
	cmd := exec.Command("/bin/sh", append([]string{"-c", watchdog, "salamander-local", state}, command...)...)
	cmd.Stdin = pipe
	cmd.Stdout, cmd.Stderr = output, output
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return 0, nil, err
	}
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // it always ends by a signal
		close(done)
	}()
	return cmd.Process.Pid, done, nil
}
