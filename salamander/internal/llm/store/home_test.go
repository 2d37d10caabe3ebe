package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
)

func TestANewHomeAndItsCacheArePrivate(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new", "home")
	cache := PathIn(home, notice.Ignore)
	mustOpen(t, cache)
	for _, path := range []string{home, cache} {
		if mode := must(os.Stat(path)).Mode(); mode&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, mode)
		}
	}
	if found := must(PathsAt(home)); !slices.Equal(found, []string{cache}) {
		t.Errorf("the home has the caches %v", found)
	}
}
