package run

import (
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// WarnOfReplies warns of what some of the model's replies showed.
func (m *Model) WarnOfReplies(t reward.Tally, warn notice.Warn) {
	if t.Truncated > 0 {
		warn("truncated", "%d of %d replies were cut off. They may have been about to be right, so the intervals "+
			"allow for either outcome. %s", t.Truncated, t.Graded, m.moreRoom())
	}
	if t.Unanswered > 0 && 100*t.Unanswered >= t.Graded { // any model fails to answer now and then
		hint := ""
		if field := m.Prompter.Base.Grading.Field; field != "" {
			hint = fmt.Sprintf(" Only the field %q was read, as --answer-field asks.", field)
		} else if !m.Prompter.Model.Chat && 2*t.Unanswered > t.Graded {
			hint = " Instruction-tuned models often need --api chat."
		}
		warn("no-answer", "%d of %d replies had no answer, and count as wrong.%s", t.Unanswered, t.Graded, hint)
	}
	m.warnOfFormat(t, warn)
}

// moreRoom says how a reply that was cut off could be finished.
func (m *Model) moreRoom() string {
	switch base := m.Prompter.Base; {
	case base.Ceiling == 0:
		return "Raise --max-tokens, or leave it out."
	case m.CacheOnly:
		return "A run without --offline may finish them."
	}
	return "They need a longer context, or a larger --max-tokens than the default rises to."
}

// warnOfFormat warns if replies lack an answer clearly more often when players are absent.
// A model copies the stumps that deletion leaves, and values then measure that damage.
func (m *Model) warnOfFormat(t reward.Tally, warn notice.Warn) {
	const worthSaying = 0.1
	whole, partial := t.Whole, t.Partial
	if whole.Replies == 0 || partial.Replies == 0 {
		return
	}
	usual := stats.Proportion(whole.Unanswered, whole.Replies)
	damaged := stats.Proportion(partial.Unanswered, partial.Replies)
	if damaged.Low <= usual.High || damaged.Value < usual.Value+worthSaying {
		return
	}
	try := "--absent result, which keeps each sentence whole"
	if m.Prompter.StandIn == prompt.Result {
		try = "--absent step, or --players shots"
	}
	warn("format-broken", "With parts absent, %d of %d replies had no answer, against %d of %d with the whole prompt. "+
		"So values may measure damage to the format, and not content. For calculations, try %s.",
		partial.Unanswered, partial.Replies, whole.Unanswered, whole.Replies, try)
}
