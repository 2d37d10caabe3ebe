package store

import (
	"slices"
	"testing"
)

func TestNotesComeNewestFirstAndMergedOnesLast(t *testing.T) {
	set := func(s *Store, key, value string) {
		t.Helper()
		if err := s.SetNote(t.Context(), key, value); err != nil {
			t.Fatal(err)
		}
	}
	mine, theirs := newStore(t), newStore(t)
	set(mine, "server a", "replaced")
	set(mine, "server b", "my b")
	set(mine, "server a", "my a")
	set(mine, "other", "not a server")
	set(theirs, "server a", "their a")
	set(theirs, "server c", "their c")
	set(theirs, "server d", "their d")
	if _, _, err := mine.Merge(t.Context(), theirs); err != nil {
		t.Fatal(err)
	}
	got, err := Notes[string](t.Context(), mine, "server ")
	if want := []string{"my a", "my b", "their d", "their c"}; !slices.Equal(got, want) || err != nil {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}
