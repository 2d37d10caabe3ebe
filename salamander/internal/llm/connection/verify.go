package connection

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/signature"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// A check of a model takes the four requests of its signature, and at most this many more.
const mostRepeats = 3

// verify settles which stored replies are the served model's, before a run trusts any.
func (c *Connection) verify(ctx context.Context, n *names) (err error) {
	if n.address == "" {
		return nil
	}
	if err := c.checkBuild(ctx, n); err != nil {
		return err
	}
	var r record
	if own := n.own(); own != nil {
		r, err = c.verifyKnown(ctx, n, *own)
	} else {
		r, err = c.verifyNew(ctx, n)
	}
	if err != nil {
		return err
	}
	r.Address = n.address
	r.Sampled = r.Sampled || c.Temperature() == nil
	if err := c.file.SetNote(ctx, r.key(), r); err != nil {
		return err
	}
	c.watch.checked = time.Now()
	return c.adopt(ctx, n, r)
}

// verifyKnown checks the model at a known address. Another one may start afresh only if no replies are at stake.
func (c *Connection) verifyKnown(ctx context.Context, n *names, r record) (record, error) {
	c.Profile.Provider = cmp.Or(r.Provider, c.Profile.Provider)
	now, err := c.sign(ctx)
	if err != nil {
		return r, err
	}
	found, err := c.matchSignature(ctx, &r, now)
	if err == nil && found != differs {
		found, err = c.prove(ctx, &r)
	}
	if err != nil || found != differs {
		return r, err
	}
	stored, err := c.file.Has(ctx, append(n.aliases(r.Name), r.Name)...)
	if err != nil || stored {
		return r, cmp.Or(err, c.changed(r.Name))
	}
	if err := c.findProfile(ctx, probeAgain, c.scoring); err != nil {
		return r, err
	}
	return c.newRecord(n, n.unused(), now), nil
}

// verifyNew finds the replies of a model at a new address: those of a record with its signature, or orphans
// that it repeats. Any other model starts afresh.
func (c *Connection) verifyNew(ctx context.Context, n *names) (record, error) {
	for _, name := range n.orphans { // a gateway must be asked for the provider that gave them
		if _, stored := c.findStored(name, 0); len(stored) > 0 {
			c.Profile.Provider = cmp.Or(stored[0].Provider, c.Profile.Provider)
		}
	}
	now, err := c.sign(ctx)
	if err != nil {
		return record{}, err
	}

	isOwn := len(n.orphans) > 0 && n.wasHere(n.orphans[0])
	if r, found := n.nearest(now); found && !isOwn {
		same, err := c.hasMoved(ctx, &r, now)
		if same || err != nil {
			r.Aliases = nil
			return r, err
		}
	}
	if len(n.orphans) > 0 {
		r, same, err := c.inherit(ctx, n, n.orphans[0], now)
		if same || err != nil {
			return r, err
		}
	}
	if len(n.records)+len(n.orphans) > 0 {
		c.Progress.Notice("The stored replies of %s are another server's, so this one starts afresh", c.Profile.Model)
	}
	return c.newRecord(n, n.unused(), now), nil
}

func (c *Connection) newRecord(n *names, name string, s signature.Signature) record {
	return record{description: n.description, Name: name, Signature: s, Provider: c.Profile.Provider}
}

// nearest returns the record whose signature is most like s, of those that it may be.
func (n *names) nearest(s signature.Signature) (record, bool) {
	distance := func(r record) signature.Distance { return signature.Between(r.Signature, s) }
	alike := lists.Filter(n.records, func(r record) bool {
		return !distance(r).Differs() || r.Sampled && distance(r).ByText()
	})
	if len(alike) == 0 {
		return record{}, false
	}
	return slices.MinFunc(alike, func(a, b record) int {
		x, y := distance(a), distance(b)
		return cmp.Or(cmp.Compare(x.Logprobs, y.Logprobs), cmp.Compare(x.Forks, y.Forks))
	}), true
}

// hasMoved reports whether the model of a record, whose signature fits, is now at this address.
// A mere name is weak evidence, so such a server must also repeat the run's own stored replies, if there are any.
func (c *Connection) hasMoved(ctx context.Context, r *record, now signature.Signature) (bool, error) {
	if !c.Profile.IsNamedByHost() {
		found, err := c.prove(ctx, r)
		return found != differs, err
	}
	found, err := c.repeatStored(ctx, r.Name, 0)
	if found == unknown {
		return !now.IsBlank() && !signature.Between(r.Signature, now).Differs(), err
	}
	return found == agrees, err
}

// inherit reports whether the model takes over the orphans of a name.
func (c *Connection) inherit(
	ctx context.Context, n *names, name string, now signature.Signature,
) (record, bool, error) {
	r := c.newRecord(n, name, now)
	r.Inherited = time.Now().Unix()
	if i := slices.IndexFunc(n.all, func(o record) bool { return o.Name == name && o.isSigned() }); i >= 0 {
		r.Inherited = n.all[i].Inherited // the replies since are those of other settings
	}
	found, err := c.prove(ctx, &r)
	if err == nil && found == differs {
		err = c.file.SetNote(ctx, n.rejectionNote(name), true)
	}
	if err == nil && found == differs && n.wasHere(name) {
		err = c.changed(name)
	}
	if err != nil {
		return r, false, err
	}
	failed, err := store.Notes[bool](ctx, c.file, n.rejectionNote(name))
	return r, found == agrees || len(failed) == 0 && n.isLikely(name), err
}

// prove has the model repeat some of the replies that it inherited, at the first run that would use them.
func (c *Connection) prove(ctx context.Context, r *record) (match, error) {
	if r.Inherited == 0 || r.Proven {
		return unknown, nil
	}
	found, err := c.repeatStored(ctx, r.Name, r.Inherited)
	r.Proven = found == agrees
	return found, err
}

func (c *Connection) changed(name string) error {
	return fmt.Errorf("%s no longer answers as the model whose replies are stored as %q. "+
		"To start afresh and keep those, add a new --cache-tag, such as --cache-tag %s; "+
		"to go on with them, restore that model or add --offline", c.PublicURL(), name, time.Now().Format(time.DateOnly))
}

// adopt makes a record's replies the connection's.
func (c *Connection) adopt(ctx context.Context, n *names, r record) error {
	c.record = r
	c.Aliases = n.aliases(r.Name)
	c.Profile.Provider = cmp.Or(r.Provider, c.Profile.Provider)
	c.provider.Store(nil)
	if r.Provider != "" {
		c.provider.Store(&r.Provider)
	}
	marks, err := store.Notes[bool](ctx, c.file, RefusalsNote(r.Weights))
	c.hasRefusals.Store(len(marks) > 0)
	return err
}

// checkKnown fails if a run would stop at the check of a known address. It inherits no orphans.
func (c *Connection) checkKnown(ctx context.Context) error {
	if c.record.Address != addressOf(c.URL) {
		return nil
	}
	stored, err := c.file.Has(ctx, c.record.Name)
	if err != nil || !stored {
		return err
	}
	err = c.checkAgain(ctx)
	return cmp.Or(c.watch.swapped, err)
}
