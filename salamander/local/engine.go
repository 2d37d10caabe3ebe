package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/programs"
)

const (
	llamaCpp = "llama.cpp"
	ollama   = "ollama"
)

// An engine is a program that serves models.
type engine struct {
	kind    string
	command []string
	dir     string // to run it in
}

var engineProgram = map[string]string{llamaCpp: "llama-server", ollama: "ollama"}

func (o Options) engineDir(name string) string { return filepath.Join(o.Home, "engines", name) }

// installed marks a folder whose installation ran to its end.
const installed = ".installed"

func (o Options) installedEngine() (engine, bool) {
	for _, kind := range []string{llamaCpp, ollama} {
		if o.Engine != "" && o.Engine != kind {
			continue
		}
		if path, err := exec.LookPath(engineProgram[kind]); err == nil {
			return engine{kind: kind, command: []string{path}}, true
		}
		if dir := o.engineDir("debian"); kind == llamaCpp && files.Exists(filepath.Join(dir, installed)) {
			if e, err := debianEngine(dir); err == nil {
				return e, true
			}
		}
		if dir := o.engineDir("conda-" + kind); files.Exists(filepath.Join(dir, installed)) {
			return condaEngine(dir, kind), true
		}
	}
	return engine{}, false
}

func condaEngine(dir, kind string) engine {
	return engine{kind: kind, command: []string{filepath.Join(dir, "bin", engineProgram[kind])}}
}

func (o Options) engine(ctx context.Context) (engine, error) {
	if e, ok := o.installedEngine(); ok {
		return e, nil
	}
	kind := llamaCpp
	var causes []error
	// Debian's build picks vector instructions at run time. conda-forge's has none on x86, at half the speed.
	if o.Engine == ollama {
		kind = ollama
	} else if hasDebianTools() {
		e, err := o.install(ctx, "llama.cpp from Debian", o.engineDir("debian"), installFromDebian)
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		causes = append(causes, err)
	}
	if programs.Conda() != "" {
		e, err := o.install(ctx, kind+" from conda-forge", o.engineDir("conda-"+kind), func(ctx context.Context, dir string) (engine, error) {
			return condaEngine(dir, kind), programs.CondaCreate(ctx, o.Home, dir, kind)
		})
		if err == nil || ctx.Err() != nil {
			return e, err
		}
		causes = append(causes, err)
	}
	return engine{}, errors.Join(append([]error{errors.New("no engine to serve the local model: put llama-server on PATH " +
		"(`brew install llama.cpp`, or a release from https://github.com/ggml-org/llama.cpp), " +
		"or install micromamba, mamba or conda so that it can be fetched for you, or use --url")}, causes...)...)
}

func (o Options) install(ctx context.Context, what, dir string, fill func(context.Context, string) (engine, error)) (engine, error) {
	o.Progress("Installing "+what, 0, 0)
	if err := os.RemoveAll(dir); err != nil {
		return engine{}, err
	}
	e, err := fill(ctx, dir)
	if err == nil {
		_, err = programs.Run(ctx, nil, append(e.command, "--version")...)
	}
	if err != nil {
		return e, errors.Join(fmt.Errorf("installing %s: %w", what, err), os.RemoveAll(dir))
	}
	return e, files.Write(filepath.Join(dir, installed), nil)
}

// InstallPackages makes dir a conda environment that holds packages from conda-forge, using the user's
// micromamba, mamba or conda. Downloads go under home.
func InstallPackages(ctx context.Context, home, dir string, packages ...string) error {
	if programs.Conda() == "" {
		return errors.New("no micromamba, mamba or conda is on PATH")
	}
	return programs.CondaCreate(ctx, home, dir, packages...)
}
