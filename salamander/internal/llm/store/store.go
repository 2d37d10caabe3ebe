// Package store is the durable cache of raw replies, shared between processes.
//
// It is one SQLite file. One goroutine reads and one writes, and each takes all that is waiting in one transaction.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	_ "modernc.org/sqlite" // the driver
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

const schema = `
CREATE TABLE IF NOT EXISTS replies (
	key    BLOB PRIMARY KEY, -- a hash of the model's identity and the request
	model  TEXT NOT NULL,
	stored INTEGER NOT NULL, -- Unix time
	reply  BLOB NOT NULL     -- gzip
);
CREATE TABLE IF NOT EXISTS notes (
	key   TEXT PRIMARY KEY,
	value BLOB NOT NULL
);`

// A Key names a reply.
type Key [32]byte

// A Store is safe for concurrent use.
type Store struct {
	// Claims are all granted on a network disk, where each would cost a round trip.
	Claims Claims

	path           string
	reader, writer *sql.DB
	get, insert    *sql.Stmt
	queue          chan *Write
	reads          chan *read
	closing        chan struct{}
	working        sync.WaitGroup
}

// A write-ahead log needs shared memory, which machines do not share. So a network disk gets a rollback journal.
const (
	writeAheadLog   = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL"
	rollbackJournal = "PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL"
)

// Open opens the cache at path, creating or migrating it if need be.
func Open(ctx context.Context, path string) (*Store, error) {
	home := filepath.Dir(path)
	if err := files.Protect(home); err != nil {
		return nil, fmt.Errorf("%w; set SALAMANDER_HOME to a folder that you can write to", err)
	}
	defer func() { _ = files.Protect(home) }() // SQLite makes its files readable by all
	if onNetworkDisk(home) {
		return open(ctx, path, rollbackJournal, takingTurns)
	}
	s, err := open(ctx, path, writeAheadLog, briefly)
	if err == nil {
		s.Claims = openClaims(path)
	}
	return s, err
}

// source names a database to the driver. Its connections wait up to a minute for another process's lock.
func source(path, options string) string {
	u := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(60000)&" + options}
	return u.String()
}

func open(ctx context.Context, path, journal string, pause pauseRule) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{
		path:    path,
		queue:   make(chan *Write, maxQueued),
		reads:   make(chan *read, maxQueued),
		closing: make(chan struct{}),
	}
	s.writer, err = sql.Open("sqlite", source(path, "_txlock=immediate"))
	if err != nil {
		return nil, s.explain(err)
	}
	s.reader, err = sql.Open("sqlite", source(path, ""))
	if err != nil {
		return nil, s.explain(errors.Join(err, s.writer.Close()))
	}
	s.writer.SetMaxOpenConns(1)
	s.reader.SetMaxOpenConns(2)
	if err := s.prepareWhenFree(ctx, journal); err != nil {
		_ = s.Close()
		return nil, s.explain(err)
	}
	s.working.Go(func() { s.writeQueued(pause) })
	s.working.Go(s.readQueued)
	return s, nil
}

// prepareWhenFree tries again while the file is busy. Two first opens can deadlock, and SQLite then fails one at once.
func (s *Store) prepareWhenFree(ctx context.Context, journal string) error {
	try := func() (struct{}, error) {
		err := s.prepare(ctx, journal)
		if err != nil && !hasCode(err, sqlite3.SQLITE_BUSY) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}
	pauses := backoff.NewConstantBackOff(20 * time.Millisecond)
	_, err := backoff.Retry(ctx, try, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(time.Minute))
	return err
}

// prepare sets the journal, brings the cache to the present format, and prepares the statements.
func (s *Store) prepare(ctx context.Context, journal string) error {
	format, err := formatOf(s.writer.QueryRowContext(ctx, formatQuery))
	if err == nil {
		_, err = s.writer.ExecContext(ctx, journal)
	}
	if err == nil && format != Format {
		err = migrate(ctx, s.writer, inPlace)
	}
	if err != nil {
		return err
	}
	s.get, err = s.reader.PrepareContext(ctx, "SELECT reply FROM replies WHERE key = ?")
	if err != nil {
		return err
	}
	s.insert, err = s.writer.PrepareContext(ctx, "INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?)")
	return err
}

// Close finishes the queued writes, and closes the cache.
func (s *Store) Close() error {
	close(s.closing)
	close(s.queue)
	close(s.reads)
	s.working.Wait()
	_ = s.Claims.file.Close()               // it holds nothing, and may be nil
	_ = files.Protect(filepath.Dir(s.path)) // the run may have saved parts beside the cache
	return errors.Join(s.reader.Close(), s.writer.Close())
}

// query returns a T for each row. fields points to where its columns go.
func query[T any](ctx context.Context, db *sql.DB, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
