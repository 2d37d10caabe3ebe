package saved

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Home is the folder that keeps names, or empty for the default one.
type Home string

// Demos and results have separate names, so a demo's result can be called after it.
const (
	demosFolder   = "demos"
	resultsFolder = "results"
)

// previous follows a name, for what it held before it was last saved. No name can end so.
const previous = "@previous"

var validName = regexp.MustCompile(`^[\pL\d_][\pL\d_.-]{0,59}$`)

// CheckName reports whether [Home.Save] accepts a name.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return option.Bad("%q is no valid name: use up to 60 letters, digits, _, - and dots, "+
			"starting with a letter or digit", name)
	}
	return nil
}

func (h Home) path(folder, name string) (path string, exists bool) {
	home, err := files.Home(string(h))
	if err != nil || CheckName(strings.TrimSuffix(name, previous)) != nil {
		return "", false
	}
	path = filepath.Join(home, folder, name+".json")
	return path, files.Exists(path)
}

// pathToLoad is [Home.path], but a notebook's last result is its own, whatever has run elsewhere since.
func (h Home) pathToLoad(folder, name string) (path string, exists bool) {
	if strings.TrimSuffix(name, previous) == "last" && h == "" && files.Exists(notebook.OwnCopy(folder, "last")) {
		own := notebook.OwnCopy(folder, name)
		return own, files.Exists(own)
	}
	return h.path(folder, name)
}

// Save stores a demo or another result under a name.
func (h Home) Save(name string, r result.Result) error {
	home, err := files.Home(string(h))
	if err := cmp.Or(err, CheckName(name)); err != nil {
		return err
	}
	folder := resultsFolder
	if d, ok := r.(*result.Demo); ok {
		if err := d.Check(); err != nil {
			return err
		}
		named := *d
		named.Name = name
		named.Source = ""
		folder, r = demosFolder, &named
	}
	data, err := Marshal(r)
	if err != nil {
		return err
	}
	if err := saveIn(home, folder, name, data); err != nil {
		return err
	}
	// By its own copy, a notebook can tell that the name has been given to something else since.
	if own := notebook.OwnCopy(folder, name); own != "" && h == "" {
		return saveIn(filepath.Dir(filepath.Dir(own)), folder, name, data)
	}
	return nil
}

// saveIn keeps what a name held as its previous version, unless this only repeats that.
func saveIn(home, folder, name string, data []byte) error {
	path := filepath.Join(home, folder, name+".json")
	if err := checkNotNewer(path); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && !repeats(data, old) {
		if err := files.WritePrivate(home, folder, name+previous+".json", old); err != nil {
			return err
		}
	}
	return files.WritePrivate(home, folder, name+".json", data)
}

// Load reads a result's file, or the result of that name, or else the demo of that name.
func (h Home) Load(source string) (result.Result, error) {
	if files.Exists(source) {
		return Read(source)
	}
	for _, folder := range []string{resultsFolder, demosFolder} {
		if path, ok := h.pathToLoad(folder, source); ok {
			return Read(path)
		}
	}
	_, results := h.Names()
	if len(results) == 0 {
		return nil, fmt.Errorf("%q is not a file, and no result is saved yet", source)
	}
	return nil, fmt.Errorf("%q is not a file or a saved result (%s)", source, strings.Join(results, ", "))
}

// Names lists the saved demos and results.
func (h Home) Names() (demos, results []string) {
	list := func(folder string) (names []string) {
		path, _ := h.path(folder, "any")
		if path == "" {
			return nil
		}
		entries, _ := os.ReadDir(filepath.Dir(path)) // no folder means no names
		for _, e := range entries {
			if name, ok := strings.CutSuffix(e.Name(), ".json"); ok && CheckName(name) == nil {
				names = append(names, name)
			}
		}
		return names
	}
	return list(demosFolder), list(resultsFolder)
}
