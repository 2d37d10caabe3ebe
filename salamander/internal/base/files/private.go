package files

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/google/renameio/v2"
)

// These are the entries of a home.
var (
	privateFile  = regexp.MustCompile(`^(?:cache(?:-.+)?\.db(?:-wal|-shm|-claims|-journal)?|last-origin\.json)$`)
	savedFolders = []string{"demos", "results", "experiments"}
	otherEntries = []string{
		"conda", "data", "engines", "jupyter", "kernels", "key-origins", "local.lock", "models", "notebooks", "run",
		"tools", "written", ".DS_Store",
	}
)

// Protect makes a home if there is none, and closes its replies and saved results to other users.
// A folder is closed only if it holds nothing else, since any folder may be named as the home.
// If the home's group may write to it, they share it on purpose, and keep their access.
func Protect(home string) error {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(home)
	if err != nil {
		return err
	}
	outsiders := outsidersOf(info.Mode())
	entries, err := os.ReadDir(home)
	userHome, _ := os.UserHomeDir()
	user, _ := os.Stat(userHome)
	whole := err == nil && info.Mode()&fs.ModeSticky == 0 && !os.SameFile(info, user)
	for _, e := range entries {
		switch path := filepath.Join(home, e.Name()); {
		case privateFile.MatchString(e.Name()):
			deny(path, outsiders)
		case slices.Contains(savedFolders, e.Name()):
			whole = protectSaved(path, outsiders) && whole
		case !slices.Contains(otherEntries, e.Name()):
			whole = false
		}
	}
	if whole {
		deny(home, outsiders)
	}
	return nil
}

// outsidersOf returns the permissions of those who have no part in a home of that mode.
func outsidersOf(home fs.FileMode) fs.FileMode {
	if groupWrites, allWrite := home&0o020 != 0, home&0o002 != 0; groupWrites && (!allWrite || home&fs.ModeSetgid != 0) {
		return 0o007
	}
	return 0o077
}

// protectSaved closes the results in a folder, and the folder too if it holds nothing else, which it reports.
func protectSaved(folder string, outsiders fs.FileMode) (whole bool) {
	if info, err := os.Stat(folder); err == nil && info.Mode()&outsiders == 0 {
		return true
	}
	whole = true
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, e fs.DirEntry, err error) error {
		switch path := filepath.Join(folder, name); {
		case err == nil && e.IsDir():
		case err == nil && e.Type().IsRegular() && isSaved(path):
			deny(path, outsiders)
		default:
			whole = false
		}
		return nil
	})
	if whole {
		deny(folder, outsiders)
	}
	return whole
}

var savedStart = regexp.MustCompile(`^\{\s*"format":\s*\d+,\s*"kind":`)

func isSaved(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 64))
	return savedStart.Match(start)
}

// deny takes permissions away. That fails for another user's file, or on a disk without modes, where it is no reason
// to stop.
func deny(path string, permissions fs.FileMode) {
	if info, err := os.Stat(path); err == nil && info.Mode()&permissions != 0 {
		_ = os.Chmod(path, info.Mode()&^permissions)
	}
}

// WritePrivate stores a file atomically in a folder of a home, for those whose home it is.
func WritePrivate(home, folder, name string, data []byte) error {
	if err := Protect(home); err != nil {
		return err
	}
	info, err := os.Stat(home)
	if err != nil {
		return err
	}
	allowed := fs.ModePerm &^ outsidersOf(info.Mode())
	dir := filepath.Join(home, folder)
	if os.Mkdir(dir, allowed) == nil { // if it cannot be made, writing says why
		_ = os.Chmod(dir, allowed|info.Mode()&fs.ModeSetgid) // the umask may have kept the group out
	}
	return create(filepath.Join(dir, name), filling(data), renameio.WithStaticPermissions(allowed&0o666))
}
