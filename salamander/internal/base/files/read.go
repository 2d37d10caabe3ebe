// Package files reads text as people save it, and writes and downloads files atomically.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxSize is the largest file that Read takes.
const MaxSize = 256 << 20

// ErrTooLarge is the error for input above [MaxSize].
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MB", MaxSize>>20)

// Read returns a file's bytes, or an error that starts with its name.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, pathFirst(path, err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > MaxSize {
		return nil, pathFirst(path, ErrTooLarge)
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1)) // a pipe has no size
	if err != nil {
		return nil, pathFirst(path, err)
	}
	if len(data) > MaxSize {
		return nil, pathFirst(path, ErrTooLarge)
	}
	return data, nil
}

// pathFirst words an error as "path: cause", without the name of the system call.
func pathFirst(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
