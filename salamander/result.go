package salamander

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// A Result is a pointer to one of this package's types that embed a [Header].
type Result interface{ Head() *Header }

// A Header starts every result.
type Header struct {
	Format   int       `json:"format"`
	Kind     string    `json:"kind"` // the verb that makes it
	Warnings []Warning `json:"warnings"`
}

// Head implements [Result].
func (h *Header) Head() *Header { return h }

// A Warning says why a result needs care, and what to try. Its code is stable.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func newHeader(kind string) Header { return Header{Format, kind, []Warning{}} }

func (h *Header) warn(code, format string, args ...any) {
	if w := (Warning{code, fmt.Sprintf(format, args...)}); !slices.Contains(h.Warnings, w) {
		h.Warnings = append(h.Warnings, w)
	}
}

func (h *Header) inherit(warnings []Warning) {
	for _, w := range warnings {
		h.warn(w.Code, "%s", w.Message)
	}
}

func (h *Header) inheritCode(warnings []Warning, code string) {
	for _, w := range warnings {
		if w.Code == code {
			h.warn(code, "%s", w.Message)
		}
	}
}

// A Float is NaN where it is undefined, which is null in JSON.
type Float float64

// MarshalJSON implements [json.Marshaler].
func (f Float) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) || math.IsInf(float64(f), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

// UnmarshalJSON implements [json.Unmarshaler].
func (f *Float) UnmarshalJSON(data []byte) error {
	*f = Float(math.NaN())
	return json.Unmarshal(data, (*float64)(f))
}

// An Interval is a 95% confidence interval, unless said otherwise.
type Interval struct {
	Low  Float `json:"low"`
	High Float `json:"high"`
}

func interval(e stats.Estimate) Interval { return Interval{Float(e.Low), Float(e.High)} }

// Verdicts, by whether an interval is above 0, below it, or neither.
const (
	Helpful   = "helpful"
	Harmful   = "harmful"
	Undecided = "undecided"
)

func (i Interval) verdict() string { return i.side(Helpful, Harmful) }

// side names an interval by whether it is above 0 or below it.
func (i Interval) side(above, below string) string {
	switch {
	case i.Low > 0:
		return above
	case i.High < 0:
		return below
	}
	return Undecided
}

// Statuses of a run. All but Complete cover fewer problems than were asked for.
const (
	Complete    = "complete"
	Partial     = "partial" // it ran to its end, but the server could not answer some problems
	Capped      = "capped"  // see [ErrCapped]
	Interrupted = "interrupted"
	Failed      = "failed"
)

// A Run is what is needed to trust a study and repeat it.
type Run struct {
	Status   string    `json:"status"`
	Version  string    `json:"version"` // of SalaMAnder
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Endpoint Endpoint  `json:"endpoint"`
	Decoding Decoding  `json:"decoding"`
	Data     Sample    `json:"data"`
	Seed     int64     `json:"seed"`
	Usage    Usage     `json:"usage"`
	Price    Price     `json:"price,omitzero"`
}

// An Endpoint is the server and model that answered.
type Endpoint struct {
	URL      string `json:"url"` // without secrets, or "local", or "batch" if there was no server
	Server   string `json:"server"`
	Version  string `json:"version,omitempty"`
	Model    string `json:"model"`
	Identity string `json:"identity"` // what its replies are stored under
	CacheTag string `json:"cache_tag,omitempty"`
	API      string `json:"api"`
}

// Decoding is how the model was asked.
type Decoding struct {
	System      string         `json:"system,omitempty"`
	ShotsAs     string         `json:"shots_as"`
	Temperature Float          `json:"temperature"` // undefined if the server refused it
	MaxTokens   int            `json:"max_tokens"`
	Reasoning   string         `json:"reasoning,omitempty"`
	ExtraBody   map[string]any `json:"extra_body,omitempty"`
}

// A Sample says which problems were used.
type Sample struct {
	Name  string `json:"name"`
	Hash  string `json:"hash"`  // SHA-256 of all the problems as read
	Total int    `json:"total"` // in the data
	Limit int    `json:"limit"`
	Skip  int    `json:"skip"`
	Shard string `json:"shard,omitempty"`
	Used  int    `json:"used"`
}

// Usage counts the replies behind a result.
type Usage struct {
	Requests  int `json:"requests"` // answered by the server in this run
	CacheHits int `json:"cache_hits"`
	// Tokens and cost are those of this run's requests. Prompt tokens include those that
	// the server had cached, and completion tokens include reasoning tokens.
	PromptTokens       int   `json:"prompt_tokens"`
	CachedPromptTokens int   `json:"cached_prompt_tokens"`
	CompletionTokens   int   `json:"completion_tokens"`
	ReasoningTokens    int   `json:"reasoning_tokens"`
	Cost               Float `json:"cost"` // undefined without a [Lab.Price]
	// The rest count stored replies too.
	Graded     int            `json:"graded"`
	Truncated  int            `json:"truncated"`
	Looping    int            `json:"looping"`
	Unanswered int            `json:"unanswered"`
	Providers  map[string]int `json:"providers,omitempty"`
}
