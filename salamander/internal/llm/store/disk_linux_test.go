package store

import (
	"testing"

	"github.com/moby/sys/mountinfo"
)

func TestLocalLocksAreToldByTheNearestMount(t *testing.T) {
	mounts := []*mountinfo.Info{
		{Mountpoint: "/", FSType: "nfs", VFSOptions: "rw,nolock,local_lock=all"},
		{Mountpoint: "/home", FSType: "nfs4", VFSOptions: "rw,local_lock=none"},
		{Mountpoint: "/scratch", FSType: "lustre", VFSOptions: "rw,localflock"},
		{Mountpoint: "/scratch/safe", FSType: "lustre", VFSOptions: "rw,flock"},
	}
	for dir, want := range map[string]bool{"/home": false, "/home/a": false, "/homes": true, "/scratch/a": true, "/scratch/safe/a": false} {
		if locksAreLocal(dir, mounts) != want {
			t.Errorf("%s: want %v", dir, want)
		}
	}
}
