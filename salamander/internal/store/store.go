// Package store is the durable cache of raw replies, shared between processes.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Format is the version of the schema.
const Format = 1

const schema = `
CREATE TABLE IF NOT EXISTS replies (
	key    BLOB PRIMARY KEY, -- SHA-256 of the model's identity and the request
	model  TEXT NOT NULL,
	stored INTEGER NOT NULL, -- Unix time
	reply  BLOB NOT NULL     -- gzip
);
CREATE TABLE IF NOT EXISTS notes (
	key   TEXT PRIMARY KEY,
	value BLOB NOT NULL
);
PRAGMA user_version = 1;`

// A Key names a reply.
type Key [32]byte

// A Store is safe for concurrent use.
type Store struct {
	path string
	// One connection writes, so that writers queue here and not in SQLite's sleeping busy handler.
	reader, writer *sql.DB
}

// Open opens the cache at path, creating it if need be.
func Open(ctx context.Context, path string) (*Store, error) {
	s := &Store{path: path}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, fmt.Errorf("%w; set SALAMANDER_HOME to a folder that you can write to", err)
	}
	source := (&url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(60000)&_pragma=synchronous(NORMAL)&_txlock=immediate"}).String()
	var err error
	if s.writer, err = sql.Open("sqlite", source); err != nil {
		return nil, s.explain(err)
	}
	if s.reader, err = sql.Open("sqlite", source); err != nil {
		return nil, s.explain(errors.Join(err, s.writer.Close()))
	}
	s.writer.SetMaxOpenConns(1)
	s.reader.SetMaxOpenConns(2)
	// Two first opens can deadlock, and SQLite then fails one at once.
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		err := s.prepare(ctx)
		if err != nil && code(err) != sqlite3.SQLITE_BUSY {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute))
	if err != nil {
		_ = s.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	var format int
	if err := s.writer.QueryRowContext(ctx, "PRAGMA user_version").Scan(&format); err != nil {
		return err
	}
	if format > Format {
		return fmt.Errorf("it has format %d, and this version reads up to format %d; upgrade SalaMAnder", format, Format)
	}
	journal := "WAL"
	if onNetworkDisk(filepath.Dir(s.path)) {
		journal = "DELETE" // WAL needs shared memory, which machines do not share
	}
	if _, err := s.writer.ExecContext(ctx, "PRAGMA journal_mode = "+journal); err != nil || format == Format {
		return err
	}
	_, err := s.writer.ExecContext(ctx, schema)
	return err
}

// Close closes the cache.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	fix := ""
	switch code(err) {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		fix = "; free some disk space and run the same command again"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		fix = "; move the file aside to start a new cache (sqlite3's .recover may save its replies)"
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		fix = "; make it writable, or set SALAMANDER_HOME to another folder"
	}
	return fmt.Errorf("the cache %s: %w%s", s.path, err, fix)
}
