package store

import "golang.org/x/sys/unix"

func onNetworkDisk(dir string) bool {
	const lustre, gpfs, beegfs, panfs, weka = 0x0bd00bd0, 0x47504653, 0x19830326, 0xaad7aaea, 0x18031977
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	switch uint32(fs.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC,
		unix.V9FS_MAGIC, unix.FUSE_SUPER_MAGIC, lustre, gpfs, beegfs, panfs, weka:
		return true
	}
	return false
}
