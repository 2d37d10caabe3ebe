package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
)

// PathIn returns the cache file of a home folder.
func PathIn(home string, warn notice.Warn) string {
	// Only a folder that exists is on a disk. If it cannot be made, Open explains it.
	if os.MkdirAll(home, 0o700) != nil || !LocksAreLocal(home) {
		return filepath.Join(home, "cache.db")
	}
	warn("unshared-cache", "File locks on this disk do not reach other machines, so this one keeps its own cache. "+
		"`salamander cache merge %s` gathers them all.", home)
	host, _ := os.Hostname()
	return filepath.Join(home, "cache-"+host+".db")
}

// PathsAt returns the cache files of a home folder, or the path itself if it is no folder.
func PathsAt(path string) ([]string, error) {
	entries, notFolder := os.ReadDir(path)
	if notFolder != nil {
		return []string{path}, nil //nolint:nilerr // opening it explains what is wrong
	}
	var caches []string
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), "cache") && strings.HasSuffix(e.Name(), ".db") {
			caches = append(caches, filepath.Join(path, e.Name()))
		}
	}
	if len(caches) == 0 {
		return nil, fmt.Errorf("%s: this folder has no cache.db", path)
	}
	return caches, nil
}
