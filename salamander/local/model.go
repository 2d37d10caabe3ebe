package local

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/engine"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/engine/gguf"
)

// A model is a GGUF file that is ready to serve. Its record saves hashing the file on every run.
type model struct {
	Name   string `json:"name"`
	SHA256 string `json:"sha256"`
	Stamp  string `json:"stamp"`
	path   string
}

// Ollama applies a chat template of its own, so its replies are kept apart.
func (m model) identity(kind string) string {
	id := fmt.Sprintf("%s@sha256:%.16s", m.Name, m.SHA256)
	if kind == engine.Ollama {
		id += "+ollama"
	}
	return id
}

// hubFile matches "owner/repository/file.gguf". The groups are the repository and the file.
var hubFile = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)/(\w[\w.-]*\.gguf)$`)

func findSource(name string) (source, bool) {
	if i := slices.IndexFunc(catalogue, func(s source) bool { return strings.EqualFold(s.name, name) }); i >= 0 {
		return catalogue[i], true
	}
	if m := hubFile.FindStringSubmatch(name); m != nil && !files.Exists(name) {
		return source{name: name, repository: m[1], revision: "main", files: map[string]string{m[2]: ""}}, true
	}
	return source{}, false
}

func checkModelName(name string) error {
	if _, known := findSource(name); known || files.Exists(name) {
		return nil
	}
	return fmt.Errorf("%q is no local model: give --url for a served model (Ollama's is http://localhost:11434/v1), "+
		"or use a GGUF file, owner/repository/file.gguf, or one of %s", name, strings.Join(Models(), ", "))
}

func fileName(name string) string { return strings.ReplaceAll(name, "/", "--") }

// places returns where the model's weights and its record are.
func (o Options) places() (weights, record string) {
	dir := filepath.Join(o.Home, "models")
	if s, ok := findSource(o.Model); ok {
		base := filepath.Join(dir, strings.TrimSuffix(fileName(s.name), ".gguf"))
		return base + ".gguf", base + ".json"
	}
	weights, _ = filepath.Abs(o.Model)
	return weights, filepath.Join(dir, fmt.Sprintf("file-%.8x.json", sha256.Sum256([]byte(weights))))
}

// stamp changes when a file does.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

func readJSON(path string, v any) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, v) == nil
}

func writeJSON(path string, v any) error {
	return files.Create(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
}

func (o Options) installedModel() (model, bool) {
	weights, record := o.places()
	m := model{path: weights}
	ok := readJSON(record, &m) && m.Stamp == stamp(weights)
	return m, ok
}

// prepare fetches the model's weights if they are missing, and writes its record.
func (o Options) prepare(ctx context.Context) (model, error) {
	weights, record := o.places()
	m := model{Name: filepath.Base(o.Model), path: weights}
	if s, ok := findSource(o.Model); ok {
		m.Name = s.name
		if !files.Exists(weights) {
			if err := o.fetch(ctx, s, weights); err != nil {
				return m, fmt.Errorf("%w; run this again to resume, or give a GGUF file as --model, or use --url", err)
			}
		}
	}
	f, err := os.Open(weights)
	if err != nil {
		return m, err
	}
	defer f.Close()
	magic := make([]byte, 4)
	if _, err := f.ReadAt(magic, 0); err != nil || string(magic) != "GGUF" {
		return m, fmt.Errorf("%s is not a GGUF file", weights)
	}
	if m.SHA256, err = files.SHA256(weights); err != nil {
		return m, err
	}
	m.Stamp = stamp(weights)
	return m, writeJSON(record, m)
}

// fetch downloads a source and leaves its GGUF file at weights. What has come survives an interruption.
func (o Options) fetch(ctx context.Context, s source, weights string) error {
	progress := func(done, total int64) {
		if total > 10<<20 { // the small files would only flicker
			o.Progress("Downloading "+s.name, done, total)
		}
	}
	parts := weights + ".parts"
	dir := files.HubSnapshot(s.repository, s.revision)
	if !s.isIn(dir) {
		dir = parts
	}
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		path := filepath.Join(dir, name)
		if !files.Exists(path) {
			err := files.Download(ctx, files.HubURL(s.repository, s.revision, name), path, s.files[name], progress)
			if err != nil {
				return err
			}
		}
		if strings.HasSuffix(name, ".gguf") {
			return errors.Join(os.Rename(path, weights), os.RemoveAll(parts))
		}
	}
	o.Progress("Converting "+s.name+" to GGUF", 0, 0)
	convert := func(w io.Writer) error { return gguf.Convert(cancellable{ctx, w}, dir, s.name) }
	if err := files.Create(weights, convert); err != nil {
		return err
	}
	return os.RemoveAll(parts)
}

// isIn reports whether a folder has all of a pinned source's files.
func (s source) isIn(dir string) bool {
	for name, want := range s.files {
		if got, err := files.SHA256(filepath.Join(dir, name)); err != nil || got != want {
			return false
		}
	}
	return true
}

// A cancellable writer fails once its context has ended, which stops a long conversion.
type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := context.Cause(c.ctx); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
