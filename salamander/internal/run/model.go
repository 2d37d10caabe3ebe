package run

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Model is a backend behind the cache, and the way to ask it.
type Model struct {
	*Run
	Prompter *Prompter // nil if nothing is known of the model
	Cache    *replies.Cache
	// Limit is the number of requests that may be in flight now.
	Limit func() int
	// CacheOnly says that a round fails at a reply that is not stored.
	CacheOnly bool
	// HasRefusals says that the cache may hold refusals.
	HasRefusals bool
	// Conn is nil for a function that stands in for a server.
	Conn *connection.Connection

	settings Settings
	file     *store.Store
	expected expectation
	grading  Grading
}

// Settings say how a model is to be asked.
type Settings struct {
	// Decoding is as the user gave it. The connection knows the temperature, and the default of MaxTokens.
	Decoding result.Decoding
	Seed     int64
	Offline  bool
	Retries  int
	Timeout  time.Duration
	// Scoring says that the model will score given texts, which can decide the API.
	Scoring bool
	// Demos and Problems tell some of the requests beforehand, by which stored replies are known to be the model's.
	Demos    []*prompt.Demo
	Problems []dataset.Problem
}

// Connect finds out what a model can do and which stored replies are its own, and hands it to the run.
// After an error the model has no Prompter.
func (r *Run) Connect(ctx context.Context, conn *connection.Connection, file *store.Store, s Settings) (*Model, error) {
	if s.Decoding.Absent == prompt.Delete { // so that saved parts are found whether or not that was spelled out
		s.Decoding.Absent = ""
	}
	m := r.Add(&Model{Cache: new(replies.Cache), Limit: conn.Limit, Conn: conn, settings: s, file: file})
	learn := conn.Look
	if !r.Planning {
		learn, conn.Likely, m.CacheOnly = conn.Learn, m.likelyRequests, s.Offline
	}
	if err := learn(ctx, s.Scoring); err != nil {
		return m, err
	}
	m.Prompter, m.HasRefusals = m.newPrompter(), conn.HasRefusals()
	c := m.Cache
	c.Identity, c.Store, c.Fault, c.Aliases = conn.Identity(), conn.Replies(file), conn.Fault, conn.Aliases
	if !r.Planning && !s.Offline {
		c.Source, c.Claims, c.Progress = conn, file.Claims, r.Progress
		c.Retries, c.Patience = s.Retries, s.Timeout
		if r.clock != nil && len(r.models) == 1 {
			r.clock.Watch(c)
		}
	}
	return m, nil
}

// Endpoint is the server and model that answer.
func (m *Model) Endpoint() result.Endpoint {
	if m.Conn == nil {
		return result.Endpoint{}
	}
	return m.Conn.Endpoint()
}

// Decoding is how the model is asked, and how its replies are graded. It may hold keys.
func (m *Model) Decoding() result.Decoding {
	d := m.settings.Decoding
	if m.Conn == nil {
		return d
	}
	d.Temperature = result.NaN()
	if t := m.Conn.Temperature(); t != nil {
		d.Temperature = result.Float(*t)
	}
	d.Grows = d.MaxTokens == 0 && !m.Conn.Like.SetsCap()
	d.MaxTokens = cmp.Or(d.MaxTokens, m.Conn.Abilities().DefaultMaxTokens())
	return d
}

// Public returns what may be saved or shown of a decoding.
func Public(d result.Decoding) result.Decoding {
	d.ExtraBody, _ = secret.Hide(d.ExtraBody)
	return d
}

func (m *Model) newPrompter() *Prompter {
	d, base := m.Decoding(), m.Conn.Like
	base.MaxTokens = d.MaxTokens
	if d.Grows {
		base.Ceiling = m.Conn.Abilities().Ceiling()
	}
	base.StoredOnly = m.settings.Offline
	base.Grading = answer.Rules{Field: d.AnswerField, Tolerance: d.Tolerance}
	if base.Temperature > 0 {
		base.Seed = m.settings.Seed
	}
	turns := d.ShotsAs == "turns"
	return &Prompter{Model: m.Conn.Abilities(), System: d.System, Turns: turns, StandIn: d.Absent, Base: base}
}

// likelyRequests yields those that nearly every study makes: each whole demo with each problem.
func (m *Model) likelyRequests(yield func(model.Request, func(model.Reply) bool) bool) {
	prompter := m.newPrompter()
	for _, d := range m.settings.Demos {
		for _, p := range m.settings.Problems {
			isRight := func(reply model.Reply) bool {
				gold, err := answer.ParseGold(p.Answer, "", p.Choices)
				if err != nil {
					return false
				}
				gold.Rules = prompter.Base.Grading
				found, _ := gold.Find(reply.Text, answer.Ending{})
				return gold.Accepts(found)
			}
			if !yield(prompter.Ask(d, "", p), isRight) {
				return
			}
		}
	}
}

// Replay returns the model's stored replies alone, in a run whose counts and warnings concern nobody.
func (m *Model) Replay() *Model {
	r := New()
	return r.Add(&Model{
		Prompter:    m.Prompter,
		Cache:       storedOnly(m.Cache, r.Ledger),
		Limit:       func() int { return runtime.GOMAXPROCS(0) },
		CacheOnly:   true,
		HasRefusals: m.HasRefusals,
	})
}

func storedOnly(c *replies.Cache, ledger *replies.Ledger) *replies.Cache {
	if c == nil {
		return nil
	}
	return &replies.Cache{
		Identity: c.Identity, Aliases: c.Aliases, Store: c.Store, Fault: c.Fault,
		Ledger: ledger, Judge: storedOnly(c.Judge, ledger),
	}
}

// GuessLength is the likely length of a reply, before any has been seen.
func (m *Model) GuessLength() replies.Length {
	return replies.GuessLength(m.Prompter.Model, m.Prompter.Base.MaxTokens)
}
