package engine

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// A machine is what decides which build suits it.
type machine struct {
	system, processor string // as Go names them
	gpu, nvidia       bool   // on Linux
}

func thisMachine() machine {
	m := machine{system: runtime.GOOS, processor: runtime.GOARCH}
	m.nvidia = len(match("/dev", "nvidia[0-9]*")) > 0 || len(match("/usr/lib/wsl/lib", "libcuda.so*")) > 0
	m.gpu = m.nvidia || len(match("/dev/dri", "renderD*")) > 0
	return m
}

// These find the GPUs in llama.cpp's list of devices, where a BLAS library has no memory, and in Ollama's log.
var (
	llamaGPU  = regexp.MustCompile(`(?m)^\s+\w+: (.+) \([1-9]\d* MiB,`)
	ollamaGPU = regexp.MustCompile(`msg="inference compute".* (?:name|description)="([^"]+)"`)
)

// Device names the GPUs that a running engine computes on, or else is "CPU". It takes the path of the engine's log.
// It is empty if the engine does not tell.
func (e Engine) Device(ctx context.Context, log string) string {
	pattern := ollamaGPU
	output, err := os.ReadFile(log)
	if e.Kind == LlamaCpp {
		list := exec.CommandContext(ctx, e.Command[0], slices.Concat(e.Command[1:], []string{"--list-devices"})...)
		list.Dir, pattern = e.Dir, llamaGPU
		output, err = list.Output()
	}
	if err != nil {
		return ""
	}
	var names []string
	for _, found := range pattern.FindAllSubmatch(output, -1) {
		names = append(names, string(found[1]))
	}
	return cmp.Or(strings.Join(names, ", "), "CPU")
}
