package testenv

import (
	"path/filepath"
	"runtime"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/engine"
)

// RecordingDir is the folder of the recording server's source.
func RecordingDir() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "recording")
}

// ServeRecording starts the recording server on a model of the hub.
func ServeRecording(tb testing.TB, model string, flags ...string) (url string, stop func()) {
	serve, port := filepath.Join(RecordingDir(), "serve"), Port(tb)
	_, err := engine.RunProgram(tb.Context(), nil, serve, "--help") // installing may take longer than a start may
	check(tb, err)
	stop = Start(tb, "", append([]string{serve, "--model", model, "--port", port}, flags...)...)
	url = "http://127.0.0.1:" + port
	await(tb, url)
	return url, stop
}
