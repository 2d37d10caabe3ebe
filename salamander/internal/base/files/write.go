package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// Create fills a temporary file and then renames it to path, so that a failure leaves nothing half written.
func Create(path string, fill func(io.Writer) error) error {
	return create(path, fill, renameio.WithPermissions(0o644), renameio.WithExistingPermissions())
}

func create(path string, fill func(io.Writer) error, permissions ...renameio.Option) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	f, err := renameio.NewPendingFile(path, append(permissions, renameio.WithTempDir(dir))...)
	if err != nil {
		return pathFirst(path, err)
	}
	defer func() { _ = f.Cleanup() }()
	if err := fill(f); err != nil {
		return err
	}
	if err := f.CloseAtomicallyReplace(); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Write stores data at path atomically.
func Write(path string, data []byte) error { return Create(path, filling(data)) }

func filling(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Exists reports whether path is a file.
func Exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
