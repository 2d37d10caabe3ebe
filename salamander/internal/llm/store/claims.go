package store

import (
	"encoding/binary"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Claims let the runs that share a cache tell each other which replies they are paying for.
//
// A claim is a lock on one byte of an empty file, so it ends with its process, however that ends. The lock belongs
// to the open file and not to the process, so it also keeps apart the runs of one program.
type Claims struct{ file *os.File }

// openClaims has a file of its own, since closing another handle on the cache would drop SQLite's locks.
// Without one, every claim is granted, which at worst pays twice.
func openClaims(cachePath string) Claims {
	file, _ := os.OpenFile(cachePath+"-claims", os.O_RDWR|os.O_CREATE, 0o666)
	return Claims{file}
}

// Claim reports false if another run holds the key.
func (c Claims) Claim(key Key) bool {
	err := c.lock(key, unix.F_WRLCK)
	return !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EACCES)
}

// Release ends a claim, if there is one.
func (c Claims) Release(key Key) { _ = c.lock(key, unix.F_UNLCK) }

func (c Claims) lock(key Key, kind int16) error {
	conn, err := c.file.SyscallConn()
	if err != nil {
		return err
	}
	place := int64(binary.BigEndian.Uint64(key[8:]) >> 2)
	var lockErr error
	err = conn.Control(func(fd uintptr) {
		lockErr = unix.FcntlFlock(fd, setOpenFileLock, &unix.Flock_t{Type: kind, Start: place, Len: 1})
	})
	if err != nil {
		return err
	}
	return lockErr
}
