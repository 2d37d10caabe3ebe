package run

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// With no more players than this, each coalition of a usual study is put to several problems.
const fewPlayers = 8

// shared returns how many bytes at the start of a trial's messages are sent with many problems, or 0.
// They end with the last line before the first text that comes from the problem.
func (p *Prompter) shared(t Trial, f prompt.Filled, messages []prompt.Turn) int {
	if t.Absent != "" && !t.InBlock && len(t.Demo.Players) > fewPlayers {
		return 0
	}
	first := f.Question
	if len(f.Template.Fields) > 0 { // a field's text may be short enough to occur earlier
		first = "\x00"
		messages = p.request(f.Masked(first), t.Absent).Messages
	}
	n := 0
	for _, m := range messages {
		if at := strings.Index(m.Content, first); at >= 0 {
			return n + strings.LastIndex(m.Content[:at], "\n") + 1
		}
		n += len(m.Content)
	}
	return 0
}
