// Package notebook is the folder in which a kernel leaves a notebook's settings for its magics and Go cells.
package notebook

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// A Folder is the path of a kernel's folder. Outside a notebook it is "", and holds nothing.
type Folder string

// The names in a Folder.
const (
	useFile     = "use.json"
	unreadyFile = "unready.json"
	ownFolder   = "own"
)

// Current returns the folder of the kernel whose cell started the program.
func Current() Folder { return Folder(os.Getenv("SALAMANDER_SESSION")) }

// IsOpen reports whether the program was started by a notebook's cell.
func IsOpen() bool { return Current() != "" }

// Default returns the text that the current notebook has given a flag, or "".
func Default(flag string) string { return Current().Use().Defaults[flag] }

// OwnCopy is [Folder.OwnCopy] for the current notebook.
func OwnCopy(folder, name string) string { return Current().OwnCopy(folder, name) }

// Own returns the path under which the notebook keeps a copy of all that it has saved under a name.
func (f Folder) Own() string { return f.path(ownFolder) }

// OwnCopy returns the path of what the notebook last saved under a name. Outside a notebook it is "".
func (f Folder) OwnCopy(folder, name string) string { return f.path(ownFolder, folder, name+".json") }

// SetUnready gives the reason why no study may start, in a magic or in Go. An empty one lets them start again.
func (f Folder) SetUnready(reason string) error { return f.write(unreadyFile, reason) }

// Ready fails with the reason given to [Folder.SetUnready].
func (f Folder) Ready() error {
	var reason string
	if f.read(unreadyFile, &reason); reason != "" {
		return errors.New(reason)
	}
	return nil
}

func (f Folder) path(parts ...string) string {
	if f == "" {
		return ""
	}
	return filepath.Join(string(f), filepath.Join(parts...))
}

// read leaves into as it is if the file is missing.
func (f Folder) read(name string, into any) {
	if data, err := os.ReadFile(f.path(name)); err == nil {
		_ = json.Unmarshal(data, into) // write made it
	}
}

func (f Folder) write(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(f.path(name), data, 0o600)
}
