package connection

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// A Probe is a stored profile. Probes cost tokens, and offline runs need their findings.
// Its JSON is part of the stored format.
type Probe struct {
	URL     string           `json:"url"`
	API     string           `json:"api"` // as asked for
	Profile endpoint.Profile `json:"profile"`
	// Assumed marks a guess that a batch was written on. It serves offline runs only.
	Assumed bool `json:"assumed,omitempty"`
	// Greedy is, for a probe above temperature 0, what the key of one with its other settings starts with.
	Greedy string `json:"greedy,omitempty"`
	// Orphans says that some of the server's replies were stored with no record of their model.
	Orphans bool `json:"orphans,omitempty"`
	// Stale says that the probe lacks findings which an online run needs.
	Stale bool `json:"stale,omitempty"`
}

// hasOrphans also holds for a batch that was written on a guess, since nothing checks its model.
func (p Probe) hasOrphans() bool { return p.Orphans || p.Assumed }

// ProbeKey is where the cache keeps a probe.
func (c *Connection) ProbeKey(p Probe) string {
	key := c.probePrefix() + strings.Join([]string{p.URL, p.API, p.Profile.Identity, p.Profile.Model}, "\n")
	if p.Profile.Build != "" {
		key += "\n" + p.Profile.Build
	}
	if p.Assumed {
		key += "\nassumed"
	}
	return key
}

// probeNotes starts the key of every probe.
const probeNotes = "probe "

// probePrefix keeps apart the probes whose settings could change what they find.
func (c *Connection) probePrefix() string { return c.prefixAt(c.Like.Temperature) }

func (c *Connection) prefixAt(temperature float64) string {
	like := c.Like
	like.Temperature = temperature
	settings, _ := json.Marshal([]any{c.CacheTag, like}) // the extra fields have been checked
	return fmt.Sprintf("%s%.12x\n", probeNotes, sha256.Sum256(settings))
}

// storedProbes returns those that have the connection's settings, the latest first.
func (c *Connection) storedProbes(ctx context.Context) ([]Probe, error) {
	known, err := store.Notes[Probe](ctx, c.file, c.probePrefix())
	if !c.Offline {
		known = slices.DeleteFunc(known, func(p Probe) bool { return p.Assumed })
	}
	return known, err
}

// atOtherTemperatures returns the stored probes whose settings differ from the connection's in nothing else.
func (c *Connection) atOtherTemperatures(ctx context.Context) ([]Probe, error) {
	greedy, err := store.Notes[Probe](ctx, c.file, c.prefixAt(0))
	if err != nil {
		return nil, err
	}
	all, err := store.Notes[Probe](ctx, c.file, probeNotes)
	sampled := slices.DeleteFunc(all, func(p Probe) bool { return p.Greedy != c.prefixAt(0) })
	return slices.DeleteFunc(append(greedy, sampled...), func(p Probe) bool { return p.Assumed }), err
}

// covers reports whether a stored probe still holds for a server. The address of a known kind of server
// does not matter, since it changes with every cluster job.
func (p Probe) covers(server endpoint.Server, url, api string) bool {
	was := p.Profile.Server
	sameAPI := p.API == api || api != "" && p.Profile.API == api
	sameHost := !server.IsNamedByHost() || addressOf(p.URL) == addressOf(url)
	sameServer := was.Kind == server.Kind && was.Version == server.Version && was.Build == server.Build
	sameModel := was.Identity == server.Identity && was.Model == server.Model
	return sameAPI && sameHost && sameServer && sameModel
}

// probe sends the server a few short requests, and fills in what they show.
func (c *Connection) probe(ctx context.Context, server endpoint.Server, found *Probe) error {
	client, err := c.connect(ctx)
	if err != nil {
		return err
	}
	if found.API == "" {
		c.Progress.Notice("Checking what %s supports", server.Model)
	} else {
		c.Progress.Notice("Checking what %s supports through %s", server.Model, found.API)
	}
	found.Profile, err = client.Probe(ctx, server, found.API, c.Like)
	if c.Like.Temperature > 0 {
		found.Greedy = c.prefixAt(0)
	}
	if c.server != nil {
		found.Profile.Device = c.server.Device
	}
	return err
}

// review says what a user should know of a probe's findings, and refuses a setting that the model does not follow.
func (c *Connection) review(found Probe) error {
	p := found.Profile
	p.Warn(c.Like, c.Warn)
	switch asked := c.Like.Reasoning; {
	case asked == "off" && p.Thinks:
		return option.Bad("%s goes on thinking under --reasoning off, so leave that flag out", p.Model)
	case asked != "" && asked != "off" && !p.Thinks:
		c.Warn("refused-setting", "--reasoning %s had no visible effect in a probe. The model may not support it.", asked)
	}
	return nil
}
