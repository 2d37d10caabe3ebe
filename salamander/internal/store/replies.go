package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

// Get returns a reply, or nil if there is none.
func (s *Store) Get(ctx context.Context, key Key) ([]byte, error) {
	var packed []byte
	err := s.reader.QueryRowContext(ctx, "SELECT reply FROM replies WHERE key = ?", key[:]).Scan(&packed)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, s.explain(err)
	}
	reply, err := unpack(packed)
	if err != nil {
		return nil, s.explain(fmt.Errorf("reply %.6x is damaged: %w; move the file aside to start a new cache", key, err))
	}
	return reply, nil
}

// Put stores a reply and returns the one that counts, which is the first stored under its key.
// It is not cancelled with ctx, because the reply has been paid for.
func (s *Store) Put(ctx context.Context, key Key, model string, reply []byte) ([]byte, error) {
	ctx = context.WithoutCancel(ctx)
	result, err := s.writer.ExecContext(ctx, "INSERT OR IGNORE INTO replies VALUES (?, ?, ?, ?)", key[:], model, time.Now().Unix(), pack(reply))
	if err != nil {
		return nil, s.explain(err)
	}
	if added, _ := result.RowsAffected(); added == 0 {
		return s.Get(ctx, key)
	}
	return reply, nil
}

// A Count is what the cache holds for one model.
type Count struct {
	Model   string
	Replies int
	Bytes   int64
}

// Counts lists the models that have replies.
func (s *Store) Counts(ctx context.Context) ([]Count, error) {
	rows, err := s.reader.QueryContext(ctx, "SELECT model, count(*), sum(length(reply)) FROM replies GROUP BY model ORDER BY model")
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var counts []Count
	for rows.Next() {
		var c Count
		if err := rows.Scan(&c.Model, &c.Replies, &c.Bytes); err != nil {
			return nil, s.explain(err)
		}
		counts = append(counts, c)
	}
	return counts, s.explain(rows.Err())
}

// Clear deletes one model's replies and returns their number.
func (s *Store) Clear(ctx context.Context, model string) (int, error) {
	result, err := s.writer.ExecContext(ctx, "DELETE FROM replies WHERE model = ?", model)
	if err != nil {
		return 0, s.explain(err)
	}
	deleted, _ := result.RowsAffected()
	_, err = s.writer.ExecContext(ctx, "VACUUM")
	return int(deleted), s.explain(err)
}

var packers = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return w
}}

// Log-probabilities make a reply large and repetitive. gzip also adds a checksum.
func pack(reply []byte) []byte {
	var packed bytes.Buffer
	w := packers.Get().(*gzip.Writer)
	defer packers.Put(w)
	w.Reset(&packed)
	_, _ = w.Write(reply) // a Buffer does not fail
	_ = w.Close()
	return packed.Bytes()
}

var unpackers = sync.Pool{New: func() any { return new(gzip.Reader) }}

func unpack(packed []byte) ([]byte, error) {
	r := unpackers.Get().(*gzip.Reader)
	defer unpackers.Put(r)
	if err := r.Reset(bytes.NewReader(packed)); err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}
