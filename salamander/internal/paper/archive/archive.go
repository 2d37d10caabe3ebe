// Package archive keeps an experiment's finished parts on disk, in a folder for each model. Parts hold ids, numbers
// and bare expressions, so they can be shared where the problems' text cannot, and they outlive the cache.
// It does not know how a part is computed.
package archive

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Folder holds the parts of one model, asked in one way.
type Folder struct {
	Dir   string
	paths map[string][]string // by key; folders that were merged may have several
}

// Key names a folder or a part by a digest of all that decides its content.
func Key(facts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(facts) // texts, numbers, and settings that have been checked
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// A name is for people, but for the key at its end.
var (
	folderName = regexp.MustCompile(`-([0-9a-f]{16})$`)
	partName   = regexp.MustCompile(`^(?:[^.].*)?-([0-9a-f]{16})\.json$`)
)

// Open returns the folders in dir, by their keys. It need not exist.
func Open(dir string) (map[string]*Folder, error) {
	entries, err := list(dir)
	if err != nil {
		return nil, err
	}
	folders := map[string]*Folder{}
	for _, e := range entries {
		match := folderName.FindStringSubmatch(e.Name())
		if match == nil || e.Type().IsRegular() {
			continue
		}
		folders[match[1]], err = openFolder(filepath.Join(dir, e.Name()))
		if err != nil {
			return nil, err
		}
	}
	return folders, nil
}

// NewFolder returns a model's folder in dir, without making it.
func NewFolder(dir, model, key string) *Folder {
	return &Folder{Dir: filepath.Join(dir, files.SafeName(model)+"-"+key), paths: map[string][]string{}}
}

func openFolder(dir string) (*Folder, error) {
	f := &Folder{Dir: dir, paths: map[string][]string{}}
	entries, err := list(dir)
	for _, e := range entries {
		if match := partName.FindStringSubmatch(e.Name()); match != nil {
			f.paths[match[1]] = append(f.paths[match[1]], filepath.Join(dir, e.Name()))
		}
	}
	return f, err
}

func list(dir string) ([]os.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// IsEmpty reports whether the folder has no parts.
func (f *Folder) IsEmpty() bool { return len(f.paths) == 0 }

// Read returns the part of a key, or nil if there is none.
func (f *Folder) Read(key, kind string) (*Part, error) {
	var whole *Part
	for _, path := range f.paths[key] {
		p, err := readPart(path, kind)
		switch {
		case errors.Is(err, fs.ErrNotExist): // another run has just extended it
		case err != nil:
			return nil, err
		case whole == nil:
			whole = p
		default:
			whole = merge(whole, p)
		}
	}
	return whole, nil
}

// Write replaces the part of a key. The file is named by its size too, so that copying in a smaller one cannot replace
// it.
func (f *Folder) Write(key string, p *Part) error {
	p.Format = result.Format
	name := files.SafeName(p.Data, p.Prompt, fmt.Sprint(p.Kind, p.size())) + "-" + key + ".json"
	path := filepath.Join(f.Dir, name)
	data, err := result.Marshal(p, "")
	if err != nil {
		return err
	}
	if err := files.Write(path, data); err != nil {
		return err
	}
	for _, old := range f.paths[key] {
		if old != path {
			_ = os.Remove(old) // if it stays, Read merges it
		}
	}
	f.paths[key] = []string{path}
	return nil
}
