// Package engine finds or installs a program that serves models.
package engine

import (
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

func (o Options) engineDir(name string) string { return filepath.Join(o.Home, "engines", name) }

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
		if dir := o.engineDir("debian"); kind == LlamaCpp && files.Exists(filepath.Join(dir, installed)) {
			if e, err := debianEngine(dir); err == nil {
				return e, true
			}
		}
		if dir := o.engineDir("conda-" + kind); files.Exists(filepath.Join(dir, installed)) {
			return condaEngine(dir, kind), true
		}
	}
	return Engine{}, false
}

func condaEngine(dir, kind string) Engine {
	return Engine{Kind: kind, Command: []string{filepath.Join(dir, "bin", engineProgram[kind])}}
}

// Get returns an engine, installing one if need be.
func (o Options) Get(ctx context.Context) (Engine, error) {
	if e, ok := o.Installed(); ok {
		return e, nil
	}
	kind := LlamaCpp
	causes := []error{errNoEngine}
	// Debian's build picks vector instructions at run time. conda-forge's has none on x86, at half the speed.
	if o.Kind == Ollama {
		kind = Ollama
	} else if hasDebianTools() {
		e, err := o.install(ctx, "llama.cpp from Debian", o.engineDir("debian"), installFromDebian)
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		causes = append(causes, err)
	}
	if Conda() != "" {
		fromConda := func(ctx context.Context, dir string) (Engine, error) {
			return condaEngine(dir, kind), CondaCreate(ctx, o.Home, dir, kind)
		}
		e, err := o.install(ctx, kind+" from conda-forge", o.engineDir("conda-"+kind), fromConda)
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		causes = append(causes, err)
	}
	return Engine{}, errors.Join(causes...)
}

var errNoEngine = errors.New("no engine to serve the local model: put llama-server on PATH " +
	"(`brew install llama.cpp`, or a release from https://github.com/ggml-org/llama.cpp), " +
	"or install micromamba, mamba or conda so that it can be fetched for you, or use --url")

// An installer puts an engine into a folder.
type installer func(ctx context.Context, dir string) (Engine, error)

// install fills dir afresh, and keeps it only if the engine runs.
func (o Options) install(ctx context.Context, what, dir string, fill installer) (Engine, error) {
	o.Say("Installing " + what)
	if err := os.RemoveAll(dir); err != nil {
		return Engine{}, err
	}
	e, err := fill(ctx, dir)
	if err == nil {
		_, err = RunProgram(ctx, nil, append(e.Command, "--version")...)
	}
	if err != nil {
		return e, errors.Join(fmt.Errorf("installing %s: %w", what, err), os.RemoveAll(dir))
	}
	return e, files.Write(filepath.Join(dir, installed), nil)
}
