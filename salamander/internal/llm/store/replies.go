package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"time"
)

// A read waits for its turn in a transaction.
// Taking the file's locks costs more than a lookup, so those that are waiting share one.
type read struct {
	key    Key
	packed []byte // stays nil if there is no reply
	done   chan error
}

// withWaiting returns first and all that waits behind it in a queue, which must have no other reader.
func withWaiting[T any](first T, queue <-chan T) []T {
	batch := []T{first}
	for range len(queue) {
		batch = append(batch, <-queue)
	}
	return batch
}

// readQueued answers reads until the store is closed.
func (s *Store) readQueued() {
	for next := range s.reads {
		runtime.Gosched() // lets others join
		reads := withWaiting(next, s.reads)
		err := s.explain(s.lookUp(reads))
		for _, r := range reads {
			r.done <- err
		}
	}
}

func (s *Store) lookUp(reads []*read) error {
	tx, err := s.reader.Begin()
	if err != nil {
		return err
	}
	get := tx.Stmt(s.get)
	for _, r := range reads {
		err := get.QueryRow(r.key[:]).Scan(&r.packed)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

// Get returns a reply, or nil if there is none.
func (s *Store) Get(key Key) ([]byte, error) {
	r := &read{key: key, done: make(chan error, 1)}
	s.reads <- r
	if err := <-r.done; err != nil || r.packed == nil {
		return nil, err
	}
	reply, err := unpack(r.packed)
	if err != nil {
		return nil, s.explain(fmt.Errorf("reply %x is damaged: %w; %s", key, err, moveAside))
	}
	return reply, nil
}

// Delete makes room for a better reply.
func (s *Store) Delete(key Key) error {
	_, err := s.writer.Exec("DELETE FROM replies WHERE key = ?", key[:])
	return s.explain(err)
}

// A Count is what the cache holds for one model.
type Count struct {
	Model   string
	Replies int
	Bytes   int64
}

// Counts lists the models that have replies.
func (s *Store) Counts(ctx context.Context) ([]Count, error) {
	const statement = "SELECT model, count(*), sum(length(reply)) FROM replies GROUP BY model ORDER BY model"
	columns := func(c *Count) []any { return []any{&c.Model, &c.Replies, &c.Bytes} }
	counts, err := query(ctx, s.reader, columns, statement)
	return counts, s.explain(err)
}

// Clear deletes all of a model's replies, gives their space back, and returns their number.
func (s *Store) Clear(ctx context.Context, model string) (int, error) {
	deleted, err := s.DeleteSince(ctx, model, time.Time{})
	if err != nil {
		return 0, err
	}
	_, err = s.writer.ExecContext(ctx, "VACUUM")
	return deleted, s.explain(err)
}

// Has reports whether any of the models has a reply.
func (s *Store) Has(ctx context.Context, models ...string) (bool, error) {
	const statement = "SELECT EXISTS (SELECT 1 FROM replies WHERE model IN (SELECT value FROM json_each(?)))"
	list, _ := json.Marshal(models) // texts always encode
	var has bool
	err := s.reader.QueryRowContext(ctx, statement, string(list)).Scan(&has)
	return has, s.explain(err)
}

// WasStoredBy reports whether a reply was stored at a Unix time or before it.
func (s *Store) WasStoredBy(key Key, unix int64) bool {
	var stored int64
	return s.reader.QueryRow("SELECT stored FROM replies WHERE key = ?", key[:]).Scan(&stored) == nil && stored <= unix
}

// DeleteSince deletes the replies that a model stored in the second of a time or later, and returns their number.
func (s *Store) DeleteSince(ctx context.Context, model string, since time.Time) (int, error) {
	result, err := s.writer.ExecContext(ctx, "DELETE FROM replies WHERE model = ? AND stored >= ?", model, since.Unix())
	if err != nil {
		return 0, s.explain(err)
	}
	deleted, _ := result.RowsAffected()
	return int(deleted), nil
}

// Backdate makes a model's replies look older than any that a run can store.
func (s *Store) Backdate(ctx context.Context, model string) error {
	_, err := s.writer.ExecContext(ctx, "UPDATE replies SET stored = 0 WHERE model = ?", model)
	return s.explain(err)
}
