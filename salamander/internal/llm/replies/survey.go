package replies

import (
	"cmp"
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A Visit is a request that a study would make.
type Visit struct {
	Key     Key
	Request model.Request
	Stored  *model.Reply // nil if its reply is missing
	Bad     bool         // it counts as missing, since the stored one is of no use
}

// Survey returns a backend that sends nothing. It answers from the store or fails with [model.ErrMissing],
// and tells visit of each distinct request once. It is for one goroutine.
//
// The requests that a missing reply would lead to are not known yet, so they are not visited.
func (c *Cache) Survey(visit func(Visit) error) model.Backend {
	seen := map[Key]bool{}
	return model.Func(func(_ context.Context, r model.Request) (model.Reply, error) {
		c := c.of(r)
		key, err := r.Key(c.Identity)
		if err != nil {
			return model.Reply{}, err
		}
		reply, err := c.lookUp(key, r)
		v := Visit{Key: key, Request: r, Bad: errors.Is(err, model.ErrBadReply)}
		switch {
		case isWanted(err):
			err = model.ErrMissing
		case err == nil, errors.Is(err, model.ErrUnanswerable):
			v.Stored = &reply
		default:
			return reply, err
		}
		if seen[key] {
			return reply, err
		}
		seen[key] = true
		return reply, cmp.Or(visit(v), err)
	})
}

// Stored returns a backend that answers from the store alone, and counts nothing. It is for one goroutine.
func (c *Cache) Stored() model.Backend { return c.Survey(func(Visit) error { return nil }) }
