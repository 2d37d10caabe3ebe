package connection

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
)

// ErrNotProbed matches the error of a connection that would need a probe, and may not send one.
var ErrNotProbed = errors.New("the cache knows nothing of this endpoint with these settings")

// An effort is how far a connection may go to find its profile.
type effort int

const (
	lookOnly effort = iota // generate nothing and start nothing
	probeIfNew
	probeAgain
)

// Learn readies the connection for a run. scoring says that texts will be scored, which may decide the API.
func (c *Connection) Learn(ctx context.Context, scoring bool) error {
	c.scoring = scoring
	err := c.findProfile(ctx, probeIfNew, scoring)
	if scoring && endpoint.IsRefusal(err) { // a server without completions; the reward's check says what it can do
		c.scoring = false
		err = c.findProfile(ctx, probeIfNew, false)
	}
	if errors.Is(err, ErrNotProbed) {
		c.Profile = endpoint.Profile{} // half of one would describe a model that never answered
		return fmt.Errorf("%w; run once without --offline, or check --url, --model and --cache-tag", err)
	}
	if err != nil {
		return err
	}
	n, err := c.presume(ctx)
	if err != nil {
		return err
	}
	if !c.Offline {
		err = c.verify(ctx, n)
	} else if c.record.Inherited == backdated && !c.record.Proven {
		err = errors.New("some of the replies were merged in with no record of their model; " +
			"run this once without --offline, so that the server can be checked against them")
	}
	c.startLimiter()
	return err
}

// presume names the replies without a check of the model.
func (c *Connection) presume(ctx context.Context) (*names, error) {
	n, err := c.findNames(ctx, c.Profile, c.URL)
	if err != nil {
		return nil, err
	}
	return n, c.adopt(ctx, n, n.presume())
}

// Look readies the connection for a plan. It generates nothing, so it may have to get by on assumptions.
func (c *Connection) Look(ctx context.Context, scoring bool) error {
	err := c.findProfile(ctx, lookOnly, scoring)
	if errors.Is(err, ErrNotProbed) {
		err = c.guessProfile(ctx)
	}
	if err == nil {
		_, err = c.presume(ctx)
	}
	return err
}

func (c *Connection) guessProfile(ctx context.Context) error {
	// Whether a model thinks, and so its token cap, does not depend on the temperature.
	others, err := c.atOtherTemperatures(ctx)
	if err != nil {
		return err
	}
	if other, found := c.sameModelAmong(ctx, others); found {
		c.assumeLike(other)
		return nil
	}
	c.assume()
	return nil
}

func (c *Connection) sameModelAmong(ctx context.Context, probes []Probe) (endpoint.Profile, bool) {
	if len(probes) == 0 {
		return endpoint.Profile{}, false
	}
	server, err := c.identify(ctx, probes, lookOnly)
	for _, p := range probes {
		server.Build = p.Profile.Build // which a plan may not ask for
		if err == nil && p.covers(server, c.PublicURL(), c.Profile.API) {
			return p.Profile, true
		}
	}
	return endpoint.Profile{}, false
}

// assumeLike takes the model to be as it was at another temperature.
func (c *Connection) assumeLike(other endpoint.Profile) {
	if c.Profile.Identity != "" {
		c.Profile.Context = cmp.Or(c.Profile.Context, other.Context)
		other.Server = c.Profile.Server
	}
	other.Refused = slices.DeleteFunc(other.Refused, func(name string) bool { return name == "temperature" })
	other.Tempered = other.Tempers(c.Like)
	c.Profile = other
	c.Assumed = true
}

// assume takes the server to support everything.
func (c *Connection) assume() {
	c.Assumed = true
	p := &c.Profile
	p.API = cmp.Or(p.API, c.API, endpoint.Chat)
	p.Model = cmp.Or(p.Model, c.Model)
	p.Logprobs = true
	p.Scoring = endpoint.ByEcho
	p.Thinks = c.Like.Reasoning != "" && c.Like.Reasoning != "off"
	if p.Identity != "" || !p.IsNamedByHost() {
		return
	}
	p.Identity = p.Model
	// With no server to ask, a name of the hub's kind is taken to be served by vLLM, which stores under that name too.
	if c.IsLocal() && strings.Contains(p.Model, "/") {
		p.Kind = endpoint.VLLM
	}
}

// checkContinuing refuses a server that cannot do what the run needs, before anything is generated.
func (c *Connection) checkContinuing(ctx context.Context, server endpoint.Server, e effort) error {
	if !c.Continues {
		return nil
	}
	if err := server.CheckContinues(c.API); err != nil {
		return err
	}
	if c.API == endpoint.Completions || c.IsLocal() || c.Offline || e == lookOnly {
		return nil
	}
	client, err := c.connect(ctx)
	if err != nil {
		return err
	}
	return client.CheckTemplateRoutes(ctx, server)
}

// findProfile sets the profile from a stored probe or a new one. If it fails, it leaves what it has found so far.
func (c *Connection) findProfile(ctx context.Context, e effort, scoring bool) error {
	known, err := c.storedProbes(ctx)
	if err != nil {
		return err
	}
	server, err := c.identify(ctx, known, e)
	if err != nil {
		c.Profile.Server = server
		return err
	}
	if err := c.checkContinuing(ctx, server, e); err != nil {
		return err
	}
	server.Build, err = c.findBuild(ctx, server, known, e)
	if err != nil {
		return err
	}
	c.Profile.Server = server
	found := Probe{URL: c.PublicURL(), API: c.API}
	found.Orphans = slices.ContainsFunc(known, func(p Probe) bool {
		return p.Orphans && p.isOf(server) && p.URL == found.URL
	})
	if found.API == "" && scoring {
		found.API = server.ScoringAPI()
	}
	stored := slices.IndexFunc(known, func(p Probe) bool { return p.covers(server, found.URL, found.API) })
	if e == probeAgain || e == probeIfNew && !c.Offline && stored >= 0 && known[stored].Stale {
		stored = -1
	}
	switch {
	case stored >= 0:
		was := known[stored]
		found.Profile, found.Greedy, found.Stale = was.Profile, was.Greedy, was.Stale
		found.Profile.Slots = server.Slots
		found.Profile.IgnoresSeed = server.IgnoresSeed
		found.Profile.Context = cmp.Or(server.Context, found.Profile.Context)
	case e == lookOnly || c.Offline:
		c.Profile.API = found.API
		return ErrNotProbed
	default:
		if err := c.probe(ctx, server, &found); err != nil {
			return err
		}
	}
	found.Profile.Tempered = found.Profile.Tempers(c.Like)
	c.Profile = found.Profile
	if err := c.review(found); err != nil {
		return err
	}

	// An offline run takes the latest probe of its address, so this one is stored again unless it is that.
	if isLatest := stored == 0 && known[0].URL == found.URL; isLatest || c.Offline {
		return nil
	}
	return c.file.SetNote(ctx, c.ProbeKey(found), found)
}
