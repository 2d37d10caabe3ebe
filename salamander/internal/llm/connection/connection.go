// Package connection finds out which model an address serves and what it can do, remembers that in the cache,
// and sends it requests. It starts the local server only when a request needs it.
package connection

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// LocalURL stands for the model that is served on this machine.
const LocalURL = "local"

// Settings say which model to ask. The root package's Lab explains them.
type Settings struct {
	endpoint.Config
	Model       string
	API         string // empty to let a probe choose
	Concurrency int
	Home        string
	CacheTag    string
	Build       string // stands for the server's own
	Offline     bool
	Continues   bool // the run has the model go on from parts of replies
	// Like has the settings that a probe must share with the run.
	Like model.Request

	Warn     notice.Warn
	Progress notice.Listener
}

// A Connection is one call's way to a model. Once it has a Profile, it is a [model.Backend].
type Connection struct {
	Settings
	// Profile is set by [Connection.Learn], [Connection.Look] or [Connection.Diagnose].
	Profile endpoint.Profile
	// Assumed says that the Profile is a guess, good for a plan only.
	Assumed bool

	// Likely, if not nil, yields some requests that the run is likely to make, each with a test of its reply.
	// It is used once the Profile is set.
	Likely iter.Seq2[model.Request, func(model.Reply) (right bool)]
	// Aliases are further names under which the model's replies are stored.
	Aliases []string

	scoring      bool // as given to Learn
	record       record
	signedByChat bool                   // since completions were refused
	provider     atomic.Pointer[string] // of the replies so far
	hasRefusals  atomic.Bool
	watch        watch

	file    *store.Store
	limiter *endpoint.Limiter

	connecting sync.Mutex // guards client and server
	client     *endpoint.Client
	server     *local.Server

	retrying sync.Mutex
	retried  time.Time // when a retry was last reported
}

// New returns a connection that keeps what it learns among a cache's notes. It does not touch the server yet.
func New(settings Settings, file *store.Store) *Connection {
	return &Connection{Settings: settings, file: file}
}

// Close lets go of the server.
func (c *Connection) Close() {
	if c.watch.suspect { // the run has failed already
		_ = c.Confirm(context.Background())
	}
	if c.client != nil {
		c.client.Close()
	}
	if c.server != nil {
		_ = c.server.Close() // it stops by itself once nobody holds it
	}
}

// IsLocal reports whether the model is the one that is served on this machine.
func (c *Connection) IsLocal() bool { return c.URL == LocalURL }

func (c *Connection) localOptions() *local.Options {
	report := func(step string, done, total int64) {
		c.Progress.Send(notice.Progress{Step: step, Done: done, Total: total, Bytes: true})
	}
	return &local.Options{Home: c.Home, Model: c.Model, Progress: report}
}

// connect returns the client, starting the local server the first time.
func (c *Connection) connect(ctx context.Context) (*endpoint.Client, error) {
	c.connecting.Lock()
	defer c.connecting.Unlock()
	if c.client != nil {
		return c.client, nil
	}
	config := c.Config
	config.OnRetry = c.noteRetry
	if c.IsLocal() {
		server, err := local.Start(ctx, c.localOptions())
		if err != nil {
			return nil, err
		}
		c.server = server
		config.URL = server.URL
		config.APIKey = server.APIKey
	}
	client, err := endpoint.New(config)
	if err != nil {
		return nil, err
	}
	client.Limiter = c.limiter
	c.client = client
	return client, nil
}

// noteRetry has the model checked again after a failure that may have been a restart.
func (c *Connection) noteRetry(cause error, wait time.Duration) {
	if c.announceRetry(cause, wait) && endpoint.IsOutage(cause) {
		c.watch.wasDown.Store(true)
	}
}

// announceRetry reports whether it told the user. It seldom does, since every request in flight may fail at once.
func (c *Connection) announceRetry(cause error, wait time.Duration) bool {
	c.retrying.Lock()
	due := time.Since(c.retried) > 5*time.Second
	if due {
		c.retried = time.Now()
	}
	c.retrying.Unlock()
	if due {
		c.Progress.Notice("Trying again in %v: %v", wait.Round(100*time.Millisecond), cause)
	}
	return due
}

// Send implements [model.Backend].
func (c *Connection) Send(ctx context.Context, r model.Request) (model.Reply, error) {
	client, err := c.connect(ctx)
	if err != nil {
		return model.Reply{}, err
	}
	if c.server != nil && c.server.Identity != c.Profile.Identity {
		return model.Reply{}, fmt.Errorf("the local model changed to %s during the run; run the command again",
			c.server.Identity)
	}
	reply, err := client.Send(ctx, c.Profile, r)
	if err == nil && c.Build == "" {
		err = c.Profile.CheckBuild(reply)
	}
	if err == nil {
		err = c.checkIfDue(ctx)
	}
	return c.Profile.OrRefusal(r, reply, err)
}

// InFlight returns how many requests to start with, and the most to try.
func (c *Connection) InFlight() (start, most int) {
	if c.Concurrency > 0 {
		return c.Concurrency, c.Concurrency
	}
	return c.Profile.Concurrency()
}

func (c *Connection) startLimiter() {
	start, most := c.InFlight()
	c.limiter = endpoint.NewLimiter(start, most, c.Timeout)
	if c.client != nil {
		c.client.Limiter = c.limiter
	}
}

// Limit is the number of requests that may be in flight now. It needs [Connection.Learn].
func (c *Connection) Limit() int { return c.limiter.Limit() }

// Abilities are what the model can do. One that was not probed is taken to give every reward.
func (c *Connection) Abilities() model.Abilities {
	a := c.Profile.Abilities()
	a.Logits = a.Logits || c.Assumed
	return a
}

// Identity is the name that replies are stored under.
func (c *Connection) Identity() string { return c.record.Name }

// Replies returns the model's part of a cache file.
func (c *Connection) Replies(file *store.Store) replies.Store {
	return replies.Disk{File: file, Identity: c.Identity(), Decode: endpoint.Decode}
}

// PublicURL leaves out secrets, and the local server's port, which changes.
func (c *Connection) PublicURL() string {
	u, err := endpoint.ParseURL(c.URL)
	if err != nil {
		return LocalURL
	}
	return endpoint.Public(u)
}

// Endpoint describes the server and model for a result.
func (c *Connection) Endpoint() result.Endpoint {
	p := c.Profile
	url := c.PublicURL()
	if c.IsLocal() && p.Model != "" && !p.RunsLocally() { // no server was named, and none was started
		url = "batch"
	}
	device := p.Device
	if c.server != nil { // a home folder may be shared by unlike machines
		device = c.server.Device
	}
	return result.Endpoint{
		URL:      url,
		Server:   p.Kind,
		Version:  p.Version,
		Model:    p.Model,
		Identity: c.Identity(),
		CacheTag: c.CacheTag,
		API:      p.API,
		Device:   device,

		AnswersAs: p.AnswersAs(),
	}
}

// Temperature is the one that replies have. It is nil if the server refused it.
func (c *Connection) Temperature() *float64 {
	if slices.Contains(c.Profile.Refused, "temperature") {
		return nil
	}
	return new(c.Like.Temperature)
}
