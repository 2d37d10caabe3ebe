package store

import (
	"context"
	"encoding/json"
)

// Notes decodes the values whose keys start with prefix. They record what endpoints support.
func Notes[T any](ctx context.Context, s *Store, prefix string) ([]T, error) {
	rows, err := s.reader.QueryContext(ctx, "SELECT value FROM notes WHERE substr(key, 1, length(?1)) = ?1 ORDER BY rowid DESC", prefix)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var notes []T
	for rows.Next() {
		var value []byte
		var note T
		if err := rows.Scan(&value); err != nil {
			return nil, s.explain(err)
		}
		if err := json.Unmarshal(value, &note); err != nil {
			return nil, s.explain(err)
		}
		notes = append(notes, note)
	}
	return notes, s.explain(rows.Err())
}

// SetNote stores a value as JSON, and makes it the first that Notes returns.
func (s *Store) SetNote(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = s.writer.ExecContext(ctx, "INSERT OR REPLACE INTO notes VALUES (?, ?)", key, data)
	}
	return s.explain(err)
}
