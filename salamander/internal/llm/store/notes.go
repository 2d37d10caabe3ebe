package store

import (
	"context"
	"encoding/json"
	"fmt"
)

// Notes decodes the values whose keys start with prefix, the newest first.
func Notes[T any](ctx context.Context, s *Store, prefix string) ([]T, error) {
	const statement = "SELECT value FROM notes WHERE substr(key, 1, length(?1)) = ?1 ORDER BY rowid DESC"
	columns := func(value *[]byte) []any { return []any{value} }
	values, err := query(ctx, s.reader, columns, statement, prefix)
	if err != nil {
		return nil, s.explain(err)
	}
	notes := make([]T, len(values))
	for i, value := range values {
		if err := json.Unmarshal(value, &notes[i]); err != nil {
			return nil, s.explain(fmt.Errorf("a note is damaged: %w; %s", err, moveAside))
		}
	}
	return notes, nil
}

// SetNote stores a value as JSON, and makes it the first that Notes returns.
func (s *Store) SetNote(ctx context.Context, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return s.explain(err)
	}
	_, err = s.writer.ExecContext(ctx, "INSERT OR REPLACE INTO notes VALUES (?, ?)", key, data)
	return s.explain(err)
}
