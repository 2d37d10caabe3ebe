package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/engine"
)

const (
	slots       = 4
	slotContext = 4096
	loadLimit   = 10 * time.Minute
)

// serve joins the model's running server, or starts one.
func (o Options) serve(ctx context.Context, e engine.Engine, m model) (*Server, error) {
	hold, err := Hold(o.Home)
	if err != nil {
		return nil, err
	}
	dir, _ := runDir(o.Home) // Hold has made it
	s := &Server{hold: hold, state: filepath.Join(dir, fmt.Sprintf("%s-%.16s.json", e.Kind, m.SHA256))}
	if !readJSON(s.state, s) || !s.answers(ctx) {
		if err := o.start(ctx, s, e, m); err != nil {
			return nil, errors.Join(err, hold.Close())
		}
	}
	s.Identity = m.identity(e.Kind)
	return s, nil
}

// start launches an engine, fills in s, and publishes it to other processes once it answers.
func (o Options) start(ctx context.Context, s *Server, e engine.Engine, m model) (err error) {
	o.Progress(fmt.Sprintf("Loading %s in %s", m.Name, e.Kind), 0, 0)
	if _, err := exec.LookPath("ollama"); err == nil {
		o.Progress("To use your own Ollama models instead, add --url http://localhost:11434/v1 --model NAME", 0, 0)
	}
	port, err := freePort()
	if err != nil {
		return err
	}
	s.URL = "http://127.0.0.1:" + port + "/v1"
	s.Model = m.Name
	s.APIKey = rand.Text()
	env, arguments := llamaSettings(s, m, port)
	if e.Kind == engine.Ollama {
		env, arguments = o.ollamaSettings(port)
	}
	log := strings.TrimSuffix(s.state, ".json") + ".log"
	pid, exited, err := launch(o.Home, s.state, log, e.Dir, env, append(e.Command, arguments...))
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = syscall.Kill(-pid, syscall.SIGKILL)
		}
	}()
	deadline := time.After(loadLimit)
	for !s.answers(ctx) {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-deadline:
			return fmt.Errorf("%s did not load %s in %v; see %s", e.Kind, m.Name, loadLimit, log)
		case <-exited:
			output, _ := os.ReadFile(log)
			return fmt.Errorf("%s stopped while loading %s; the end of %s says:\n%s",
				e.Kind, m.Name, log, engine.Tail(string(output)))
		}
	}
	if e.Kind == engine.Ollama {
		s.Model, err = o.importIntoOllama(ctx, e, env, m)
		if err != nil {
			return err
		}
	}
	s.Device = e.Device(ctx, log)
	return writeJSON(s.state, s)
}

// llamaSlots doubles the slots of a small model, which BenchmarkEngineSettings finds quicker.
// Those of a larger one would take gigabytes more of a laptop's memory.
func llamaSlots(m model) int {
	const small = 500 << 20
	if file, err := os.Stat(m.path); err == nil && file.Size() < small {
		return 2 * slots
	}
	return slots
}

func llamaSettings(s *Server, m model, port string) (env, arguments []string) {
	slots := llamaSlots(m)
	arguments = []string{
		"--model", m.path, "--alias", m.Name, "--host", "127.0.0.1", "--port", port, "--no-webui",
		// The context is divided among the slots. Shared, one long prompt could fail them all.
		"--parallel", strconv.Itoa(slots), "--ctx-size", strconv.Itoa(slots * slotContext),
		"--cache-ram", "1024", "--threads-http", "80",
	}
	// llama.cpp counts the machine's cores, which a small container does not get.
	if n := runtime.GOMAXPROCS(0); n <= 4 {
		arguments = append(arguments, "--threads", strconv.Itoa(n))
	}
	return []string{
		// The key keeps out web pages and other users, who can reach loopback too.
		"LLAMA_API_KEY=" + s.APIKey,
		// OpenMP's threads soon sleep while they wait. Spinning all but stops them when another program has a core.
		"GOMP_SPINCOUNT=" + cmp.Or(os.Getenv("GOMP_SPINCOUNT"), "80"),
	}, arguments
}

// This Ollama has its own port and models, so one that the user runs is left alone.
func (o Options) ollamaSettings(port string) (env, arguments []string) {
	dir := filepath.Join(o.Home, "models", "ollama")
	env = []string{
		"HOME=" + dir,
		"OLLAMA_HOST=127.0.0.1:" + port,
		"OLLAMA_MODELS=" + dir,
		"OLLAMA_KEEP_ALIVE=-1",
		"OLLAMA_NO_CLOUD=1",
		"OLLAMA_NUM_PARALLEL=" + strconv.Itoa(slots),
		"OLLAMA_CONTEXT_LENGTH=" + strconv.Itoa(slotContext),
	}
	return env, []string{"serve"}
}

func (o Options) importIntoOllama(ctx context.Context, e engine.Engine, env []string, m model) (string, error) {
	name := strings.ToLower(filepath.Base(m.Name)) + ":" + m.SHA256[:8]
	if _, err := engine.RunProgram(ctx, env, append(e.Command, "show", name)...); err == nil {
		return name, nil
	}
	recipe := filepath.Join(o.Home, "models", "ollama", "Modelfile")
	if err := files.Write(recipe, []byte("FROM \""+m.path+"\"\nPARAMETER repeat_penalty 1\n")); err != nil {
		return "", err
	}
	_, err := engine.RunProgram(ctx, env, append(e.Command, "create", name, "--file", recipe)...)
	return name, err
}

func freePort() (string, error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port), l.Close()
}

func (s *Server) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/models", nil)
	if err != nil {
		return false
	}
	request.Header.Set("Authorization", "Bearer "+s.APIKey)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
