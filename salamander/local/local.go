// Package local serves a small open model on this machine, for those who have no endpoint.
//
// It downloads the model and installs an engine when needed, without root. Processes share one
// server for each model, which stops when the last of them lets go or dies.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/engine"
)

// Options choose what to serve. A nil *Options means the defaults.
type Options struct {
	// Home holds models and tools. The default is SALAMANDER_HOME, else a folder in the user's data folder.
	Home string
	// Model is one of Models, a GGUF file, or "owner/repository/file.gguf" on huggingface.co.
	// The default is the first of Models.
	Model string
	// Engine is "llama.cpp" or "ollama". The default is SALAMANDER_ENGINE, else whichever is
	// on PATH, llama.cpp first, else llama.cpp is installed.
	Engine string
	// Progress, if not nil, is told of each slow step. total is 0 for a step of unknown length.
	Progress func(step string, done, total int64)
}

// A Server is a running OpenAI-compatible endpoint on loopback.
type Server struct {
	URL      string `json:"url"`
	APIKey   string `json:"api_key"`
	Model    string `json:"model"`    // the name that it serves
	Identity string `json:"identity"` // see the function Identity
	Device   string `json:"device"`   // "CPU", or the name of a GPU

	hold  io.Closer
	state string
}

// resolve fills in the defaults, and checks the names.
func (o *Options) resolve() (Options, error) {
	var r Options
	if o != nil {
		r = *o
	}
	if r.Progress == nil {
		r.Progress = func(string, int64, int64) {}
	}
	r.Engine = cmp.Or(r.Engine, os.Getenv("SALAMANDER_ENGINE"))
	if r.Engine != "" && r.Engine != engine.LlamaCpp && r.Engine != engine.Ollama {
		return r, fmt.Errorf("unknown engine %q: set SALAMANDER_ENGINE to llama.cpp or ollama", r.Engine)
	}
	home, err := files.Home(r.Home)
	if err != nil {
		return r, err
	}
	r.Home, r.Model = home, cmp.Or(r.Model, catalogue[0].name)
	return r, checkModelName(r.Model)
}

func (o Options) engines() engine.Options {
	return engine.Options{Home: o.Home, Kind: o.Engine, Say: func(step string) { o.Progress(step, 0, 0) }}
}

// Start returns a running server, setting up whatever is missing. The caller must close it.
func Start(ctx context.Context, options *Options) (*Server, error) {
	o, err := options.resolve()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(o.Home, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(o.Home, "local.lock"))
	if locked, err := lock.TryLock(); err == nil && !locked {
		o.Progress("Waiting for another process to set up the local model", 0, 0)
	}
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return nil, fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()

	e, err := o.engines().Get(ctx)
	if err != nil {
		return nil, err
	}
	m, ready := o.installedModel()
	if !ready {
		if m, err = o.prepare(ctx); err != nil {
			return nil, err
		}
	}
	return o.serve(ctx, e, m)
}

// Identity names the weights and engine that Start would serve, without starting or downloading
// anything. It is "" if they are not set up yet.
func Identity(options *Options) (string, error) {
	o, err := options.resolve()
	if err != nil {
		return "", err
	}
	m, ok := o.installedModel()
	if !ok {
		return "", nil
	}
	e, _ := o.engines().Installed()
	return m.identity(cmp.Or(e.Kind, o.Engine)), nil
}

// Close lets go of the server, which stops unless something else holds it.
func (s *Server) Close() error {
	err := s.hold.Close()
	// A server that stops removes its state. Waiting for that keeps the next Start from joining it.
	deadline := time.Now().Add(50 * time.Millisecond)
	for files.Exists(s.state) && time.Now().Before(deadline) {
		time.Sleep(2 * time.Millisecond)
	}
	return err
}

// InstallPackages makes dir a conda environment that holds packages from conda-forge, using the user's
// micromamba, mamba or conda. Downloads go under home.
func InstallPackages(ctx context.Context, home, dir string, packages ...string) error {
	if engine.Conda() == "" {
		return errors.New("no micromamba, mamba or conda is on PATH")
	}
	return engine.CondaCreate(ctx, home, dir, packages...)
}
