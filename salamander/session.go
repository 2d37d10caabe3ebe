package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A session is one call's connection to the cache and, if a reply is missing, to the server.
type session struct {
	lab     Lab // resolved
	header  *Header
	started time.Time
	seed    int64
	store   *store.Store
	profile endpoint.Profile
	assumed bool // the profile is a guess, good for a plan only

	connecting sync.Mutex
	client     *endpoint.Client
	server     *local.Server
	inFlight   singleflight.Group

	mu    sync.Mutex // guards usage, header and calls of lab.Progress
	usage Usage
}

// open starts a session whose warnings go to header. It does not touch the server yet.
func (l Lab) open(ctx context.Context, header *Header) (*session, error) {
	l, err := l.resolve()
	if err != nil {
		return nil, err
	}
	s := &session{lab: l, header: header, started: time.Now()}
	s.store, err = store.Open(ctx, cachePath(l.Home))
	return s, err
}

// begin opens a session and learns what the endpoint supports.
func (l Lab) begin(ctx context.Context, h *Header, seed int64, planning, scoring bool) (*session, error) {
	s, err := l.open(ctx, h)
	if err != nil {
		return nil, err
	}
	s.seed = seed
	if err := s.prepare(ctx, planning, scoring); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func cachePath(home string) string { return filepath.Join(home, "cache.db") }

// Replies are stored as they arrive, so nothing is lost if closing fails.
func (s *session) close() {
	if s.client != nil {
		s.client.Close()
	}
	if s.server != nil {
		_ = s.server.Close()
	}
	_ = s.store.Close()
}

func (s *session) warn(code, format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.header.warn(code, format, args...)
}

func (s *session) report(p Progress) {
	if s.lab.Progress != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.lab.Progress(p)
	}
}

func (s *session) isLocal() bool { return s.lab.URL == localURL }

func (s *session) localOptions() *local.Options {
	return &local.Options{Home: s.lab.Home, Model: s.lab.Model, Progress: func(step string, done, total int64) {
		s.report(Progress{Step: step, Done: done, Total: total, Bytes: true})
	}}
}

// connect returns the client, starting the local server the first time.
func (s *session) connect(ctx context.Context) (*endpoint.Client, error) {
	s.connecting.Lock()
	defer s.connecting.Unlock()
	if s.client != nil {
		return s.client, nil
	}
	config := endpoint.Config{URL: s.lab.URL, APIKey: s.lab.APIKey, Header: s.lab.Header, Timeout: s.lab.Timeout, Retries: s.lab.Retries}
	config.OnRetry = func(cause error, wait time.Duration) {
		s.report(Progress{Step: fmt.Sprintf("Trying again in %v: %v", wait.Round(100*time.Millisecond), cause)})
	}
	var err error
	if s.isLocal() {
		if s.server, err = local.Start(ctx, s.localOptions()); err != nil {
			return nil, err
		}
		config.URL, config.APIKey = s.server.URL, s.server.APIKey
	}
	s.client, err = endpoint.New(config)
	return s.client, err
}

// identity is the name that replies are stored under.
func (s *session) identity() string {
	id := s.profile.Identity
	if s.profile.Logits {
		id += " (logits)"
	}
	if s.lab.CacheTag != "" {
		id += " #" + s.lab.CacheTag
	}
	return id
}

// publicURL leaves out secrets, and the local server's port, which changes.
func (s *session) publicURL() string {
	u, err := endpoint.ParseURL(s.lab.URL)
	if err != nil {
		return localURL
	}
	return endpoint.Public(u)
}

func (s *session) maxTokens() int {
	limit := 512
	if s.profile.Thinks {
		limit = 8192
	}
	if s.profile.Context > 0 {
		limit = min(limit, s.profile.Context/2)
	}
	return cmp.Or(s.lab.MaxTokens, limit)
}

func (s *session) concurrency() int {
	return cmp.Or(s.lab.Concurrency, s.profile.Slots, map[string]int{endpoint.VLLM: 64, endpoint.SGLang: 64, endpoint.Ollama: 4}[s.profile.Kind], 8)
}

func (s *session) endpoint() Endpoint {
	p := s.profile
	return Endpoint{s.publicURL(), p.Kind, p.Version, p.Model, s.identity(), s.lab.CacheTag, p.API}
}

// record describes a run that ended with err, and warns of what its replies showed.
func (s *session) record(sample Sample, leftOut bool, err error) Run {
	r := Run{
		Status: Complete, Version: Version, Started: s.started.UTC().Truncate(time.Second), Seconds: time.Since(s.started).Round(time.Millisecond).Seconds(),
		Endpoint: s.endpoint(), Data: sample, Seed: s.seed, Usage: s.usage,
		Decoding: Decoding{s.lab.System, s.lab.ShotsAs, Float(s.lab.Temperature), s.maxTokens(), s.lab.Reasoning, s.lab.ExtraBody},
	}
	if slices.Contains(s.profile.Refused, "temperature") {
		r.Decoding.Temperature = Float(math.NaN())
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		r.Status = Interrupted
	case err != nil:
		r.Status = Failed
	case leftOut:
		r.Status = Partial
	}
	if err != nil {
		s.warn("stopped-early", "The run stopped early, so this covers %d problems. Its replies are stored for the next run.", sample.Used)
	}
	u := s.usage
	if u.Truncated > 0 {
		s.warn("truncated", "%d of %d replies were cut off at %d tokens, and count as wrong unless they had stated an answer. Raise --max-tokens if the model needs more room.",
			u.Truncated, u.Graded, s.maxTokens())
	}
	if u.Unanswered > 0 {
		hint := ""
		if s.profile.API == endpoint.Completions && 2*u.Unanswered > u.Graded {
			hint = " Instruction-tuned models often need --api chat."
		}
		s.warn("no-answer", "%d of %d replies had no answer, and count as wrong.%s", u.Unanswered, u.Graded, hint)
	}
	if len(u.Providers) > 1 {
		s.warn("mixed-providers", "Replies came from several providers (%s), whose models may differ. Pin one with --extra-body.",
			strings.Join(slices.Sorted(maps.Keys(u.Providers)), ", "))
	}
	return r
}
