// Package engine finds or installs a program that serves models.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// Kinds of engine.
const (
	LlamaCpp = "llama.cpp"
	Ollama   = "ollama"
)

// An Engine is a program that serves models.
type Engine struct {
	Kind    string
	Command []string
	Dir     string // to run it in
}

// Options say where to look.
type Options struct {
	Home string
	Kind string // if empty, llama.cpp comes first
	Say  func(step string)
}

var engineProgram = map[string]string{LlamaCpp: "llama-server", Ollama: "ollama"}

// A source is somewhere to get an engine from.
type source struct {
	name, dir string
	usable    bool // its tools are at hand
	install   func(ctx context.Context, dir string) error
	open      func(dir string) (Engine, error)
}

// sources lists those of a kind, the best for the machine first. Debian's build picks vector instructions at run time,
// but uses no GPU. conda-forge's is at half that speed on an x86 CPU, and is the only one with CUDA.
func (o Options) sources(kind string, m machine) []source {
	folder := func(name string) string { return filepath.Join(o.Home, "engines", name) }
	programIn := func(sub string) func(string) (Engine, error) {
		return func(dir string) (Engine, error) {
			return Engine{Kind: kind, Command: []string{filepath.Join(dir, sub, engineProgram[kind])}}, nil
		}
	}
	fromConda := func(ctx context.Context, dir string) error { return CondaCreate(ctx, o.Home, dir, kind) }
	conda := source{"conda-forge", folder("conda-" + kind), Conda() != "", fromConda, programIn("bin")}
	debian := source{"Debian", folder("debian"), hasDebianTools(), installFromDebian, debianEngine}
	release := source{"its release " + releaseTag, folder("release"), true, m.installRelease, programIn("")}
	switch {
	case kind == Ollama:
		return []source{conda}
	case m.nvidia:
		return []source{conda, release, debian}
	case m.gpu:
		return []source{release, debian, conda}
	}
	return []source{debian, conda, release}
}

// installed marks a folder whose installation ran to its end.
const installed = ".installed"

// Installed returns an engine that is ready, if there is one.
func (o Options) Installed() (Engine, bool) {
	for _, kind := range []string{LlamaCpp, Ollama} {
		if o.Kind != "" && o.Kind != kind {
			continue
		}
		if path, err := exec.LookPath(engineProgram[kind]); err == nil {
			return Engine{Kind: kind, Command: []string{path}}, true
		}
		for _, s := range o.sources(kind, thisMachine()) {
			if e, err := s.open(s.dir); err == nil && files.Exists(filepath.Join(s.dir, installed)) {
				return e, true
			}
		}
	}
	return Engine{}, false
}

// Get returns an engine, installing one if need be.
func (o Options) Get(ctx context.Context) (Engine, error) {
	if e, ok := o.Installed(); ok {
		return e, nil
	}
	kind := cmp.Or(o.Kind, LlamaCpp)
	causes := []error{errNoEngine}
	for _, s := range o.sources(kind, thisMachine()) {
		if !s.usable {
			continue
		}
		o.Say("Installing " + kind + " from " + s.name)
		e, err := s.get(ctx)
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		causes = append(causes, fmt.Errorf("installing %s from %s: %w", kind, s.name, err))
	}
	return Engine{}, errors.Join(causes...)
}

var errNoEngine = errors.New("no engine to serve the local model: put llama-server or ollama on PATH " +
	"(`brew install llama.cpp`), or install micromamba so that one can be fetched for you, or use --url")

// get fills the source's folder afresh, and keeps it only if the engine runs.
func (s source) get(ctx context.Context) (e Engine, err error) {
	if err = os.RemoveAll(s.dir); err == nil {
		err = s.install(ctx, s.dir)
	}
	if err == nil {
		e, err = s.open(s.dir)
	}
	if err == nil {
		_, err = RunProgram(ctx, nil, append(e.Command, "--version")...)
	}
	if err != nil {
		return e, errors.Join(err, os.RemoveAll(s.dir))
	}
	return e, files.Write(filepath.Join(s.dir, installed), nil)
}
