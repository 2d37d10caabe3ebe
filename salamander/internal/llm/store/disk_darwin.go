package store

import "golang.org/x/sys/unix"

// onNetworkDisk reports whether other machines may share dir.
func onNetworkDisk(dir string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && fs.Flags&unix.MNT_LOCAL == 0
}

// LocksAreLocal reports whether dir is on a shared disk whose file locks other machines do not see.
// Only Linux tells.
func LocksAreLocal(string) bool { return false }

// setOpenFileLock is F_OFD_SETLK, which package unix lacks on macOS.
const setOpenFileLock = 90
