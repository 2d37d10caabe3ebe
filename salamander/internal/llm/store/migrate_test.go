package store

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// format1Notes are oldest first.
var format1Notes = [][2]string{
	{"probe a", `{"url":"https://api.example/v1","profile":{"kind":"openai-compatible"}}`},
	{"probe b", `{"url":"https://api.example/v1","recorded":true,"profile":{"kind":"openai-compatible","examined":true}}`},
	{"probe c", `{"url":"local","profile":{"model":"HuggingFaceTB/SmolLM2-360M-Instruct","slots":4}}`},
	{"probe d", `{"url":"local","profile":{"model":"HuggingFaceTB/SmolLM2-1.7B-Instruct","slots":4}}`},
	{"probe e", `{"url":"http://Node:80/v1","profile":{"identity":"/w","build":"old"}}`},
	{"probe f", `{"url":"http://node:81/v1","profile":{"identity":"/w","build":"new","logits":true}}`},
	{"probe damaged", `{"url":`},
	{"build /w\n\nold", `{"build":"old","heir":true}`},
	{"build /w\ntag\nnew", `{"build":"new"}`},
	{"build /w\n\nplanned", `{"build":"planned"}`},
	{"build /w\n\ndamaged", `{`},
	{"rate", `{"kept":true}`},
}

// format1 returns a cache as that format's program left it, with one reply.
func format1(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "cache.db")
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(db.Exec(`CREATE TABLE replies (key BLOB PRIMARY KEY, model TEXT NOT NULL, stored INTEGER NOT NULL, reply BLOB NOT NULL);
		CREATE TABLE notes (key TEXT PRIMARY KEY, value BLOB NOT NULL); PRAGMA user_version = 1`))
	key := Key{1}
	must(db.Exec("INSERT INTO replies VALUES (?, '/w', 7, ?)", key[:], pack([]byte("paid for"))))
	for _, note := range format1Notes {
		must(db.Exec("INSERT INTO notes VALUES (?, ?)", note[0], []byte(note[1])))
	}
	return path
}

func formatAt(path string) int {
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	return must(formatOf(db.QueryRow(formatQuery)))
}

func checkMigrated(t *testing.T, s *Store) {
	t.Helper()
	checkReply(t, s, Key{1}, "paid for")
	must(s.writer.Exec("DELETE FROM notes WHERE key = 'probe damaged'"))

	type profile struct{ Slots int }
	type probe struct {
		Orphans, Stale bool
		Profile        profile
	}
	probes := []probe{
		{Orphans: true},
		{Orphans: true},
		{Orphans: true, Profile: profile{Slots: 4}},
		{Orphans: true, Profile: profile{Slots: 8}},
		{},
		{Orphans: true, Stale: true},
	}
	if got := must(Notes[probe](t.Context(), s, "probe ")); !reflect.DeepEqual(got, probes) {
		t.Errorf("the probes are %+v", got)
	}

	type record struct {
		Weights, Build, Tag, Address, Name string
		Logits                             bool
	}
	for key, want := range map[string]record{
		"served /w (old)\n\nnode:80": {Weights: "/w", Build: "old", Address: "node:80", Name: "/w"},
		"served /w (planned)\n\n":    {Weights: "/w", Build: "planned", Name: "/w (planned)"},
		"served /w (new) (logits) #tag\n\nnode:81": {
			Weights: "/w", Build: "new", Logits: true, Tag: "tag", Address: "node:81", Name: "/w (new) (logits) #tag",
		},
	} {
		if got := must(Notes[record](t.Context(), s, key)); len(got) != 1 || got[0] != want {
			t.Errorf("%q is %+v", key, got)
		}
	}
	if all := must(Notes[any](t.Context(), s, "")); len(all) != len(probes)+3+1 {
		t.Errorf("the notes are %v", all)
	}
}

func TestConcurrentOpenersMigrateOnce(t *testing.T) {
	for _, journal := range []string{writeAheadLog, rollbackJournal} {
		path := format1(t)
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				s, err := open(t.Context(), path, journal, briefly)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				if err := s.SetNote(t.Context(), "probe new", struct{}{}); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		s := mustOpen(t, path)
		// This one found format 1 too, but was the last to get the lock.
		if err := migrate(t.Context(), s.writer, inPlace); err != nil {
			t.Fatal(err)
		}
		if got := must(Notes[map[string]any](t.Context(), s, "probe new")); len(got[0]) > 0 || formatAt(path) != Format {
			t.Errorf("%s: format %d, and a later note became %v", journal, formatAt(path), got)
		}
		must(s.writer.Exec("DELETE FROM notes WHERE key = 'probe new'"))
		checkMigrated(t, s)
	}
}

func TestAMigrationThatFailsChangesNothing(t *testing.T) {
	path := format1(t)
	db := must(sql.Open("sqlite", path))
	defer db.Close()
	must(db.Exec("CREATE TRIGGER fail BEFORE DELETE ON notes BEGIN SELECT RAISE(ABORT, 'the last step fails'); END"))
	if _, err := Open(t.Context(), path); err == nil {
		t.Fatal("it opened")
	}
	var notes int
	var first string
	db.QueryRow("SELECT count(*), (SELECT value FROM notes WHERE key = 'probe a') FROM notes").Scan(&notes, &first)
	if formatAt(path) != 1 || notes != len(format1Notes) || first != format1Notes[0][1] {
		t.Errorf("format %d, with %d notes from %s", formatAt(path), notes, first)
	}
}

func mergeFrom(t *testing.T, s *Store, path string) (tally Tally, err error) {
	err = View(t.Context(), path, func(other *Store) error {
		tally, _, err = s.Merge(t.Context(), other)
		return err
	})
	return tally, err
}

func TestFormat1IsMergedWholeAndLeftAlone(t *testing.T) {
	path, s := format1(t), newStore(t)
	before := must(os.ReadFile(path))
	if tally, err := mergeFrom(t, s, path); tally.Added != 1 || err != nil {
		t.Fatalf("%+v, %v", tally, err)
	}
	checkMigrated(t, s)
	if !bytes.Equal(must(os.ReadFile(path)), before) {
		t.Error("the file was changed")
	}
}

func TestRepliesAreMergedThoughTheNotesAreCorrupt(t *testing.T) {
	path, s := format1(t), newStore(t)
	const pageSize, notesPage = 4096, 3 // after the schema, the replies and their index
	data := must(os.ReadFile(path))
	clear(data[notesPage*pageSize:][:pageSize])
	os.WriteFile(path, data, 0o600)
	if tally, err := mergeFrom(t, s, path); tally.Added != 1 || err == nil {
		t.Errorf("%+v, %v", tally, err)
	}
}

func TestViewRefusesWhatItCannotRead(t *testing.T) {
	newer, empty := format1(t), filepath.Join(t.TempDir(), "empty.db")
	db := must(sql.Open("sqlite", newer))
	must(db.Exec("PRAGMA user_version = 3"))
	db.Close()
	os.WriteFile(empty, nil, 0o600)
	for _, path := range []string{newer, empty, empty + "-missing"} {
		if tally, err := mergeFrom(t, newStore(t), path); tally.Added > 0 || err == nil {
			t.Errorf("%s gives %+v, %v", path, tally, err)
		}
	}
}
