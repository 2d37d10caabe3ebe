package reward

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// submits matches the name of a tool that is there to take the answer.
var submits = regexp.MustCompile(`(?i)answer|submit`)

// checkCalls refuses a reply that waits for a tool. It is neither right nor wrong, and no tool is ever run.
// The user's own grader may well score a call as it is.
func (q Question) checkCalls(reply model.Reply) error {
	if reply.Calls == nil || q.Grader != nil || reply.Truncated() {
		return nil
	}
	for _, call := range reply.Calls {
		if q.gold().HasField(call.Arguments) || submits.MatchString(call.Name) {
			return nil
		}
	}
	return fmt.Errorf("the model called the tool %s with %s, which holds no answer, and tools are never run; "+
		"take the tool out of the prompt, name the argument that is the answer with --answer-field, "+
		"or score calls with --grader", reply.Calls[0].Name, words.Excerpt(reply.Text))
}

// spellCalls has a line of JSON for each call, for a grader that needs the tools' names too.
func spellCalls(calls []model.Call) string {
	return strings.Join(lists.Map(calls, func(c model.Call) string {
		arguments := strings.ReplaceAll(cmp.Or(c.Arguments, "{}"), "\n", " ")
		return fmt.Sprintf(`{"name": %q, "arguments": %s}`, c.Name, arguments)
	}), "\n")
}
