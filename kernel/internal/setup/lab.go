package setup

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Lab says how to open JupyterLab.
type Lab struct {
	Dir       string
	Port      uint16
	NoBrowser bool
}

// Open installs what is missing and becomes JupyterLab, so it returns only on failure.
// The kernel's spec stays under SALAMANDER_HOME, and the user's own Jupyter is left as it is.
func (l Lab) Open(ctx context.Context, say func(string)) error {
	in, err := newInstaller(ctx, say)
	if err != nil {
		return err
	}
	defer in.lock.Close()
	dataDir := filepath.Join(in.home, "jupyter")
	if err := in.kernel(dataDir); err != nil {
		return err
	}
	program, err := in.jupyterLab()
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(cmp.Or(l.Dir, filepath.Join(in.home, "notebooks")))
	if err == nil {
		err = copyNotebooks(dir)
	}
	if err != nil {
		return err
	}

	command := []string{program, "--ip=127.0.0.1", "--ServerApp.root_dir=" + dir,
		"--LabApp.default_url=/lab/tree/tour.ipynb", "--MappingKernelManager.default_kernel_name=salamander"}
	if l.Port != 0 {
		command = append(command, fmt.Sprint("--port=", l.Port))
	}
	if l.NoBrowser {
		command = append(command, "--no-browser")
	}
	if os.Geteuid() == 0 { // as in a container
		command = append(command, "--allow-root")
	}
	path := strings.TrimSuffix(dataDir+string(filepath.ListSeparator)+os.Getenv("JUPYTER_PATH"), string(filepath.ListSeparator))
	if err := cmp.Or(os.Setenv("JUPYTER_PATH", path), in.lock.Close()); err != nil {
		return err
	}
	say("Opening JupyterLab on " + dir + ". Press Ctrl-C twice to stop it.")
	return syscall.Exec(program, command, os.Environ())
}
