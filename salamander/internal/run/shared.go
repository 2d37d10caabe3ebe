package run

import (
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// With no more players than this, each coalition of a usual study is put to several problems.
const fewPlayers = 8

// shared returns how many bytes at the start of a trial's messages are sent with many problems, or 0.
// They end with the last line before the question.
func (t Trial) shared(messages []prompt.Turn, question string) int {
	if t.Absent != "" && len(t.Demo.Players) > fewPlayers {
		return 0
	}
	n := 0
	for _, m := range messages {
		if at := strings.Index(m.Content, question); at >= 0 {
			return n + strings.LastIndex(m.Content[:at], "\n") + 1
		}
		n += len(m.Content)
	}
	return 0
}
