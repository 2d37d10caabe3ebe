// Package setup installs the kernel, Jupyter and their tools under SALAMANDER_HOME, without root.
package setup

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	source "github.com/salamander-cot/gonb-salamander"
)

// CellRequirements is the file, in the unpacked source, of lines for a notebook's go.mod.
const CellRequirements = "cell.mod"

// CellImports are the packages that Go cells need not import.
const CellImports = "import (\n\t\"" + source.Module + "/plots\"\n\t\"" + source.Module + "/salamander\"\n)\n"

// unpackSource writes the library under its hash, as the replace target of Go cells.
// So an open notebook keeps its own copy.
func unpackSource(tools string) (string, error) {
	files, hash, err := libraryFiles()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(tools, fmt.Sprintf("source-%.6x", hash))
	requirements, err := cellRequirements(files["go.mod"], dir)
	if err != nil {
		return "", err
	}
	if old, _ := os.ReadFile(filepath.Join(dir, CellRequirements)); bytes.Equal(old, requirements) {
		return dir, nil
	}
	files[CellRequirements] = requirements

	// The folder gets its name only when it is whole.
	partial, err := os.MkdirTemp(tools, ".source-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	for path, data := range files {
		path = filepath.Join(partial, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
			return "", err
		}
	}
	return dir, errors.Join(os.RemoveAll(dir), os.Rename(partial, dir))
}

// libraryFiles returns the embedded files that a Go cell builds with, by path, and a hash of them all.
func libraryFiles() (map[string][]byte, []byte, error) {
	files := map[string][]byte{}
	hash := sha256.New()
	err := fs.WalkDir(source.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		forTests := strings.HasSuffix(path, "_test.go") || strings.Contains(path, "/testdata/")
		if entry.IsDir() || forTests || strings.HasPrefix(path, "notebooks/") {
			return nil
		}
		files[path], err = source.Files.ReadFile(path)
		fmt.Fprintf(hash, "%s %x\n", path, sha256.Sum256(files[path]))
		return err
	})
	return files, hash.Sum(nil), err
}

// Listing every requirement spares the first cell all look-ups, so it works with no network.
func cellRequirements(goMod []byte, dir string) ([]byte, error) {
	parsed, err := modfile.Parse("go.mod", goMod, nil)
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, "\nreplace %s => %q\n\nrequire (\n\t%[1]s v0.0.0\n", source.Module, dir)
	for _, r := range parsed.Require {
		text = fmt.Appendf(text, "\t%s %s // indirect\n", r.Mod.Path, r.Mod.Version)
	}
	return append(text, ")\n"...), nil
}

// copyNotebooks brings their recorded results too. It never replaces a file, which the user may have changed.
func copyNotebooks(dir string) error {
	return fs.WalkDir(source.Files, "notebooks", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(dir, strings.TrimPrefix(name, "notebooks"))
		if entry.IsDir() {
			return os.MkdirAll(path, 0o755)
		}
		if _, err := os.Stat(path); err == nil {
			return nil
		}
		data, err := source.Files.ReadFile(name)
		if err != nil {
			return err
		}
		return write(path, data, 0o644)
	})
}
