package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestFirstReplyWinsAmongConcurrentOpeners(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd ?#% name", "cache.db")
	winners := make([]string, 8)
	var group sync.WaitGroup
	for i := range winners {
		group.Go(func() {
			s, err := Open(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			defer s.Close()
			winner, err := s.Put(t.Context(), Key{1}, "m", fmt.Append(nil, "reply ", i))
			if err != nil {
				t.Error(err)
			}
			winners[i] = string(winner)
		})
	}
	group.Wait()
	for _, w := range winners {
		if w != winners[0] || !strings.HasPrefix(w, "reply") {
			t.Fatalf("winners %q", winners)
		}
	}
}

func TestUnreadableCachesAreLeftAlone(t *testing.T) {
	newer, broken := filepath.Join(t.TempDir(), "newer.db"), filepath.Join(t.TempDir(), "broken.db")
	s, err := Open(t.Context(), newer)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.writer.ExecContext(t.Context(), "PRAGMA user_version = 99"); err != nil {
		t.Fatal(err)
	}
	s.Close()
	if err := os.WriteFile(broken, bytes.Repeat([]byte("junk"), 500), 0o644); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{newer: "format 99", broken: "move the file aside"} {
		before, _ := os.ReadFile(path)
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", path)
		}
	}
}
