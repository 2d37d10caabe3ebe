// Package salamander tells which calculations in a few-shot maths prompt help a language model.
//
// Each expression of a [Demo] is a player. A [Lab] asks a served model to solve [Problems] with
// subsets of the players, and [Lab.Attribute] turns the rewards into Shapley values and CoSP.
// Every reply is stored, so nothing is paid for twice.
//
// The method is that of Xin et al., "SalaMAnder", Findings of EMNLP 2025.
package salamander

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
)

// Version is the version of this module.
const Version = "0.1.0"

// A Lab is a model and the way to ask it. The zero value uses the environment, or else a small
// model served on this machine. A Lab is only settings: declaring one does nothing.
type Lab struct {
	// URL is an OpenAI-compatible base URL, or "local". The default is what `%salamander use` has set,
	// else SALAMANDER_URL, else OPENAI_BASE_URL, else "local".
	URL string
	// Model defaults to SALAMANDER_MODEL, else the only one served. For "local", see package local.
	Model string
	// APIKey defaults to SALAMANDER_API_KEY. OPENAI_API_KEY is used only for OPENAI_BASE_URL and OpenAI.
	APIKey string
	// Header is added to every request.
	Header map[string]string
	// API is "chat", "completions", or by default "auto": chat, unless the server or the reward needs completions.
	API string

	// System is a system prompt. With the completions API it goes first, before a blank line.
	System string
	// ShotsAs is "text", the default, for one message, or "turns" for a pair of chat turns a shot.
	ShotsAs string
	// Temperature is 0, greedy, by default.
	Temperature float64
	// MaxTokens caps a reply. The default is 512, or 8192 for a model that thinks.
	MaxTokens int
	// Reasoning is "off", "on", "minimal", "low", "medium" or "high". By default it is left to the server.
	Reasoning string
	// ExtraBody is added to every request's JSON, and overrides the defaults. A nil value removes one.
	ExtraBody map[string]any

	// Concurrency is the most requests in flight. By default it finds its own level. It is lowered while the server pushes back.
	Concurrency int
	// Timeout limits one attempt. The default is 10 minutes.
	Timeout time.Duration
	// Retries is how often a failed request is tried again. The default is 6, and a negative value means never.
	Retries int

	// Price, if given, puts money in plans, progress and results.
	Price Price
	// MaxRequests, MaxTime and MaxCost cap each call, unless they are 0. Stored replies are free, and so are
	// a probe's few short requests. A call that meets a cap returns the problems that it finished, and [ErrCapped].
	MaxRequests int
	MaxTime     time.Duration
	MaxCost     float64

	// Home holds replies, names, models and tools. The default is SALAMANDER_HOME, else a folder in the user's data folder.
	Home string
	// CacheTag keeps replies apart from others that have the same model name.
	CacheTag string
	// Offline uses stored replies only, and no network.
	Offline bool

	// Progress, if not nil, is called as work goes on, by one goroutine at a time.
	Progress func(Progress)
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
}

// ErrOptions matches errors in the caller's options, as opposed to failures of the run.
var ErrOptions = errors.New("bad options")

// A markedError keeps its own text, and matches a sentinel.
type markedError struct {
	error
	mark error
}

func (e markedError) Is(target error) bool { return target == e.mark }

func optionError(err error) error { return markedError{err, ErrOptions} }

func badOption(format string, args ...any) error { return optionError(fmt.Errorf(format, args...)) }

func oneOf(option, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return badOption("%s is %q; use one of %s", option, value, strings.Join(allowed, ", "))
}

func notNegative[T int | float64 | time.Duration](option string, value T) error {
	if value >= 0 && !math.IsInf(float64(value), 0) {
		return nil
	}
	return badOption("%s is %v; it must be a number, 0 or more", option, value)
}

const (
	auto     = "auto"
	localURL = "local"
	asTurns  = "turns"
)

// withoutAuto maps "auto" to the zero value, which means the same.
func withoutAuto(value string) string {
	if value == auto {
		return ""
	}
	return value
}

// Check reports settings that are wrong whatever the server. Every method checks them too.
func (l Lab) Check() error {
	_, err := l.resolve()
	return err
}

// resolve checks the settings and fills in those that need no server.
func (l Lab) resolve() (Lab, error) {
	if err := cmp.Or(
		oneOf("--api", l.API, auto, endpoint.Chat, endpoint.Completions),
		oneOf("--shots-as", l.ShotsAs, "text", asTurns),
		oneOf("--reasoning", l.Reasoning, auto, "off", "on", "minimal", "low", "medium", "high"),
		notNegative("--temperature", l.Temperature), notNegative("--max-tokens", l.MaxTokens),
		notNegative("--concurrency", l.Concurrency), notNegative("--timeout", l.Timeout),
		checkExtraBody(l.ExtraBody), l.checkCaps(),
	); err != nil {
		return l, err
	}
	l.API, l.Reasoning, l.ShotsAs = withoutAuto(l.API), withoutAuto(l.Reasoning), cmp.Or(l.ShotsAs, "text")
	if l.ShotsAs == asTurns || l.Reasoning != "" {
		if l.API == endpoint.Completions {
			return l, badOption("--shots-as turns and --reasoning need the chat API, not --api completions")
		}
		l.API = endpoint.Chat
	}
	l = l.withNotebookDefaults()
	l.URL = cmp.Or(l.URL, os.Getenv("SALAMANDER_URL"), os.Getenv("OPENAI_BASE_URL"), localURL)
	l.Model = cmp.Or(l.Model, os.Getenv("SALAMANDER_MODEL"))
	l.Timeout, l.Retries = cmp.Or(l.Timeout, 10*time.Minute), max(0, cmp.Or(l.Retries, 6))
	if l.URL != localURL {
		u, err := endpoint.ParseURL(l.URL)
		if err != nil {
			return l, optionError(err)
		}
		l.APIKey = cmp.Or(l.APIKey, os.Getenv("SALAMANDER_API_KEY"))
		openAI, err := endpoint.ParseURL(os.Getenv("OPENAI_BASE_URL"))
		if u.Scheme == "https" && u.Host == "api.openai.com" || err == nil && u.String() == openAI.String() {
			l.APIKey = cmp.Or(l.APIKey, os.Getenv("OPENAI_API_KEY"))
		}
		l.APIKey = strings.TrimSpace(l.APIKey)
	}
	var err error
	l.Home, err = files.Home(l.Home)
	return l, err
}

// IsLocal reports whether the settings and the environment leave the Lab with the local model.
func (l Lab) IsLocal() bool {
	l, err := l.resolve()
	return err == nil && l.URL == localURL
}

// HomeDir returns the folder that [Lab.Home] stands for.
func (l Lab) HomeDir() (string, error) { return files.Home(l.Home) }

func checkExtraBody(extra map[string]any) error {
	for _, name := range []string{"model", "prompt", "messages", "stream", "echo", "n"} {
		if _, ok := extra[name]; ok {
			return badOption("--extra-body cannot set %q", name)
		}
	}
	if _, err := json.Marshal(extra); err != nil {
		return badOption("--extra-body: %w", err)
	}
	return nil
}

// orDefault lets a nil options pointer mean the zero value.
func orDefault[T any](options *T) (o T) {
	if options != nil {
		o = *options
	}
	return o
}
