package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func mustOpen(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return s
}

func TestFirstReplyWinsAmongConcurrentOpeners(t *testing.T) {
	for _, journal := range []string{writeAheadLog, rollbackJournal} {
		path := filepath.Join(t.TempDir(), "odd ?#% cache.db")
		winners, firsts := make([]string, 8), new(atomic.Int32)
		var group sync.WaitGroup
		for i := range winners {
			group.Go(func() {
				s, err := open(t.Context(), path, journal, takingTurns)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				var tally Tally
				for key := range byte(100) {
					tally.Add(s.Put(Key{key}, "m", fmt.Append(nil, "reply ", i)))
				}
				err = tally.Wait()
				winner, unread := s.Get(Key{1})
				if err != nil || unread != nil {
					t.Error(err, unread)
				}
				winners[i] = string(winner)
				firsts.Add(int32(tally.Added))
			})
		}
		group.Wait()
		if len(slices.Compact(winners)) != 1 || !strings.HasPrefix(winners[0], "reply") || firsts.Load() != 100 {
			t.Errorf("%s: %d were first, and the winners are %q", journal, firsts.Load(), winners)
		}
	}
}

func TestALockedCacheHoldsUpNeitherPutNorGet(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache.db")
	s, other := mustOpen(t, path), mustOpen(t, path)
	lock, err := other.writer.Begin()
	if err != nil {
		t.Fatal(err)
	}
	w := s.Put(Key{1}, "m", []byte("reply"))
	if reply, err := s.Get(Key{1}); reply != nil || err != nil {
		t.Errorf("under the lock: %q, %v", reply, err)
	}
	lock.Rollback()
	if first, err := w.Wait(); !first || err != nil {
		t.Errorf("after it: %v, %v", first, err)
	}
}

func TestMergeLeavesOutDamagedReplies(t *testing.T) {
	dir := t.TempDir()
	from, to := mustOpen(t, filepath.Join(dir, "from.db")), mustOpen(t, filepath.Join(dir, "to.db"))
	to.Put(Key{0}, "m", []byte("mine")).Wait()
	for i := range 2500 {
		from.Put(Key{byte(i), byte(i >> 8)}, "m", []byte("theirs"))
	}
	from.enqueue(Key{2: 1}, "m", 0, []byte("not gzip")).Wait()
	tally, damaged, err := to.Merge(t.Context(), from)
	if kept, _ := to.Get(Key{0}); err != nil || tally.Added != 2499 || tally.Known != 1 || damaged != 1 || string(kept) != "mine" {
		t.Errorf("%+v, %d damaged, %v; kept %q", tally, damaged, err, kept)
	}
	if replies, damaged, err := from.Export(t.Context(), filepath.Join(dir, "out.db"), ""); replies != 2500 || damaged != 1 || err != nil {
		t.Errorf("an export has %d replies and %d damaged: %v", replies, damaged, err)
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
