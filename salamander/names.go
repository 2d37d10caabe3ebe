package salamander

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
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/resultfile"
)

// Demos and results have separate names, so a demo's result can be called after it.
const (
	savedDemos   = "demos"
	savedResults = "results"
)

// previous follows a name, for what it held before it was last saved. No name can end so.
const previous = "@previous"

var validName = regexp.MustCompile(`^[\pL\d_][\pL\d_.-]{0,59}$`)

// CheckName reports whether [Lab.Save] accepts a name.
func CheckName(name string) error {
	if !validName.MatchString(name) {
		return option.Bad("%q is no valid name: use up to 60 letters, digits, _, - and dots, "+
			"starting with a letter or digit", name)
	}
	return nil
}

func (l Lab) savedPath(folder, name string) (path string, exists bool) {
	home, err := files.Home(l.Home)
	if err != nil || CheckName(strings.TrimSuffix(name, previous)) != nil {
		return "", false
	}
	path = filepath.Join(home, folder, name+".json")
	return path, files.Exists(path)
}

// pathToLoad is [Lab.savedPath], but a notebook's last result is its own, whatever has run elsewhere since.
func (l Lab) pathToLoad(folder, name string) (path string, exists bool) {
	if strings.TrimSuffix(name, previous) == "last" && l.Home == "" && files.Exists(notebook.OwnCopy(folder, "last")) {
		own := notebook.OwnCopy(folder, name)
		return own, files.Exists(own)
	}
	return l.savedPath(folder, name)
}

// Save stores a demo or another result under a name, for any later process. What the name held stays as
// "NAME@previous", until it is saved with something else again. One of a newer format is not replaced.
func (l Lab) Save(name string, r Result) error {
	home, err := files.Home(l.Home)
	if err := cmp.Or(err, CheckName(name)); err != nil {
		return err
	}
	folder := savedResults
	if d, ok := r.(*Demo); ok {
		if err := d.Check(); err != nil {
			return err
		}
		named := *d
		named.Name = name
		named.Source = ""
		folder, r = savedDemos, &named
	}
	data, err := MarshalResult(r)
	if err != nil {
		return err
	}
	if err := saveIn(home, folder, name, data); err != nil {
		return err
	}
	// By its own copy, a notebook can tell that the name has been given to something else since.
	if own := notebook.OwnCopy(folder, name); own != "" && l.Home == "" {
		return saveIn(filepath.Dir(filepath.Dir(own)), folder, name, data)
	}
	return nil
}

// saveIn keeps what a name held as its previous version, unless this only repeats that.
func saveIn(home, folder, name string, data []byte) error {
	path := filepath.Join(home, folder, name+".json")
	if err := resultfile.CheckNotNewer(path); err != nil {
		return err
	}
	if old, err := os.ReadFile(path); err == nil && !resultfile.Repeats(data, old) {
		if err := files.WritePrivate(home, folder, name+previous+".json", old); err != nil {
			return err
		}
	}
	return files.WritePrivate(home, folder, name+".json", data)
}

// Load reads a result's file, or the result of that name, or else the demo of that name.
// In a notebook, "last" is the notebook's own last result, if it has one.
func (l Lab) Load(source string) (Result, error) {
	if files.Exists(source) {
		return ReadResult(source)
	}
	for _, folder := range []string{savedResults, savedDemos} {
		if path, ok := l.pathToLoad(folder, source); ok {
			return ReadResult(path)
		}
	}
	_, results := l.Names()
	if len(results) == 0 {
		return nil, fmt.Errorf("%q is not a file, and no result is saved yet", source)
	}
	return nil, fmt.Errorf("%q is not a file or a saved result (%s)", source, strings.Join(results, ", "))
}

// Names lists the saved demos and results.
func (l Lab) Names() (demos, results []string) {
	list := func(folder string) (names []string) {
		path, _ := l.savedPath(folder, "any")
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
	return list(savedDemos), list(savedResults)
}
