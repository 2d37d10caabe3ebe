package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func newStore(t *testing.T) *Store {
	t.Helper()
	return mustOpen(t, filepath.Join(t.TempDir(), "cache.db"))
}

func mustPut(t *testing.T, s *Store, key Key, model, reply string) {
	t.Helper()
	if _, err := s.Put(key, model, []byte(reply)).Wait(); err != nil {
		t.Fatal(err)
	}
}

// checkReply wants the reply under a key, or none if want is "".
func checkReply(t *testing.T, s *Store, key Key, want string) {
	t.Helper()
	if got, err := s.Get(key); string(got) != want || err != nil {
		t.Errorf("key %d has %q, want %q: %v", key[0], got, want, err)
	}
}

func TestReadsThatShareATransactionGetTheirOwnReplies(t *testing.T) {
	s := newStore(t)
	mustPut(t, s, Key{1}, "m", "one")
	mustPut(t, s, Key{31: 1}, "m", "two")
	reads := []*read{{key: Key{1}}, {key: Key{}}, {key: Key{31: 1}}}
	if err := s.lookUp(reads); err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"one", "", "two"} {
		if got, _ := unpack(reads[i].packed); string(got) != want {
			t.Errorf("read %d got %q, want %q", i, got, want)
		}
	}
}

func TestAWriteThatFailsSaysSo(t *testing.T) {
	s := newStore(t)
	if _, err := s.writer.ExecContext(t.Context(), "PRAGMA query_only = ON"); err != nil {
		t.Fatal(err)
	}
	var tally Tally
	tally.Add(s.Put(Key{1}, "m", []byte("reply")))
	if err := tally.Wait(); err == nil || !strings.Contains(err.Error(), "make it writable") {
		t.Errorf("got %v", err)
	}
}

func TestCloseFinishesQueuedWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache.db")
	s, err := open(t.Context(), path, writeAheadLog, func(time.Duration) time.Duration { return time.Hour })
	if err != nil {
		t.Fatal(err)
	}
	mustPut(t, s, Key{1}, "m", "committed")
	s.Put(Key{2}, "m", []byte("queued")) // it waits out the pause
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	checkReply(t, mustOpen(t, path), Key{2}, "queued")
}

func TestADamagedReplyIsAnErrorAndNoMiss(t *testing.T) {
	s := newStore(t)
	if _, err := s.enqueue(Key{1}, "m", 0, []byte("not gzip")).Wait(); err != nil {
		t.Fatal(err)
	}
	if reply, err := s.Get(Key{1}); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestClearTakesOneModel(t *testing.T) {
	s := newStore(t)
	for i, model := range []string{"a", "b", "b2", "c"} {
		mustPut(t, s, Key{byte(i)}, model, model)
	}
	if deleted, err := s.Clear(t.Context(), "b"); deleted != 1 || err != nil {
		t.Errorf("%d were deleted: %v", deleted, err)
	}
	for i, want := range []string{"a", "", "b2", "c"} {
		checkReply(t, s, Key{byte(i)}, want)
	}
}

func TestExportTakesTheModelsAskedFor(t *testing.T) {
	s := newStore(t)
	mustPut(t, s, Key{1}, "the small model", "wanted")
	mustPut(t, s, Key{2}, "the large model", "private")
	path := filepath.Join(t.TempDir(), "out.db")
	if replies, _, err := s.Export(t.Context(), path, "small"); replies != 1 || err != nil {
		t.Fatalf("%d were exported: %v", replies, err)
	}
	exported := mustOpen(t, path)
	checkReply(t, exported, Key{1}, "wanted")
	checkReply(t, exported, Key{2}, "")
}

func TestATallyCountsEachWriteOnce(t *testing.T) {
	s := newStore(t)
	var tally Tally
	for _, key := range []Key{{1}, {2}, {1}} {
		tally.Add(s.Put(key, "m", fmt.Append(nil, key[0])))
		if err := tally.Wait(); err != nil {
			t.Fatal(err)
		}
	}
	if tally.Added != 2 || tally.Known != 1 {
		t.Errorf("%d were added and %d known", tally.Added, tally.Known)
	}
}

func TestDeleteSinceSparesEarlierRepliesAndOtherModels(t *testing.T) {
	s := newStore(t)
	for stored := range byte(3) {
		must(s.enqueue(Key{stored}, "a", int64(stored), pack([]byte("a"))).Wait())
	}
	mustPut(t, s, Key{3}, "b", "b")
	if deleted, err := s.DeleteSince(t.Context(), "a", time.Unix(1, 5e8)); deleted != 2 || err != nil {
		t.Errorf("%d were deleted: %v", deleted, err)
	}
	for i, want := range []string{"a", "", "", "b"} {
		checkReply(t, s, Key{byte(i)}, want)
	}
	must(s.Clear(t.Context(), "a"))
	if must(s.Has(t.Context(), "a")) || !must(s.Has(t.Context(), "a", "b")) {
		t.Errorf("a clear leaves %+v", must(s.Counts(t.Context())))
	}
}

func TestOnlyTheModelsThatAreNamedAreBackdated(t *testing.T) {
	mine, theirs := newStore(t), newStore(t)
	for i, s := range []*Store{mine, theirs} {
		mustPut(t, s, Key{byte(2 * i)}, "a", "reply")
		mustPut(t, s, Key{byte(2*i + 1)}, "b", "reply")
	}
	mine.Backdate(t.Context(), "a")
	mine.Merge(t.Context(), theirs, "b")
	for i, want := range []bool{true, false, false, true, false} {
		if got := mine.WasStoredBy(Key{byte(i)}, 1); got != want {
			t.Errorf("reply %d is backdated: %v", i, got)
		}
	}
}
