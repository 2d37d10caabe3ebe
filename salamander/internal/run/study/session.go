package study

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Session is what the studies of one call share: a model behind its cache, the way to ask it, and their counts.
// Its studies run one at a time.
type Session struct {
	Prompter *game.Prompter
	Cache    *replies.Cache
	Runner   schedule.Runner
	Warn     notice.Warn
	Progress notice.Listener
	// CacheOnly says that a study fails at a reply that is not stored.
	CacheOnly bool
	// HasRefusals says that the cache may hold refusals.
	HasRefusals bool

	// Tally counts the replies behind the conclusions so far.
	Tally reward.Tally
	// LeftOut says that the server could not answer some problem.
	LeftOut bool

	answered map[string]bool // by id; false for a problem that was left out of any study
	failed   []string
	cause    error // of the first of those
}

// Replay returns a session that has only this one's stored replies, and whose counts and warnings concern nobody.
func (s *Session) Replay() *Session {
	cache := &replies.Cache{
		Identity: s.Cache.Identity,
		Aliases:  s.Cache.Aliases,
		Store:    s.Cache.Store,
		Fault:    s.Cache.Fault,
		Ledger:   new(replies.Ledger),
	}
	runner := &schedule.Scheduler{Cache: cache, Limit: func() int { return runtime.GOMAXPROCS(0) }}
	return &Session{
		Prompter:    s.Prompter,
		Cache:       cache,
		Runner:      runner,
		Warn:        notice.Ignore,
		CacheOnly:   true,
		HasRefusals: s.HasRefusals,
	}
}

// LeaveOut notes that a problem is missing from the result.
func (s *Session) LeaveOut(id string, cause error) {
	s.LeftOut = true
	s.cause = cmp.Or(s.cause, cause)
	if answered, known := s.answered[id]; answered || !known {
		s.failed = append(s.failed, id)
	}
	s.count(id, false)
}

// count notes that a problem was tried. One that failed once stays failed.
func (s *Session) count(id string, answered bool) {
	if s.answered == nil {
		s.answered = map[string]bool{}
	}
	before, known := s.answered[id]
	s.answered[id] = answered && (before || !known)
}

// ReportLeftOut warns of the problems that were left out, and returns them with their share of those that were
// tried. The result rests on at least so many others.
func (s *Session) ReportLeftOut(used int) (ids []string, share float64) {
	if len(s.failed) == 0 {
		return nil, 0
	}
	tried := max(len(s.answered), used+len(s.failed))
	share = float64(len(s.failed)) / float64(tried)
	s.Warn("problem-failed", "Of %d problems, %d could not be evaluated. Leaving them out could move an accuracy by "+
		"%.1f points, and a difference or a value by twice that. Problem %s: %v.",
		tried, len(s.failed), 100*share, s.failed[0], s.cause)
	return s.failed, share
}

// GuessLength is the likely length of a reply, before any has been seen.
func (s *Session) GuessLength() replies.Length {
	return replies.GuessLength(s.Prompter.Model, s.Prompter.Base.MaxTokens)
}

// WarnOfReplies warns of what the session's replies showed.
func (s *Session) WarnOfReplies() {
	t := s.Tally
	if t.Truncated > 0 {
		s.Warn("truncated", "%d of %d replies were cut off. They may have been about to be right, so the intervals "+
			"allow for either outcome. %s", t.Truncated, t.Graded, s.moreRoom())
	}
	if t.Unanswered > 0 {
		hint := ""
		if field := s.Prompter.Base.Grading.Field; field != "" {
			hint = fmt.Sprintf(" Only the field %q was read, as --answer-field asks.", field)
		} else if !s.Prompter.Model.Chat && 2*t.Unanswered > t.Graded {
			hint = " Instruction-tuned models often need --api chat."
		}
		s.Warn("no-answer", "%d of %d replies had no answer, and count as wrong.%s", t.Unanswered, t.Graded, hint)
	}
	s.warnOfFormat()
}

// moreRoom says how a reply that was cut off could be finished.
func (s *Session) moreRoom() string {
	switch base := s.Prompter.Base; {
	case base.Ceiling == 0:
		return "Raise --max-tokens, or leave it out."
	case s.CacheOnly:
		return "A run without --offline may finish them."
	}
	return "They need a longer context, or a larger --max-tokens than the default rises to."
}

// warnOfFormat warns if replies lack an answer clearly more often when players are absent.
// A model copies the stumps that deletion leaves, and values then measure that damage.
func (s *Session) warnOfFormat() {
	const worthSaying = 0.1
	whole, partial := s.Tally.Whole, s.Tally.Partial
	if whole.Replies == 0 || partial.Replies == 0 {
		return
	}
	usual := stats.Proportion(whole.Unanswered, whole.Replies)
	damaged := stats.Proportion(partial.Unanswered, partial.Replies)
	if damaged.Low <= usual.High || damaged.Value < usual.Value+worthSaying {
		return
	}
	try := "--absent result, which keeps each sentence whole"
	if s.Prompter.StandIn == prompt.Result {
		try = "--absent step, or --players shots"
	}
	s.Warn("format-broken", "With players absent, %d of %d replies had no answer, against %d of %d with the whole demo. "+
		"So values may measure damage to the format, and not content. For expressions, try %s.",
		partial.Unanswered, partial.Replies, whole.Unanswered, whole.Replies, try)
}
