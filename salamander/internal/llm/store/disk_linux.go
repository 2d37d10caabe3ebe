package store

import (
	"path/filepath"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// The magic numbers of clusters' file systems, which package unix lacks.
const (
	lustre = 0x0bd00bd0
	gpfs   = 0x47504653
	beegfs = 0x19830326
	panfs  = 0xaad7aaea
	weka   = 0x18031977
)

// onNetworkDisk reports whether other machines may share dir.
func onNetworkDisk(dir string) bool {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
		unix.AFS_SUPER_MAGIC, unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC, lustre, gpfs, beegfs, panfs, weka:
		return true
	}
	return false
}

// LocksAreLocal reports whether dir is on a shared disk whose file locks other machines do not see.
// Two machines that wrote to one cache there would corrupt it.
func LocksAreLocal(dir string) bool {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || !onNetworkDisk(dir) {
		return false
	}
	mounts, _ := mountinfo.GetMounts(nil) // without them, locks are trusted
	return locksAreLocal(dir, mounts)
}

// locksAreLocal goes by the type and options of the mount that dir is on.
func locksAreLocal(dir string, mounts []*mountinfo.Info) bool {
	var nearest mountinfo.Info
	for _, m := range mounts {
		holdsDir := strings.HasPrefix(dir+"/", strings.TrimSuffix(m.Mountpoint, "/")+"/")
		if holdsDir && len(m.Mountpoint) >= len(nearest.Mountpoint) {
			nearest = *m
		}
	}
	for option := range strings.SplitSeq(nearest.VFSOptions, ",") {
		switch option {
		case "nolock", "local_lock=all", "local_lock=posix", "localflock", "nobrl":
			return true
		}
	}
	return nearest.FSType == "fuse.sshfs"
}

const setOpenFileLock = unix.F_OFD_SETLK
