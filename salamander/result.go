package salamander

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stats"
)

// Format is the version of the JSON that results are written in.
const Format = 1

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

// WriteResult writes a result as JSON, atomically.
func WriteResult(path string, r Result) error {
	data, err := MarshalResult(r)
	if err != nil {
		return err
	}
	return files.Write(path, data)
}

// MarshalResult returns a result as indented JSON.
func MarshalResult(r Result) ([]byte, error) { return marshal(r, "  ") }

func marshal(r Result, indent string) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false) // keeps <<2*3=6>> readable
	encoder.SetIndent("", indent)
	err := encoder.Encode(r)
	return out.Bytes(), err
}

var resultKinds = map[string]func() Result{
	"attribute": func() Result { return new(Attribution) },
	"batch":     func() Result { return new(Batch) },
	"transfer":  func() Result { return new(Transfer) },
	"cache":     func() Result { return new(Cache) },
	"correlate": func() Result { return new(Correlation) },
	"rank":      func() Result { return new(Ranking) },
	"perturb":   func() Result { return new(Perturbation) },
	"converge":  func() Result { return new(Convergence) },
	"compare":   func() Result { return new(Comparison) },
	"theorems":  func() Result { return new(Theorems) },
	"refine":    func() Result { return new(Refinement) },
	"choose":    func() Result { return new(Choice) },
	"export":    func() Result { return new(Exported) },
	"suite":     func() Result { return new(Suite) },
	"demo":      func() Result { return new(Demo) },
	"doctor":    func() Result { return new(Diagnosis) },
	"evaluate":  func() Result { return new(Evaluation) },
	"grade":     func() Result { return new(Grades) },
	"plan":      func() Result { return new(Plan) },
}

// ReadResult reads a file that [WriteResult] wrote. A newer format is refused.
func ReadResult(path string) (Result, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	r, err := parseResult([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func parseHeader(data []byte) (h Header, err error) {
	switch err := json.Unmarshal(data, &h); {
	case err != nil || h.Format < 1:
		return h, fmt.Errorf("not a result of SalaMAnder: %w", cmp.Or(err, errors.New(`it has no "format"`)))
	case h.Format > Format:
		return h, fmt.Errorf("it has format %d, and this version reads up to format %d; upgrade SalaMAnder", h.Format, Format)
	}
	return h, nil
}

func parseResult(data []byte) (Result, error) {
	h, err := parseHeader(data)
	if err != nil {
		return nil, err
	} else if resultKinds[h.Kind] == nil {
		return nil, fmt.Errorf("unknown kind of result %q; a newer SalaMAnder may read it", h.Kind)
	}
	r := resultKinds[h.Kind]()
	if err := json.Unmarshal(data, r); err != nil {
		return nil, err
	}
	if c, ok := r.(interface{ Check() error }); ok {
		err = c.Check()
	}
	return r, err
}
