package connection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// identify finds which model would answer. The local server is not started if it has been seen before.
func (c *Connection) identify(ctx context.Context, known []Probe, e effort) (endpoint.Server, error) {
	if c.IsLocal() && e != probeAgain {
		identity, err := local.Identity(c.localOptions())
		seen := slices.IndexFunc(known, func(p Probe) bool { return p.Profile.Identity == identity })
		switch {
		case seen >= 0:
			return known[seen].Profile.Server, nil
		case c.Offline:
		case err != nil:
			return endpoint.Server{}, option.Bad("%w", err)
		case e == lookOnly:
			return endpoint.Server{Kind: endpoint.LlamaCpp, Model: c.Model, Identity: identity}, ErrNotProbed
		}
	}
	if c.Offline {
		return c.recall(ctx, known)
	}
	server, err := c.discover(ctx)
	if _, unreachable := errors.AsType[*endpoint.Failure](err); !unreachable {
		return server, err
	}
	recalled, unknown := c.recall(ctx, known)
	if e == lookOnly {
		c.Warn("unreachable", "The server was not asked which model it serves: %v.", err)
		return recalled, unknown
	}
	if unknown == nil {
		err = fmt.Errorf("%w (--offline uses stored replies alone)", err)
	}
	return server, err
}

// discover asks the server.
func (c *Connection) discover(ctx context.Context) (endpoint.Server, error) {
	client, err := c.connect(ctx)
	if err != nil {
		return endpoint.Server{}, err
	}
	if c.server != nil {
		server, err := client.Discover(ctx, c.server.Model)
		server.Identity = c.server.Identity
		return server, err
	}
	server, err := client.Discover(ctx, c.Model)
	isNamed := strings.Contains(strings.ToLower(server.Model+"\n"+server.Identity), strings.ToLower(c.Model))
	if err == nil && server.TakesAnyName() && !isNamed {
		err = option.Bad("%s serves %s whatever is asked for, and not %q; leave out --model or SALAMANDER_MODEL",
			c.PublicURL(), server.Model, c.Model)
	}
	return server, err
}

// recall picks a stored server: the last seen at this URL, or if none was named, the only one that fits --model.
// The connection then takes its URL, since that is where the replies came from.
func (c *Connection) recall(ctx context.Context, known []Probe) (endpoint.Server, error) {
	fitting := lists.Filter(known, func(p Probe) bool { return c.Model == "" || p.Profile.Answers(c.Model) })
	if i := slices.IndexFunc(fitting, func(p Probe) bool { return p.URL == c.PublicURL() }); i >= 0 {
		return fitting[i].Profile.Server, nil
	}
	// Whoever names a server does not mean the local model.
	fitting = lists.Filter(fitting, func(p Probe) bool { return p.URL != LocalURL })
	if len(fitting) == 0 || !c.Offline {
		return endpoint.Server{Kind: endpoint.Other, Model: c.Model}, ErrNotProbed
	}
	fitting, err := c.oneForEachModel(ctx, fitting)
	if err != nil {
		return endpoint.Server{}, err
	}
	// Orphans were never tied to a port, and a path of weights is not tied to an address.
	only := fitting[0]
	isMeant := c.IsLocal() || only.hasOrphans() && hostOf(addressOf(only.URL)) == hostOf(addressOf(c.URL)) ||
		c.Model != "" && !only.Profile.IsNamedByHost()
	if len(fitting) == 1 && isMeant {
		c.Progress.Notice("Using the stored replies of %s from %s", only.Profile.Model, only.URL)
		c.URL = only.URL
		return only.Profile.Server, nil
	}
	choices := lists.Map(fitting, func(p Probe) string { return "--url " + p.URL + " --model " + p.Profile.Model })
	return endpoint.Server{}, fmt.Errorf("say whose stored replies to use: %s", strings.Join(choices, ", or "))
}

// oneForEachModel keeps the first of the probes whose replies are stored under one name.
func (c *Connection) oneForEachModel(ctx context.Context, probes []Probe) (kept []Probe, err error) {
	seen := map[string]bool{}
	for _, p := range probes {
		n, err := c.findNames(ctx, p.Profile, p.URL)
		if err != nil {
			return nil, err
		}
		r := n.presume()
		if !seen[r.Name] {
			kept = append(kept, p)
		}
		seen[r.Name] = true
	}
	return kept, nil
}
