package files

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
)

// A Writer writes the files that a user names. It replaces only what it wrote before and was not edited since,
// by keeping in a home the hashes of what it wrote at each path.
// The path counts, since a user's own prompt may have the very bytes of its export.
type Writer struct {
	Home string
	// Recognises, if not nil, tells this program's work by its content, at a path of which the home has no record.
	Recognises func(content []byte) bool
}

const (
	recordsFolder = "written"
	versionsKept  = 16 // for version control, which brings earlier ones back
)

// Check refuses a path whose file may not be replaced. An empty one may, as mktemp leaves it.
func (w Writer) Check(path string) error { return w.CheckFor(path, nil) }

// CheckFor is [Writer.Check], but also lets a file be that already holds the data.
func (w Writer) CheckFor(path string, data []byte) error {
	_, err := w.check(path, data)
	return err
}

func (w Writer) check(path string, data []byte) (holdsData bool, _ error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return false, option.Bad("%s is not a plain file, so it cannot be written", path)
	}
	if err == nil && info.Size() > MaxSize && len(w.written(path)) == 0 {
		return false, notOurs(path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return false, fmt.Errorf("%w; remove it, or choose another name", err)
	}
	switch written := w.written(path); {
	case bytes.Equal(content, data):
		return true, nil
	case len(content) == 0, slices.Contains(written, digest(content)):
		return false, nil
	case len(written) > 0:
		return false, option.Bad("%s has changed since SalaMAnder wrote it; remove it, or choose another name", path)
	case w.Recognises != nil && w.Recognises(content):
		return false, nil
	}
	return false, notOurs(path)
}

func notOurs(path string) error {
	return option.Bad("%s exists, and SalaMAnder has no record of writing it; remove it, or choose another name", path)
}

// Write stores data at path atomically, if the file there may be replaced.
func (w Writer) Write(path string, data []byte) error {
	if holdsData, err := w.check(path, data); holdsData || err != nil { // a user's own file stays so
		return err
	}
	if err := Write(path, data); err != nil {
		return err
	}
	written := append(w.written(path), digest(data))
	record := strings.Join(written[max(0, len(written)-versionsKept):], "\n")
	// The file is what was asked for. Without its record, it is at worst not replaced next time.
	_ = WritePrivate(w.Home, recordsFolder, recordName(path), []byte(record))
	return nil
}

// written returns the hashes of what was written at a path, oldest first.
func (w Writer) written(path string) []string {
	record, _ := os.ReadFile(filepath.Join(w.Home, recordsFolder, recordName(path))) // there may be none
	return strings.Fields(string(record))
}

// recordName is the same for every way to spell a path. Its folder must exist.
func recordName(path string) string {
	absolute, _ := filepath.Abs(path)
	dir, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
	return digest([]byte(filepath.Join(dir, filepath.Base(path))))
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
