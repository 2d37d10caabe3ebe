package result

import (
	"cmp"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// Statuses of a run. All but Complete cover fewer problems than were asked for.
const (
	Complete    = "complete"
	Partial     = "partial" // it ran to its end, but the server could not answer some problems
	Capped      = "capped"  // see ErrCapped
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
	LeftOut  LeftOut   `json:"left_out,omitzero"`
}

// Account implements [Study].
func (r *Run) Account() *Run { return r }

func (r *Run) holding(demos ...*Demo) []HeldDemo {
	given := lists.Filter(demos, func(d *Demo) bool { return d != nil })
	return lists.Map(given, func(d *Demo) HeldDemo { return HeldDemo{Demo: d, System: r.Decoding.System} })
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
	Device   string `json:"device,omitempty"` // that the local model ran on: "CPU", or the name of a GPU
	// AnswersAs is the model and provider that a hosted API's replies name, if that says more than Model.
	AnswersAs string `json:"answers_as,omitempty"`
}

// Decoding is how the model was asked, and how its replies were graded.
type Decoding struct {
	System      string         `json:"system,omitempty"`
	ShotsAs     string         `json:"shots_as"`
	Temperature Float          `json:"temperature"` // undefined if the server refused it
	MaxTokens   int            `json:"max_tokens"`
	Grows       bool           `json:"max_tokens_grows,omitempty"` // it is only the first cap, as by default
	Reasoning   string         `json:"reasoning,omitempty"`
	ExtraBody   map[string]any `json:"extra_body,omitempty"`
	Absent      string         `json:"absent,omitempty"` // as in Lab; if it is empty, delete
	AnswerField string         `json:"answer_field,omitempty"`
	Tolerance   float64        `json:"tolerance,omitempty"`
	Grader      Grader         `json:"grader,omitzero"`
}

// A Grader says what scored the replies. It is zero for the built-in grader. Nothing in it is ever run.
type Grader struct {
	// Name is for people. It is the flags that chose the grader, less any folders and arguments.
	Name string `json:"name"`
	// Hash tells graders apart. It covers a command and its script, or a judge's template and model.
	Hash string `json:"hash"`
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
	// Groups counts the used problems, and TotalGroups all of them, with related ones as one.
	// Each is 0 if none is related.
	Groups      int `json:"groups,omitempty"`
	TotalGroups int `json:"total_groups,omitempty"`
	// These are as in ProblemOptions.
	Columns string `json:"columns,omitempty"`
	Where   string `json:"where,omitempty"`
	SkipBad bool   `json:"skip_bad,omitempty"`
}

// GroupSize is the mean number of problems that count as one.
func (s Sample) GroupSize() float64 {
	return float64(max(1, s.Total)) / float64(cmp.Or(s.TotalGroups, s.Total, 1))
}

// A Price is what a million tokens cost. Reasoning tokens count as completion tokens.
type Price struct {
	Prompt     float64 `json:"prompt"`
	Completion float64 `json:"completion"`
	// CachedPrompt is for the prompt tokens that the server says it had cached. The default is Prompt.
	CachedPrompt float64 `json:"cached_prompt,omitempty"`
}

// Usage counts the replies behind a result.
type Usage struct {
	Requests  int `json:"requests"` // sent in this run, less those that the server turned down
	CacheHits int `json:"cache_hits"`
	// Tokens and cost are those of this run's requests. Prompt tokens include those that
	// the server had cached, and completion tokens include reasoning tokens.
	PromptTokens       int   `json:"prompt_tokens"`
	CachedPromptTokens int   `json:"cached_prompt_tokens"`
	CompletionTokens   int   `json:"completion_tokens"`
	ReasoningTokens    int   `json:"reasoning_tokens"`
	Cost               Float `json:"cost"` // undefined without a Lab.Price
	// Estimated counts the requests whose tokens are estimates, since their replies were lost or the server counts
	// none. If there are any, MaxCost is the most that the run may be billed.
	Estimated int     `json:"estimated,omitempty"`
	MaxCost   float64 `json:"max_cost,omitempty"`
	// The rest count stored replies too.
	Graded     int            `json:"graded"`
	Truncated  int            `json:"truncated"`
	Looping    int            `json:"looping"`
	Unanswered int            `json:"unanswered"`
	Providers  map[string]int `json:"providers,omitempty"`
}

// NeedsRoom reports whether over a twentieth of the replies were cut off, which more problems do not make up for.
func (u Usage) NeedsRoom() bool { return 20*u.Truncated > u.Graded }

// LeftOut are the problems that the server could not answer with every prompt.
type LeftOut struct {
	Problems []string `json:"problems"` // their ids
	// Share is their share of the problems that were tried. Failures that depend on the prompt could have moved
	// an accuracy by as much, and a difference of two accuracies or a Shapley value by up to twice as much.
	Share float64 `json:"share"`
}

// IsMany reports whether they are more than a few: over a quarter, or over two and over a twentieth.
// The intervals of attribute, evaluate, refine and choose then allow for any outcome on them,
// and a command exits with 1.
func (l LeftOut) IsMany() bool { return l.Share > 0.25 || len(l.Problems) > 2 && l.Share > 0.05 }

// Widen returns the interval of a mean whose values, on the problems that were left out, may lie anywhere from least
// to most. Unless those are many, it is the interval as it was.
func (l LeftOut) Widen(i Interval, least, most float64) Interval {
	if !l.IsMany() {
		return i
	}
	share := Float(l.Share)
	return Interval{
		Low:  min(i.Low, (1-share)*i.Low+share*Float(least)),
		High: max(i.High, (1-share)*i.High+share*Float(most)),
	}
}
