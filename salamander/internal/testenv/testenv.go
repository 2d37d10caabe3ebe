// Package testenv sets up the real programs that tests and benchmarks run beside the library.
// What it installs stays in SALAMANDER_HOME.
package testenv

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/engine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func home(tb testing.TB) string {
	dir, err := files.Home("")
	check(tb, err)
	return dir
}

// Python returns the folder of programs of an environment that has packages from conda-forge and from PyPI.
func Python(tb testing.TB, conda []string, packages ...string) string {
	dir := once(tb, fmt.Sprint(conda, packages), func(dir string) {
		check(tb, local.InstallPackages(tb.Context(), home(tb), dir, append([]string{"python=3.12", "pip"}, conda...)...))
		pip(tb, dir, packages...)
	})
	return filepath.Join(dir, "bin")
}

// once returns the folder that install fills. It is kept for as long as the recipe stays the same.
func once(tb testing.TB, recipe string, install func(dir string)) string {
	dir := filepath.Join(home(tb), "peers", fmt.Sprintf("%.4x", sha256.Sum256([]byte(recipe))))
	done := filepath.Join(dir, ".installed")
	if files.Exists(done) {
		return dir
	}
	check(tb, os.RemoveAll(dir))
	install(dir)
	check(tb, files.Write(done, nil))
	return dir
}

func pip(tb testing.TB, environment string, arguments ...string) {
	install := []string{filepath.Join(environment, "bin", "python"), "-m", "pip", "install", "--no-compile"}
	_, err := engine.RunProgram(tb.Context(), nil, append(install, arguments...)...)
	check(tb, err)
}

// RunPython gives a script a job as JSON, and decodes what it prints.
func RunPython(tb testing.TB, bin, script string, job map[string]any, result any) {
	input, err := json.Marshal(job)
	check(tb, err)
	var stderr bytes.Buffer
	cmd := exec.CommandContext(tb.Context(), filepath.Join(bin, "python"), script)
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, result)
	}
	if err != nil {
		tb.Fatalf("%s: %v\n%s", script, err, engine.Tail(stderr.String()))
	}
}

// Port returns one that is free on loopback.
func Port(tb testing.TB) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(tb, err)
	defer l.Close()
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}

// Start runs a program until stop is called or the test ends. If the test fails, its last output is shown.
func Start(tb testing.TB, dir string, command ...string) (stop func()) {
	log, err := os.CreateTemp(tb.TempDir(), "log")
	check(tb, err)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that its children stop with it
	check(tb, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		_ = log.Close()
		if output, _ := os.ReadFile(log.Name()); tb.Failed() {
			tb.Log(engine.Tail(string(output)))
		}
	})
	tb.Cleanup(stop)
	return stop
}

// Serve starts llama-server on one of [local.Models], with its default settings but for arguments.
// It is the build that the local model uses.
func Serve(tb testing.TB, model string, arguments ...string) (url string, stop func()) {
	arguments = append([]string{"--model", weights(tb, model), "--alias", model}, arguments...)
	e, _ := engine.Options{Home: home(tb), Kind: engine.LlamaCpp}.Installed()
	return serveLlama(tb, e, arguments)
}

// ServeFolder starts llama-server as the router of a folder of models, which holds that one.
// The build is conda-forge's. A router starts its own program again, and Debian's is run through a loader.
func ServeFolder(tb testing.TB, model string, arguments ...string) (url string) {
	dir := tb.TempDir()
	check(tb, os.Symlink(weights(tb, model), filepath.Join(dir, "small.gguf")))
	packages := once(tb, "llama.cpp", func(dir string) {
		check(tb, local.InstallPackages(tb.Context(), home(tb), dir, "llama.cpp=*=cpu*"))
	})
	e := engine.Engine{Command: []string{filepath.Join(packages, "bin", "llama-server")}}
	url, _ = serveLlama(tb, e, append([]string{"--models-dir", dir}, arguments...))
	return url
}

// ServeOllama serves one of [local.Models] with a context of [Context] tokens. It also returns the model's name there.
func ServeOllama(tb testing.TB, model string) (url, name string, stop func()) {
	managed, err := local.Start(tb.Context(), &local.Options{Model: model, Engine: engine.Ollama})
	check(tb, err)
	check(tb, managed.Close())
	e, _ := engine.Options{Home: home(tb), Kind: engine.Ollama}.Installed()
	address := "127.0.0.1:" + Port(tb)
	stop = Start(tb, e.Dir, "env", "OLLAMA_HOST="+address, "OLLAMA_MODELS="+filepath.Join(home(tb), "models", "ollama"),
		"OLLAMA_NO_CLOUD=1", fmt.Sprint("OLLAMA_CONTEXT_LENGTH=", Context), e.Command[0], "serve")
	await(tb, "http://"+address)
	return "http://" + address, managed.Model, stop
}

// weights installs the model and the engine.
func weights(tb testing.TB, model string) string {
	managed, err := local.Start(tb.Context(), &local.Options{Model: model, Engine: engine.LlamaCpp})
	check(tb, err)
	check(tb, managed.Close())
	return filepath.Join(home(tb), "models", strings.ReplaceAll(model, "/", "--")+".gguf")
}

func serveLlama(tb testing.TB, e engine.Engine, arguments []string) (url string, stop func()) {
	port := Port(tb)
	command := append(e.Command, "--port", port, "--threads", strconv.Itoa(runtime.GOMAXPROCS(0)))
	stop = Start(tb, e.Dir, append(command, arguments...)...)
	url = "http://127.0.0.1:" + port
	await(tb, url)
	return url, stop
}

// await returns once a server lists its model.
func await(tb testing.TB, url string) {
	client, err := endpoint.New(endpoint.Config{URL: url})
	check(tb, err)
	defer client.Close()
	ctx, cancel := context.WithTimeout(tb.Context(), 6*time.Minute)
	defer cancel()
	check(tb, client.Await(ctx, func(error) {}))
}
