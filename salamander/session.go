package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A session is one call's connection to the cache and, if a reply is missing, to the server.
type session struct {
	lab       Lab // resolved
	header    *Header
	started   time.Time
	seed      int64
	store     *store.Store
	cachePath string
	profile   endpoint.Profile
	custom    *CustomReward
	assumed   bool // the profile is a guess, good for a plan only

	connecting sync.Mutex
	client     *endpoint.Client
	server     *local.Server
	limiter    *endpoint.Limiter
	claims     sync.Map // from a key that is being fetched to a channel that closes after

	mu         sync.Mutex // guards header and the fields below
	usage      Usage
	reserved   spend // by requests in flight
	unreserved sync.Cond
	retried    time.Time // when a retry was last reported

	reporting sync.Mutex
}

// open starts a session whose warnings go to header. It does not touch the server yet.
func (l Lab) open(ctx context.Context, header *Header) (*session, error) {
	l, err := l.resolve()
	if err != nil {
		return nil, err
	}
	s := &session{lab: l, header: header, started: time.Now()}
	s.unreserved.L, s.cachePath = &s.mu, filepath.Join(l.Home, "cache.db")
	if err := os.MkdirAll(l.Home, 0o755); err == nil && store.LocksAreLocal(l.Home) {
		host, _ := os.Hostname()
		s.cachePath = filepath.Join(l.Home, "cache-"+host+".db")
		s.warn("unshared-cache", "File locks on this disk do not reach other machines, so this one keeps its own cache. `salamander cache merge %s` gathers them all.", l.Home)
	}
	s.store, err = store.Open(ctx, s.cachePath)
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
	start, most := s.concurrency()
	if s.limiter = endpoint.NewLimiter(start, most, s.lab.Timeout); s.client != nil {
		s.client.Limiter = s.limiter
	}
	return s, nil
}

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
		s.reporting.Lock()
		defer s.reporting.Unlock()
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
	config.OnRetry = s.reportRetry
	var err error
	if s.isLocal() {
		if s.server, err = local.Start(ctx, s.localOptions()); err != nil {
			return nil, err
		}
		config.URL, config.APIKey = s.server.URL, s.server.APIKey
	}
	if s.client, err = endpoint.New(config); err == nil {
		s.client.Limiter = s.limiter
	}
	return s.client, err
}

// reportRetry is sparing, since every request in flight may fail at once.
func (s *session) reportRetry(cause error, wait time.Duration) {
	s.mu.Lock()
	due := time.Since(s.retried) > 5*time.Second
	if due {
		s.retried = time.Now()
	}
	s.mu.Unlock()
	if due {
		s.report(Progress{Step: fmt.Sprintf("Trying again in %v: %v", wait.Round(100*time.Millisecond), cause)})
	}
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

const plainMaxTokens, thinkingMaxTokens = 512, 8192

func (s *session) maxTokens() int {
	limit := plainMaxTokens
	if s.profile.Thinks {
		limit = thinkingMaxTokens
	}
	if s.profile.Context > 0 {
		limit = min(limit, s.profile.Context/2)
	}
	return cmp.Or(s.lab.MaxTokens, limit)
}

// concurrency returns how many requests to start with, and the most to try.
func (s *session) concurrency() (start, most int) {
	switch known := cmp.Or(s.lab.Concurrency, s.profile.Slots); {
	case known > 0:
		return known, known
	case s.profile.Kind == endpoint.Ollama:
		return 4, 16
	case s.profile.Kind == endpoint.VLLM, s.profile.Kind == endpoint.SGLang:
		return 64, 1024
	}
	return 16, 1024
}

func (s *session) endpoint() Endpoint {
	p, url := s.profile, s.publicURL()
	if s.isLocal() && p.Model != "" && p.Kind != endpoint.LlamaCpp && p.Kind != endpoint.Ollama {
		url = "batch"
	}
	return Endpoint{url, p.Kind, p.Version, p.Model, s.identity(), s.lab.CacheTag, p.API}
}

func (s *session) decoding() Decoding {
	d := Decoding{s.lab.System, s.lab.ShotsAs, Float(s.lab.Temperature), s.maxTokens(), s.lab.Reasoning, s.lab.ExtraBody}
	if slices.Contains(s.profile.Refused, "temperature") {
		d.Temperature = Float(math.NaN())
	}
	return d
}

// record describes a run that ended with err, and warns of what its replies showed.
func (s *session) record(sample Sample, leftOut bool, err error) Run {
	return s.recordAs(counted(sample.Used, "problem"), sample, leftOut, err)
}

func (s *session) recordAs(covered string, sample Sample, leftOut bool, err error) Run {
	r := Run{
		Status: Complete, Version: Version, Started: s.started.UTC().Truncate(time.Second), Seconds: time.Since(s.started).Round(time.Millisecond).Seconds(),
		Endpoint: s.endpoint(), Data: sample, Seed: s.seed, Usage: s.usage, Price: s.lab.Price, Decoding: s.decoding(),
	}
	if r.Usage.Cost = Float(s.spent()); s.lab.Price == (Price{}) {
		r.Usage.Cost = Float(math.NaN())
	}
	switch {
	case errors.Is(err, ErrCapped):
		r.Status = Capped
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		r.Status = Interrupted
	case err != nil:
		r.Status = Failed
	case leftOut:
		r.Status = Partial
	}
	if err != nil {
		s.warn("stopped-early", "The run stopped early, so this covers %s. Its replies are stored for the next run.", covered)
	}
	u := s.usage
	if u.Truncated > 0 {
		s.warn("truncated", "%d of %d replies were cut off at %d tokens, and count as wrong unless they had stated an answer. Raise --max-tokens if the model needs more room.",
			u.Truncated, u.Graded, s.maxTokens())
	}
	if u.Looping > 0 {
		s.warn("looping", "%d of %d replies were cut off for repeating themselves, and count as wrong unless they had stated an answer.", u.Looping, u.Graded)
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
