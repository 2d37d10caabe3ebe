package store

import (
	"context"
	"database/sql"
	_ "embed" // the migration
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// Format is the version of the tables and of the notes' JSON.
const Format = 2

//go:embed format2.sql
var toFormat2 string

// The scripts that bring an earlier format, or an empty database, to the present one.
// SQLite looks for a table among the temporary ones first, so inMemory leaves the file as it is.
var (
	inPlace  = fmt.Sprint(schema, toFormat2, "PRAGMA user_version = ", Format)
	inMemory = "CREATE TEMP TABLE notes AS SELECT * FROM main.notes ORDER BY rowid;" + toFormat2
)

// migrate runs a script in one transaction, unless another process has migrated the cache by then.
func migrate(ctx context.Context, db *sql.DB, script string) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // it does nothing after a commit
	if format, err := formatOf(tx.QueryRowContext(ctx, formatQuery)); err != nil || format == Format {
		return err
	}
	if _, err := tx.ExecContext(ctx, script); err != nil {
		return err
	}
	return tx.Commit()
}

const formatQuery = "PRAGMA user_version"

// formatOf reads the answer to formatQuery, which is 0 for a database that is no cache yet. A newer format is an error.
func formatOf(answer *sql.Row) (format int, err error) {
	if err := answer.Scan(&format); err != nil {
		return 0, err
	}
	return format, files.CheckFormat(format, Format)
}
