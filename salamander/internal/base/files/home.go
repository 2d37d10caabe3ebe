package files

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// Home returns the folder for replies, names, models and tools: dir, else SALAMANDER_HOME, else one in the
// user's data folder. It is not in the cache folder, because replies cost money and caches get purged.
func Home(dir string) (string, error) {
	dir = cmp.Or(dir, os.Getenv("SALAMANDER_HOME"))
	if dir != "" {
		return filepath.Abs(dir)
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "salamander"), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set SALAMANDER_HOME", err)
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(user, "Library", "Application Support", "salamander"), nil
	}
	return filepath.Join(user, ".local", "share", "salamander"), nil
}
