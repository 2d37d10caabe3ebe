// Package salamander tells which calculations in a few-shot maths prompt help a language model.
//
// Each expression of a [Demo] is a player. A [Lab] asks a served model to solve [Problems] with
// subsets of the players, and [Lab.Attribute] turns the rewards into Shapley values and CoSP.
// Every reply is stored, so nothing is paid for twice.
//
// The method is that of Xin et al., "SalaMAnder", Findings of EMNLP 2025.
package salamander

import (
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
)

// Version is the version of this module.
const Version = run.Version

// A Lab is a model and the way to ask it. The zero value uses the environment, or else a small
// model served on this machine. A Lab is only settings: declaring one does nothing.
// In a notebook, `%salamander use` fills in the fields that are zero.
type Lab struct {
	// URL is an OpenAI-compatible base URL, or "local". The default is what `%salamander use` has set,
	// else SALAMANDER_URL, else OPENAI_BASE_URL, else "local".
	URL string
	// Model defaults to SALAMANDER_MODEL, else the only one served. For "local", see package local.
	Model string
	// APIKey goes to URL. The default is SALAMANDER_API_KEY or else OPENAI_API_KEY, if that belongs to the same server.
	APIKey string
	// Header is added to every request.
	Header map[string]string
	// API is "chat", "completions", or by default "auto": chat, unless the server or the reward needs completions.
	API string

	// System is a system prompt. With the completions API it goes first, before a blank line.
	System string
	// ShotsAs is "text" for one message, or "turns" for a pair of chat turns a shot.
	// The default is text, but a chat prompt goes as its own turns.
	ShotsAs string
	// Absent is what stands in for an expression that a coalition lacks: "delete" for nothing, as in the paper,
	// "result" for its result alone, "placeholder" for an ellipsis, or "step" to take its sentence out too.
	// The default is delete, but with [AttributeOptions.Within] it is result.
	Absent string
	// Temperature is 0, greedy, by default.
	Temperature float64
	// MaxTokens caps a reply. By default, one that is cut off is asked for again with more room, up to 32,768 tokens.
	MaxTokens int
	// Reasoning is "off", "on", "minimal", "low", "medium", "high" or "xhigh".
	// By default it is left to the server.
	Reasoning string
	// ExtraBody is added to every request's JSON, and overrides the defaults. A nil value removes one.
	ExtraBody map[string]any

	// AnswerField names the only part of a reply that is graded: a JSON key or dotted path, an XML tag, a field of
	// DSPy's, or a line's label. By default a field such as "answer" is used if the reply has one.
	AnswerField string
	// Tolerance is the share of the gold by which a number may differ from it, such as 0.01 for 1%.
	// By default only rounding is allowed for.
	Tolerance float64
	// Grader is a shell command that scores replies in place of the built-in grader. It is started once. For each reply
	// it reads a line of JSON with id, question, gold, reply and fields, and writes a line such as {"score": 1}.
	Grader string
	// Judge is a file with the prompt of a model that scores replies instead. It is filled from the problem and {reply},
	// and the model's last PASS or FAIL is the score. With a Grader or a Judge, a gold may be any text, or absent.
	Judge string
	// JudgeURL and JudgeModel default to URL and Model. JudgeAPIKey goes to the judge alone,
	// and with a JudgeURL it defaults to SALAMANDER_JUDGE_API_KEY.
	JudgeURL, JudgeModel, JudgeAPIKey string

	// Concurrency is the most requests in flight. By default it finds its own level. It is lowered while the server pushes
	// back.
	Concurrency int
	// Timeout limits one attempt. The default is 10 minutes, and one minute for a Grader.
	Timeout time.Duration
	// Retries is how often a failed request is tried again. The default is 6, and a negative value means never.
	Retries int

	// Price, if given, puts money in plans, progress and results.
	Price Price
	// MaxRequests, MaxTime and MaxCost cap each call, unless they are 0. Stored replies are free, and so are
	// a probe's few short requests. A call that meets a cap returns the problems that it finished, and [ErrCapped].
	// With none of them, a call to any endpoint but the local model stops at 20,000 requests.
	MaxRequests int
	MaxTime     time.Duration
	MaxCost     float64

	// Home holds replies, names, models and tools. The default is SALAMANDER_HOME, else a folder in the user's data
	// folder.
	Home string
	// CacheTag keeps replies apart from others that have the same model name.
	CacheTag string
	// Build makes vLLM or SGLang share the stored replies of that build, as an error names it.
	// By default, each engine and precision has its own.
	Build string
	// Offline uses stored replies only, and no network.
	Offline bool

	// IgnoreUse takes only the URL, the model and the headers from `%salamander use`, and leaves other zero fields so.
	IgnoreUse bool

	// Progress, if not nil, is called as work goes on, by one goroutine at a time.
	Progress func(Progress)

	planner *planner        // not nil within [Lab.Plan]
	command *reward.Command // not nil if an outer session has the Grader's process
}

// Progress is the state of a slow step.
type Progress struct {
	Step        string
	Done, Total int64         // Total is 0 for a step of unknown length, or a notice
	Bytes       bool          // the counts are bytes, not evaluations
	Cached      int64         // of Done
	Left        time.Duration // an estimate, or 0
	// With a [Lab.Price], Cost is what has been spent, and CostLeft an estimate of the rest, or 0.
	Cost, CostLeft float64
	// With [AttributeOptions.Within], Settled counts the Players that are no longer open, and Total is a forecast.
	Settled, Players int
}

// ErrOptions matches errors in the caller's options, as opposed to failures of the run.
var ErrOptions = option.Err

// Check reports settings that are wrong whatever the server. Every method checks them too.
func (l Lab) Check() error {
	_, err := l.resolve()
	return err
}

// IsLocal reports whether the settings and the environment leave the Lab with the local model.
func (l Lab) IsLocal() bool {
	l.IgnoreUse = true // only the endpoint matters
	l, err := l.resolve()
	return err == nil && l.URL == connection.LocalURL
}

// HomeDir returns the folder that [Lab.Home] stands for.
func (l Lab) HomeDir() (string, error) { return files.Home(l.Home) }

// orDefault lets a nil options pointer mean the zero value.
func orDefault[T any](options *T) (o T) {
	if options != nil {
		o = *options
	}
	return o
}
