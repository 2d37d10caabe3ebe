package files

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

var unsafeRun = regexp.MustCompile(`[^A-Za-z0-9]+`)

// SafeName joins the last elements of some paths or names into a word that suits any file system.
func SafeName(names ...string) string {
	const longest = 50
	safe := lists.Map(names, func(name string) string {
		name = strings.Trim(unsafeRun.ReplaceAllString(filepath.Base(name), "-"), "-")
		return name[:min(len(name), longest)]
	})
	return strings.Join(safe, "_")
}
