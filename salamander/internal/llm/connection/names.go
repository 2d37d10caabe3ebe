package connection

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// names is what a cache knows of the names that a server's replies could be stored under.
type names struct {
	description
	server  endpoint.Server
	address string // empty where there is no server to check

	all     []record // the latest first
	records []record // those with the description
	orphans []string // the names of orphans that may be the server's
	origins []Probe  // of the servers like this one that left orphans
}

// findNames looks up a profile that is served at a URL.
func (c *Connection) findNames(ctx context.Context, p endpoint.Profile, rawURL string) (*names, error) {
	settings, _ := json.Marshal([]any{signsByChat(p), c.signatureLike(p)}) // the extra fields have been checked
	n := &names{server: p.Server}
	n.description = description{
		Weights:  p.Identity,
		Build:    p.Build,
		Logits:   p.Logits,
		Tag:      c.CacheTag,
		Settings: fmt.Sprintf("%.8x", sha256.Sum256(settings)),
	}
	if !p.IsNamedByHash() {
		n.address = addressOf(rawURL)
	}

	var unread [3]error
	var probes, own []Probe
	n.all, unread[0] = store.Notes[record](ctx, c.file, recordNotes)
	probes, unread[1] = store.Notes[Probe](ctx, c.file, probeNotes)
	own, unread[2] = store.Notes[Probe](ctx, c.file, c.probePrefix())
	if err := cmp.Or(unread[:]...); err != nil {
		return nil, err
	}
	isOrigin := func(probe Probe) bool { return probe.hasOrphans() && probe.isOf(p.Server) }
	n.records = lists.Filter(n.all, func(r record) bool { return r.description == n.description })
	n.origins = lists.Filter(probes, isOrigin)
	if n.address == "" || n.own() != nil {
		return n, nil
	}
	for _, name := range slices.DeleteFunc([]string{n.withAddress(), n.uncheckedName()}, n.isTaken) {
		stored, err := c.file.Has(ctx, name)
		if err != nil {
			return nil, err
		}
		// An experiment's saved parts outlive their replies, so a probe with the same settings counts too.
		if stored || name != n.withAddress() && slices.ContainsFunc(own, isOrigin) {
			n.orphans = append(n.orphans, name)
		}
	}
	return n, nil
}

// uncheckedName is what the server's replies are stored under if nothing has checked their model.
// A batch that is written with no server to ask knows no build. One build may take over its replies, and no other.
func (n *names) uncheckedName() string {
	plain := n.description
	plain.Build = ""
	isHeir := slices.ContainsFunc(n.origins, func(p Probe) bool { return p.Profile.Build == "" }) &&
		!slices.ContainsFunc(n.all, func(r record) bool { return r.name() == n.name() })
	if i := slices.IndexFunc(n.all, func(r record) bool { return r.Name == plain.name() }); i >= 0 {
		isHeir = n.all[i].Build == n.Build
	}
	if isHeir {
		return plain.name()
	}
	return n.name()
}

// addressOf is a URL's host and port, or empty for the local model.
func addressOf(rawURL string) string {
	u, err := endpoint.ParseURL(rawURL)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

// hostOf is an address without its port.
func hostOf(address string) string { return (&url.URL{Host: address}).Hostname() }

// own returns the record of the server's address, or nil.
func (n *names) own() *record {
	i := slices.IndexFunc(n.records, func(r record) bool { return r.Address == n.address })
	if i < 0 {
		return nil
	}
	return &n.records[i]
}

func (n *names) isTaken(name string) bool {
	has := func(r record) bool { return r.Name == name || slices.Contains(r.Aliases, name) }
	return slices.ContainsFunc(n.records, has)
}

// withAddress is the name of a model that nothing but its address tells from others.
func (n *names) withAddress() string { return n.name() + " @ " + n.address }

// unused returns the first name that neither a record nor an orphan has.
func (n *names) unused() string {
	isFree := func(name string) bool { return !n.isTaken(name) && !slices.Contains(n.orphans, name) }
	if !n.server.IsNamedByHost() && isFree(n.name()) {
		return n.name()
	}
	name := n.withAddress()
	for number := 2; !isFree(name); number++ {
		name = fmt.Sprintf("%s (%d)", n.withAddress(), number)
	}
	return name
}

// rejectionNote is the key of the note which says that the model at this address did not repeat a name's replies.
func (n *names) rejectionNote(name string) string {
	return fmt.Sprintf("stranger %s\n%s\n", name, n.address)
}

// wasHere reports whether the orphans of a name came from the server's address.
func (n *names) wasHere(name string) bool {
	isHere := func(p Probe) bool { return addressOf(p.URL) == n.address }
	return name == n.withAddress() || slices.ContainsFunc(n.origins, isHere)
}

// isLikely reports whether the orphans of a name are probably the server's: it has the same path of weights,
// or the same name on the same host.
func (n *names) isLikely(name string) bool {
	isNear := func(p Probe) bool { return hostOf(addressOf(p.URL)) == hostOf(n.address) }
	return !n.server.IsNamedByHost() || n.wasHere(name) || slices.ContainsFunc(n.origins, isNear)
}

// presume returns the record that a check of the server would probably come to. It serves where nothing may be sent.
func (n *names) presume() record {
	r := record{description: n.description, Address: n.address, Name: n.unused()}
	isPresumed := func(name string) bool { return !n.server.IsNamedByHost() || n.wasHere(name) }
	switch own, i := n.own(), slices.IndexFunc(n.orphans, isPresumed); {
	case n.address == "":
		r.Name = n.uncheckedName()
	case own != nil:
		return *own
	case len(n.records) > 0 && !n.server.IsNamedByHost():
		return n.records[0]
	case i >= 0:
		r.Name = n.orphans[i]
	}
	return r
}

// aliases returns the other names under which the model of a name has replies.
func (n *names) aliases(name string) []string {
	var found []string
	for _, r := range n.records {
		if r.Name == name {
			found = append(found, r.Aliases...)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
