package replies

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// A Key names a model's reply to a request.
type Key = store.Key

// A Store keeps replies. It is safe for concurrent use.
type Store interface {
	// Get fails with [model.ErrMissing] if it has no such reply.
	Get(Key) (model.Reply, error)
	// Put returns without waiting for the disk.
	Put(Key, model.Reply) Write
	Delete(Key) error
}

// Claims keep other runs from paying for the same reply at the same time.
type Claims interface {
	// Claim reports false if another run holds the key.
	Claim(Key) bool
	Release(Key)
}

// A Write is a reply on its way into a [Store].
type Write interface {
	// Wait returns once it is safe. first is false if its key had a reply already.
	Wait() (first bool, err error)
}

// A Disk is the [Store] of one model's replies in the cache file.
type Disk struct {
	File     *store.Store
	Identity string
	Decode   func(raw []byte) (model.Reply, error)
}

// Get implements [Store].
func (d Disk) Get(key Key) (model.Reply, error) {
	raw, err := d.File.Get(key)
	if raw == nil {
		return model.Reply{}, cmp.Or(err, model.ErrMissing)
	}
	return d.Decode(raw)
}

// Put implements [Store].
func (d Disk) Put(key Key, reply model.Reply) Write { return d.File.Put(key, d.Identity, reply.Raw) }

// Delete implements [Store].
func (d Disk) Delete(key Key) error { return d.File.Delete(key) }
