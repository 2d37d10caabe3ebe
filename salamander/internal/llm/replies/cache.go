// Package replies stands between a study and a model. Its backends keep replies, share equal requests, count what
// is spent and hold the caps, or only count what would be sent. It does not know what a request is for.
package replies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A Cache answers from its store, and pays for what that lacks. Equal requests are paid for once,
// even while the first is in flight; equal expressions or questions make them.
type Cache struct {
	Identity string // the model's, which is part of every key
	// Aliases are other identities of the same model. Replies are read under them too.
	Aliases []string
	Store   Store
	Source  model.Backend // nil if nothing may be sent
	Ledger  *Ledger
	// Judge, if not nil, has the replies of the model that grades this one's. It shares the Ledger.
	Judge *Cache

	// Fault, if not nil, says why a reply must not be used. A bad reply is not stored, or is replaced.
	// One that shows its prompt to be unanswerable is stored, since asking again would give the same.
	Fault func(model.Request, model.Reply) error
	// Retries is how often a bad reply is asked for again.
	Retries int
	// Claims may be nil. Another run's claim is waited on for as long as Patience, since that run may be suspended.
	Claims   Claims
	Patience time.Duration
	Progress notice.Listener

	canary      canary
	saidWaiting atomic.Bool
	wanted      atomic.Int64 // fetches that wait for the model or for another run
	bought      atomic.Bool  // a new reply has come
	fetches     sync.Map     // from a Key to its *fetch
}

// of returns the cache of the model that a request is for.
func (c *Cache) of(r model.Request) *Cache {
	if r.ToJudge {
		return c.Judge
	}
	return c
}

// PerEvaluation is the usual number of an evaluation's requests.
func (c *Cache) PerEvaluation() int {
	if c.Judge != nil {
		return 2
	}
	return 1
}

// A fetch is the getting of one reply, which equal requests share until the store has it.
type fetch struct {
	cache *Cache
	key   Key
	done  chan struct{} // closed once the rest is set

	reply model.Reply
	write Write // nil if the store had the reply
	err   error
}

// A Transaction is a backend for the requests of one evaluation, which come one at a time.
// Its replies are used at once, so that no request waits for the disk. It must be settled afterwards.
type Transaction struct {
	cache    *Cache
	unstored []*fetch
	paid     bool
}

// Begin starts a transaction.
func (c *Cache) Begin() *Transaction { return &Transaction{cache: c} }

// Send gets one reply, and waits until it is stored.
func (c *Cache) Send(ctx context.Context, r model.Request) (reply model.Reply, err error) {
	t := c.Begin()
	send := func() (err error) {
		reply, err = t.Send(ctx, r)
		return err
	}
	err = t.Settle(send(), send)
	return reply, err
}

// Paid reports whether the transaction has sent a request to the model.
func (t *Transaction) Paid() bool { return t.paid }

// Send implements [model.Backend].
func (t *Transaction) Send(ctx context.Context, r model.Request) (model.Reply, error) {
	c := t.cache.of(r)
	key, err := r.Key(c.Identity)
	if err != nil {
		return model.Reply{}, err
	}
	mine := &fetch{cache: c, key: key, done: make(chan struct{})}
	for {
		other, taken := c.fetches.LoadOrStore(mine.key, mine)
		if !taken {
			c.get(ctx, mine, r)
			t.paid = t.paid || mine.write != nil
			return t.use(mine)
		}
		theirs := other.(*fetch)
		select {
		case <-theirs.done:
		case <-ctx.Done():
			return model.Reply{}, context.Cause(ctx)
		}
		if isRefusal(theirs.reply, theirs.err) {
			return t.use(theirs)
		}
		if theirs.err == nil { // else their failure need not be ours
			c.Ledger.countHit(r, theirs.reply)
			return t.use(theirs)
		}
	}
}

func (t *Transaction) use(f *fetch) (model.Reply, error) {
	if f.write != nil {
		t.unstored = append(t.unstored, f)
	}
	return f.reply, f.err
}

// get completes a fetch. One that was paid for stays shared until a transaction has seen it stored.
func (c *Cache) get(ctx context.Context, f *fetch, r model.Request) {
	defer close(f.done)
	f.reply, f.err = c.claimOrLookUp(ctx, f.key, r)
	switch {
	case f.err == nil:
		c.Ledger.countHit(r, f.reply)
	case c.Source != nil && isWanted(f.err):
		f.reply, f.err = c.replace(ctx, f, r)
	case errors.Is(f.err, model.ErrBadReply):
		f.err = fmt.Errorf("%w; run without --offline to replace it", notice.Mark(f.err, model.ErrUnanswerable))
	}
	if f.err == nil {
		c.canary.remember(r)
	}
	if f.write == nil {
		c.release(f.key)
		c.fetches.Delete(f.key)
		return
	}
	if c.Claims != nil {
		go func() { // not in Settle, which may come after a wait for another run's claim
			_, _ = f.write.Wait()
			c.release(f.key)
		}()
	}
}

// isOnlyReading reports whether the run is still going through what earlier ones stored.
func (c *Cache) isOnlyReading() bool { return !c.bought.Load() && c.wanted.Load() == 0 }

// isWanted reports whether a look-up's error calls for a new reply.
func isWanted(err error) bool {
	return errors.Is(err, model.ErrMissing) || errors.Is(err, model.ErrBadReply)
}

// replace buys the reply that a fetch did not find, and starts to store it in place of any bad one.
func (c *Cache) replace(ctx context.Context, f *fetch, r model.Request) (model.Reply, error) {
	c.wanted.Add(1)
	defer c.wanted.Add(-1)
	reply, err := c.buy(ctx, r)
	if err != nil && !isRefusal(reply, err) {
		return reply, err
	}
	if errors.Is(f.err, model.ErrBadReply) {
		if err := c.Store.Delete(f.key); err != nil {
			return reply, err
		}
	}
	c.bought.Store(true)
	f.write = c.Store.Put(f.key, reply)
	return reply, err
}

// isRefusal reports a reply that is worth storing though it has a fault.
func isRefusal(reply model.Reply, fault error) bool {
	return reply.Finish != "" && errors.Is(fault, model.ErrUnanswerable)
}

// lookUp returns a stored reply, with its fault if it has one.
func (c *Cache) lookUp(key Key, r model.Request) (model.Reply, error) {
	reply, err := c.Store.Get(key)
	for i := 0; i < len(c.Aliases) && errors.Is(err, model.ErrMissing); i++ {
		other, _ := r.Key(c.Aliases[i]) // the request has given one key already
		reply, err = c.Store.Get(other)
	}
	if err != nil {
		return reply, err
	}
	return reply, c.fault(r, reply)
}

func (c *Cache) fault(r model.Request, reply model.Reply) error {
	if c.Fault == nil {
		return nil
	}
	return c.Fault(r, reply)
}

// claimOrLookUp is lookUp, but waits while another run is paying for the reply.
// It claims first, so that a reply cannot be stored between its looking and its claiming.
func (c *Cache) claimOrLookUp(ctx context.Context, key Key, r model.Request) (model.Reply, error) {
	const firstPause, longestPause = 10 * time.Millisecond, 200 * time.Millisecond
	const worthSaying = 5 * time.Second
	var waited time.Duration
	for {
		ours := c.Claims == nil || c.Claims.Claim(key) || waited > c.Patience
		reply, err := c.lookUp(key, r)
		if ours || !isWanted(err) {
			return reply, err
		}
		if waited == 0 {
			c.wanted.Add(1)
			defer c.wanted.Add(-1)
		}
		if waited > worthSaying && !c.saidWaiting.Swap(true) {
			c.Progress.Notice("Waiting for replies that another run is paying for")
		}
		pause := min(firstPause+waited/8, longestPause)
		select {
		case <-time.After(pause):
			waited += pause
		case <-ctx.Done():
			return model.Reply{}, context.Cause(ctx)
		}
	}
}

func (c *Cache) release(key Key) {
	if c.Claims != nil {
		c.Claims.Release(key)
	}
}

// Settle waits until the replies are stored, and returns err, which is the evaluation's, or the store's own error.
// If another process had stored one of them first, that is the one that counts, so Settle evaluates again.
func (t *Transaction) Settle(err error, evaluate func() error) error {
	for {
		stale, unstored := t.wait()
		err = cmp.Or(unstored, err)
		if err != nil || !stale {
			return err
		}
		err = evaluate()
	}
}

func (t *Transaction) wait() (stale bool, err error) {
	for _, f := range t.unstored {
		first, failure := f.write.Wait()
		stale = stale || !first
		err = cmp.Or(err, failure)
		f.cache.fetches.CompareAndDelete(f.key, f)
	}
	t.unstored = nil
	return stale, err
}
