package connection

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/signature"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// A description is all that a server says of its model, with the settings that could choose another.
// Two models may have the same one.
type description struct {
	Weights  string `json:"weights"` // their path, or else the model's name
	Build    string `json:"build,omitempty"`
	Logits   bool   `json:"logits,omitempty"`
	Tag      string `json:"tag,omitempty"`
	Settings string `json:"settings"` // a hash
}

// name is what the replies are stored under, unless another model or an address tells them apart.
func (d description) name() string {
	name := d.Weights
	if d.Build != "" {
		name += " (" + d.Build + ")"
	}
	if d.Logits {
		name += " (logits)"
	}
	if d.Tag != "" {
		name += " #" + d.Tag
	}
	return name
}

// A record says which stored replies belong to the model at an address. Its JSON is part of the stored format.
type record struct {
	description
	Address string `json:"address"`
	Name    string `json:"name"` // what the replies are stored under
	// Aliases are the names that the same model had in caches that were merged in.
	Aliases   []string            `json:"aliases,omitempty"`
	Signature signature.Signature `json:"signature"`
	Sampled   bool                `json:"sampled,omitempty"` // the texts of its signature do not repeat
	Provider  string              `json:"provider,omitempty"`
	// Inherited, if not 0, is the Unix time at which the model took over replies that had no record.
	// Proven says that it has since repeated some of them.
	Inherited int64 `json:"inherited,omitempty"`
	Proven    bool  `json:"proven,omitempty"`
}

// recordNotes starts the key of every record.
const recordNotes = "served "

func (r record) key() string {
	return fmt.Sprintf("%s%s\n%s\n%s", recordNotes, r.name(), r.Settings, r.Address)
}

// names is what a cache knows of the names that a server's replies could be stored under.
type names struct {
	description
	server  endpoint.Server
	address string // empty where there is no server to check
	file    *store.Store

	all     []record // the latest first
	records []record // those with the description
	// Caches from before there were records, and batches, have replies under no record. former is the name that
	// this server's would have, and seen holds the probes from then that found such a server.
	former string
	seen   []Probe
	// probed says that one of those probes had the connection's own settings.
	probed bool
}

// findNames looks up a profile that is served at a URL.
func (c *Connection) findNames(ctx context.Context, p endpoint.Profile, url string) (*names, error) {
	like := c.signatureLike(p)
	settings, _ := json.Marshal([]any{signsByChat(p), like}) // the extra fields have been checked
	n := &names{server: p.Server, file: c.notes}
	n.description = description{
		Weights:  p.Identity,
		Build:    p.Build,
		Logits:   p.Logits,
		Tag:      c.CacheTag,
		Settings: fmt.Sprintf("%.8x", sha256.Sum256(settings)),
	}
	if !p.IsNamedByHash() {
		n.address = addressOf(url)
	}

	var unread [3]error
	var probes, own []Probe
	n.all, unread[0] = store.Notes[record](ctx, c.notes, recordNotes)
	probes, unread[1] = store.Notes[Probe](ctx, c.notes, probeNotes)
	own, unread[2] = store.Notes[Probe](ctx, c.notes, c.probePrefix())
	if err := cmp.Or(unread[:]...); err != nil {
		return nil, err
	}
	isFormer := func(probe Probe) bool { return !probe.Recorded && probe.isOf(p.Server) }
	n.records = lists.Filter(n.all, func(r record) bool { return r.description == n.description })
	n.seen = lists.Filter(probes, isFormer)
	n.probed = slices.ContainsFunc(own, isFormer)

	var err error
	n.former, err = n.formerName(ctx)
	return n, err
}

// addressOf is a URL's host and port, or empty for the local model.
func addressOf(url string) string {
	u, err := endpoint.ParseURL(url)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}

// hostOf is a URL's host without its port.
func hostOf(url string) string {
	u, err := endpoint.ParseURL(url)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Hostname())
}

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

// unused returns the first name that no model has, and that is not among those to avoid.
func (n *names) unused(avoid ...string) string {
	isFree := func(name string) bool { return !n.isTaken(name) && !slices.Contains(avoid, name) }
	if !n.server.IsNamedByHost() && isFree(n.name()) {
		return n.name()
	}
	name := n.withAddress()
	for number := 2; !isFree(name); number++ {
		name = fmt.Sprintf("%s (%d)", n.withAddress(), number)
	}
	return name
}

// unclaimed returns the names that may hold this server's replies, though no record says so.
func (n *names) unclaimed(ctx context.Context) ([]string, error) {
	var found []string
	for _, name := range []string{n.withAddress(), n.former} {
		if n.isTaken(name) {
			continue
		}
		stored, err := n.file.Has(ctx, name)
		if err != nil {
			return nil, err
		}
		if stored || name == n.former && n.probed { // an experiment's saved parts outlive their replies
			found = append(found, name)
		}
	}
	return found, nil
}

// strangerNote is the key of the note which says that the model at this address did not repeat a name's replies.
func (n *names) strangerNote(name string) string {
	return fmt.Sprintf("stranger %s\n%s\n", name, n.address)
}

// wasHere reports whether an unclaimed name was in use at the server's address.
func (n *names) wasHere(name string) bool {
	isHere := func(p Probe) bool { return addressOf(p.URL) == n.address }
	return name == n.withAddress() || slices.ContainsFunc(n.seen, isHere)
}

// isLikely reports whether an unclaimed name is probably the server's: it has the same path of weights,
// or the same name on the same machine.
func (n *names) isLikely(name string) bool {
	isNear := func(p Probe) bool { return hostOf(p.URL) == hostOf("http://"+n.address) }
	return !n.server.IsNamedByHost() || n.wasHere(name) || slices.ContainsFunc(n.seen, isNear)
}

// presume returns the record that a check of the server would probably come to. It serves where nothing may be sent.
func (n *names) presume(ctx context.Context) (record, error) {
	r := record{description: n.description, Address: n.address}
	switch own := n.own(); {
	case n.address == "":
		r.Name = n.former
		return r, nil
	case own != nil:
		return *own, nil
	case len(n.records) > 0 && !n.server.IsNamedByHost():
		return n.records[0], nil
	}
	unclaimed, err := n.unclaimed(ctx)
	r.Name = n.unused(unclaimed...)
	isPresumed := func(name string) bool { return !n.server.IsNamedByHost() || n.wasHere(name) }
	if i := slices.IndexFunc(unclaimed, isPresumed); i >= 0 {
		r.Name = unclaimed[i]
	}
	return r, err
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
