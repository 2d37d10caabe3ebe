package salamander

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
)

// readNotebookFile reads what `%salamander use` has left in the kernel's folder.
func readNotebookFile(name string, into any) bool {
	session := os.Getenv("SALAMANDER_SESSION")
	if session == "" {
		return false
	}
	data, err := os.ReadFile(filepath.Join(session, name))
	return err == nil && json.Unmarshal(data, into) == nil
}

// notebookDefault returns the value that `%salamander use` has given a flag, or "".
func notebookDefault(flag string) string {
	var defaults map[string]string
	readNotebookFile("defaults.json", &defaults)
	return defaults[flag]
}

// withNotebookDefaults applies the endpoint of `%salamander use`. Its model and headers go only to its own URL.
func (l Lab) withNotebookDefaults() Lab {
	var use struct {
		URL, Model string
		Header     map[string]string
	}
	if !readNotebookFile("endpoint.json", &use) || l.URL != "" && l.URL != use.URL {
		return l
	}
	if len(l.Header) == 0 {
		l.Header = use.Header
	}
	l.URL, l.Model = use.URL, cmp.Or(l.Model, use.Model)
	return l
}
