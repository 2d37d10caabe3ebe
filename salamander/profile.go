package salamander

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A probe is a stored profile. Probes cost tokens, and offline runs need their findings.
type probe struct {
	URL         string           `json:"url"`
	API         string           `json:"api"` // as asked for
	Profile     endpoint.Profile `json:"profile"`
	Unavailable []string         `json:"unavailable,omitempty"` // better local models
	// Assumed marks a guess that a batch was written on. It serves offline runs only.
	Assumed bool `json:"assumed,omitempty"`
}

// How far learn may go.
type reach int

const (
	lookOnly reach = iota // generate nothing and start nothing
	probeOnce
	probeAgain
)

var errNotProbed = errors.New("the cache knows nothing of this endpoint with these settings")

// learn sets the session's profile. scoring says that texts will be scored, which may decide the API.
func (s *session) learn(ctx context.Context, r reach, scoring bool) error {
	known, err := store.Notes[probe](ctx, s.store, s.probePrefix())
	if err != nil {
		return err
	}
	if !s.lab.Offline {
		known = slices.DeleteFunc(known, func(p probe) bool { return p.Assumed })
	}
	server, err := s.identify(ctx, known, r)
	if err != nil {
		s.profile.Server = server // for a plan to assume the rest
		return err
	}
	found := probe{URL: s.publicURL(), API: s.lab.API}
	if found.API == "" && scoring && !server.CanScoreChat() && server.Kind != endpoint.Ollama {
		found.API = endpoint.Completions
	}
	i := slices.IndexFunc(known, func(p probe) bool { return p.covers(server, found.URL, found.API) })
	switch {
	case i >= 0 && r != probeAgain:
		found.Profile, found.Unavailable = known[i].Profile, known[i].Unavailable
		found.Profile.Slots, found.Profile.Context = server.Slots, cmp.Or(server.Context, found.Profile.Context)
	case r == lookOnly || s.lab.Offline:
		s.profile.Server, s.profile.API = server, found.API
		return errNotProbed
	default:
		if found.Profile, err = s.probe(ctx, server, found.API); err != nil {
			return err
		}
		if s.server != nil {
			found.Unavailable = s.server.Unavailable
		}
	}
	s.profile = found.Profile
	s.warnOfProfile(found)
	if s.lab.Offline || i == 0 && r != probeAgain && known[0].URL == found.URL {
		return nil
	}
	return s.store.SetNote(ctx, s.probeKey(found), found)
}

func (s *session) probeKey(p probe) string {
	key := s.probePrefix() + strings.Join([]string{p.URL, p.API, p.Profile.Identity, p.Profile.Model}, "\n")
	if p.Assumed {
		key += "\nassumed"
	}
	return key
}

// probePrefix keeps apart the probes whose settings could change what they find.
func (s *session) probePrefix() string {
	settings, _ := json.Marshal([]any{s.lab.CacheTag, s.like()}) // resolve has checked ExtraBody
	return fmt.Sprintf("probe %.12x\n", sha256.Sum256(settings))
}

// like is a request with the settings that a probe must share with the run.
func (s *session) like() endpoint.Request {
	r := endpoint.Request{Temperature: s.lab.Temperature, Reasoning: s.lab.Reasoning}
	if len(s.lab.ExtraBody) > 0 {
		r.Extra = s.lab.ExtraBody
	}
	return r
}

// covers ignores the address of a known kind of server, which changes with every cluster job.
func (p probe) covers(server endpoint.Server, url, api string) bool {
	host := func(raw string) string {
		u, err := endpoint.ParseURL(raw)
		if err != nil || server.Kind != endpoint.Other {
			return ""
		}
		return u.Hostname()
	}
	was := p.Profile.Server
	return (p.API == api || api != "" && p.Profile.API == api) && host(p.URL) == host(url) &&
		was.Kind == server.Kind && was.Version == server.Version && was.Identity == server.Identity && was.Model == server.Model
}

// identify finds which model would answer. The local server is not started if it has been seen before.
func (s *session) identify(ctx context.Context, known []probe, r reach) (endpoint.Server, error) {
	if s.isLocal() && r != probeAgain {
		identity, err := local.Identity(s.localOptions())
		if i := slices.IndexFunc(known, func(p probe) bool { return p.Profile.Identity == identity }); i >= 0 {
			return known[i].Profile.Server, nil
		}
		if err != nil && !s.lab.Offline {
			return endpoint.Server{}, optionError(err)
		}
		if r == lookOnly && !s.lab.Offline {
			return endpoint.Server{Kind: endpoint.LlamaCpp, Model: s.lab.Model, Identity: identity}, errNotProbed
		}
	}
	if s.lab.Offline {
		return s.recall(known)
	}
	server, err := s.discover(ctx)
	if _, unreachable := errors.AsType[*endpoint.Failure](err); unreachable {
		if stored, unknown := s.recall(known); r == lookOnly {
			s.warn("unreachable", "The server was not asked which model it serves: %v.", err)
			return stored, unknown
		} else if unknown == nil {
			err = fmt.Errorf("%w (--offline uses stored replies alone)", err)
		}
	}
	return server, err
}

func (s *session) discover(ctx context.Context) (endpoint.Server, error) {
	client, err := s.connect(ctx)
	if err != nil {
		return endpoint.Server{}, err
	}
	if s.server != nil {
		server, err := client.Discover(ctx, s.server.Model)
		server.Identity = s.server.Identity
		return server, err
	}
	server, err := client.Discover(ctx, s.lab.Model)
	if err == nil && s.lab.Model != "" && server.Kind == endpoint.LlamaCpp && server.Model != s.lab.Model {
		s.warn("model-name", "llama-server ignores the name %q, and serves %s.", s.lab.Model, server.Model)
	}
	return server, err
}

// recall picks a stored server: the last seen at this URL, or else the only one that fits --model.
// The session takes its URL, since that is where the replies came from.
func (s *session) recall(known []probe) (endpoint.Server, error) {
	var fitting []probe
	var identities []string
	for _, p := range known {
		if m := s.lab.Model; m != "" && m != p.Profile.Model && m+":latest" != p.Profile.Model && m != p.Profile.Identity {
			continue
		}
		if p.URL == s.publicURL() {
			return p.Profile.Server, nil
		}
		if (p.URL != localURL || s.isLocal()) && !slices.Contains(identities, p.Profile.Identity) {
			fitting, identities = append(fitting, p), append(identities, p.Profile.Identity)
		}
	}
	switch {
	case len(fitting) == 0 || !s.lab.Offline:
		return endpoint.Server{Kind: endpoint.Other, Model: s.lab.Model}, errNotProbed
	case len(fitting) > 1:
		return endpoint.Server{}, fmt.Errorf("the cache holds several models; choose one with --model: %s", strings.Join(identities, ", "))
	}
	s.warn("other-url", "Nothing is stored for %s, so this takes the model to be %s from %s.", s.publicURL(), fitting[0].Profile.Model, fitting[0].URL)
	s.lab.URL = fitting[0].URL
	return fitting[0].Profile.Server, nil
}

func (s *session) probe(ctx context.Context, server endpoint.Server, api string) (endpoint.Profile, error) {
	client, err := s.connect(ctx)
	if err != nil {
		return endpoint.Profile{}, err
	}
	s.report(Progress{Step: strings.TrimSuffix("Checking what "+server.Model+" supports through "+api, " through ")})
	return client.Probe(ctx, server, api, s.like())
}

func (s *session) warnOfProfile(found probe) {
	p := found.Profile
	if len(found.Unavailable) > 0 && s.lab.Model == "" {
		s.warn("fallback-model", "%s could not be downloaded, so %s ran.", strings.Join(found.Unavailable, " and "), p.Model)
	}
	if asked, said := strings.ToLower(p.Model), strings.ToLower(p.ReplyModel); p.Kind == endpoint.Other && !strings.Contains(said, asked) && !strings.Contains(asked, said) {
		s.warn("model-name", "Asked for %q, the server answers as %q. Its replies are stored under the first name.", p.Model, p.ReplyModel)
	}
	for _, name := range p.Refused {
		if name == "temperature" {
			s.warn("refused-setting", "The server refuses temperature 0, so replies are sampled and values are noisier.")
		} else if name != "max_tokens" && !strings.HasSuffix(name, "logprobs") {
			s.warn("refused-setting", "The server refuses %q, so it is not sent.", name)
		}
	}
	if p.Kind == endpoint.Ollama && p.API == endpoint.Completions {
		s.warn("chat-template", "Ollama adds the chat template to completions too, and returns no log-probabilities there. Prefer --api chat.")
	}
	if r := s.lab.Reasoning; r != "" && p.Thinks == (r == "off") {
		s.warn("reasoning-ignored", "--reasoning %s had no visible effect in a probe. The model may not support it.", r)
	}
}

// prepare readies the session for a run, or for a plan, which gets by on assumptions.
func (s *session) prepare(ctx context.Context, planning, scoring bool) error {
	if !planning {
		err := s.learn(ctx, probeOnce, scoring)
		if scoring && endpoint.IsRefusal(err) { // a server without completions; the reward's check says what it can do
			err = s.learn(ctx, probeOnce, false)
		}
		if errors.Is(err, errNotProbed) {
			return fmt.Errorf("%w; run once without --offline, or check --url, --model and --cache-tag", err)
		}
		return err
	}
	err := s.learn(ctx, lookOnly, scoring)
	if errors.Is(err, errNotProbed) {
		s.warn("not-probed", "This endpoint has not been probed, so a model that does not think is assumed. A run adds a few short requests to find out.")
		s.assume()
		return nil
	}
	return err
}

// assume takes the server to support everything.
func (s *session) assume() {
	p := &s.profile
	p.API, p.Model = cmp.Or(p.API, s.lab.API, endpoint.Chat), cmp.Or(p.Model, s.lab.Model)
	p.Logprobs, p.Scoring, p.Thinks = true, endpoint.ByEcho, s.lab.Reasoning != "" && s.lab.Reasoning != "off"
	s.assumed = true
	// With no server to ask, a name of the hub's kind is taken to be served by vLLM, which stores under that name too.
	if p.Identity == "" && p.Kind == endpoint.Other {
		if p.Identity = p.Model; s.isLocal() && strings.Contains(p.Model, "/") {
			p.Kind = endpoint.VLLM
		}
	}
}
