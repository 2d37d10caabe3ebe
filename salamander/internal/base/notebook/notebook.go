// Package notebook reads what the kernel and `%salamander use` have left for a notebook's Go cells.
package notebook

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// IsOpen reports whether the program was started by a notebook's cell.
func IsOpen() bool { return path() != "" }

// Defaults returns the values that the notebook has given flags, by the flags' names.
func Defaults() (defaults map[string]string) {
	read("defaults.json", &defaults)
	return defaults
}

// Default returns the value that the notebook has given a flag, or "".
func Default(flag string) string { return Defaults()[flag] }

// An Endpoint is the server that a notebook uses.
type Endpoint struct {
	URL, Model string
	Header     map[string]string
}

// CurrentEndpoint returns the notebook's endpoint, if it has one.
func CurrentEndpoint() (e Endpoint, ok bool) {
	ok = read("endpoint.json", &e)
	return e, ok
}

// Ready fails while the notebook lacks some of its settings, and says which cell to run.
func Ready() error {
	var reason string
	if read("unready.json", &reason) {
		return errors.New(reason)
	}
	return nil
}

// OwnCopy returns the path at which the notebook keeps what it last saved under a name. Outside a notebook it is "".
func OwnCopy(folder, name string) string { return path("own", folder, name+".json") }

func path(parts ...string) string {
	dir := os.Getenv("SALAMANDER_SESSION")
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(parts...))
}

func read(name string, into any) bool {
	data, err := os.ReadFile(path(name))
	return err == nil && json.Unmarshal(data, into) == nil
}
