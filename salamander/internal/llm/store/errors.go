package store

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const moveAside = "move the file aside to start a new cache, " +
	"and `salamander cache merge` it to keep what can still be read"

// explain names the cache in an error, and adds what to do about it. It keeps nil.
func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	}
	if fix := remedy(err); fix != "" {
		return fmt.Errorf("the cache %s: %w; %s", s.path, err, fix)
	}
	return fmt.Errorf("the cache %s: %w", s.path, err)
}

// remedy says what a user can do about an error of SQLite's, or is "".
func remedy(err error) string {
	primary, extended := resultCodes(err)
	if extended == sqlite3.SQLITE_IOERR_LOCK || extended == sqlite3.SQLITE_IOERR_RDLOCK {
		return "this disk has no file locks, " +
			"so set SALAMANDER_HOME to a local one and keep the replies with `salamander cache export`"
	}
	switch primary {
	case sqlite3.SQLITE_BUSY:
		return "another process holds it, " +
			"so give each job its own SALAMANDER_HOME and join them with `salamander cache merge`"
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return "free some disk space and run the same command again"
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return moveAside
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM:
		return "make it writable, or set SALAMANDER_HOME to another folder"
	}
	return ""
}

func hasCode(err error, code int) bool {
	primary, _ := resultCodes(err)
	return primary == code
}

// resultCodes are 0 for an error that is not SQLite's. The primary code is the extended one's low byte.
func resultCodes(err error) (primary, extended int) {
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return 0, 0
	}
	return e.Code() & 0xff, e.Code()
}
