package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	sqlite3 "modernc.org/sqlite/lib"
)

// Export writes the replies of the models whose identity holds text to a new cache at path, in one file.
// What is known of endpoints goes along, since offline runs need it.
func (s *Store) Export(ctx context.Context, path, text string) (replies, damaged int, err error) {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".salamander-")
	if err != nil {
		return 0, 0, fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	defer os.RemoveAll(dir)
	copied, err := open(ctx, filepath.Join(dir, "export.db"), rollbackJournal, briefly)
	if err != nil {
		return 0, 0, err
	}
	tally, damaged, err := copied.copyFrom(ctx, s.reader, text, nil)
	if err := cmp.Or(err, copied.Close()); err != nil {
		return 0, 0, fmt.Errorf("writing %s: %w", path, err)
	}
	return tally.Added, damaged, os.Rename(copied.path, path)
}

// View lets read look into the cache at path, in the present format and without a write to its file.
// That cache serves only [Notes], [Store.Has] and [Store.Merge].
func View(ctx context.Context, path string, read func(*Store) error) (err error) {
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	if _, err := os.Stat(path); err != nil {
		return errors.Unwrap(err)
	}
	db, err := sql.Open("sqlite", source(path, "mode=ro&_pragma=temp_store(memory)"))
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // a temporary table belongs to its connection
	format, err := formatOf(db.QueryRowContext(ctx, formatQuery))
	if err != nil || format == 0 {
		return cmp.Or(err, errors.New("it is not a cache of SalaMAnder; `salamander cache export` writes one"))
	}
	// Damage to the notes must not keep the replies from being read. It is reported when the notes are.
	if err := migrate(ctx, db, inMemory); err != nil && !hasCode(err, sqlite3.SQLITE_CORRUPT) {
		return err
	}
	return read(&Store{path: path, reader: db})
}

// Merge adds the replies and notes of another cache. Where both have one, this cache's stays.
// The replies of the backdated models are added as after [Store.Backdate].
func (s *Store) Merge(ctx context.Context, other *Store, backdated ...string) (tally Tally, damaged int, err error) {
	return s.copyFrom(ctx, other.reader, "", backdated)
}

// copyFrom adds the notes of another cache, and the replies of its models whose identity holds text.
// It reads a page at a time, so that it holds no lock on the other cache while it waits for this one.
func (s *Store) copyFrom(
	ctx context.Context, other *sql.DB, text string, backdated []string,
) (tally Tally, damaged int, err error) {
	const nextPage = `SELECT rowid, key, model, stored, reply FROM replies
		WHERE rowid > ? AND instr(model, ?) ORDER BY rowid LIMIT 1024`
	type row struct {
		id, stored  int64
		key, packed []byte
		model       string
	}
	columns := func(r *row) []any { return []any{&r.id, &r.key, &r.model, &r.stored, &r.packed} }
	var after int64
	for {
		page, err := query(ctx, other, columns, nextPage, after, text)
		if err != nil {
			err = errors.Join(err, tally.Wait())
			return tally, damaged, err
		}
		if len(page) == 0 {
			break
		}
		for _, r := range page {
			if _, err := unpack(r.packed); err != nil || len(r.key) != len(Key{}) {
				damaged++
				continue
			}
			if slices.Contains(backdated, r.model) {
				r.stored = 0
			}
			if err := tally.Add(s.enqueue(Key(r.key), r.model, r.stored, r.packed)); err != nil {
				return tally, damaged, err
			}
		}
		after = page[len(page)-1].id
	}
	err = cmp.Or(tally.Wait(), s.copyNotes(ctx, other))
	return tally, damaged, err
}

// copyNotes gives the copies rowids below this cache's own, so that they count as older.
func (s *Store) copyNotes(ctx context.Context, other *sql.DB) error {
	const (
		newestFirst = "SELECT key, value FROM notes WHERE json_valid(CAST(value AS TEXT)) ORDER BY rowid DESC"
		addAsOldest = `INSERT OR IGNORE INTO notes (rowid, key, value)
			SELECT coalesce(min(rowid), 1) - 1, ?, ? FROM notes`
	)
	type note struct {
		key   string
		value []byte
	}
	columns := func(n *note) []any { return []any{&n.key, &n.value} }
	notes, err := query(ctx, other, columns, newestFirst)
	if err != nil {
		return err
	}
	for _, n := range notes {
		if _, err := s.writer.ExecContext(ctx, addAsOldest, n.key, n.value); err != nil {
			return s.explain(err)
		}
	}
	return nil
}
