package demofile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// The wording in this file is the wire format of the ChatAdapter and the XMLAdapter of DSPy (Stanford NLP, MIT).
// A prompt in other words would be another prompt.

const completed = "[[ ## completed ## ]]"

// messages are DSPy's for these demos, and then a problem's. Demos that lack a field come first.
func (s signature) messages(demos []object) []prompt.Turn {
	var partial, whole []prompt.Turn
	for _, demo := range demos {
		has := func(f field) bool { return demo[f.key] != nil }
		if !has(s.inputs[0]) || !slices.ContainsFunc(s.outputs, has) {
			continue
		}
		value := func(f field) string {
			if !has(f) {
				return "Not supplied for this particular example. "
			}
			return valueText(demo[f.key])
		}
		question := prompt.Turn{Role: prompt.User, Content: s.sections(s.inputs, value)}
		answer := prompt.Turn{Role: prompt.Assistant, Content: s.reply(value)}
		if len(lists.Filter(s.outputs, has)) == len(s.outputs) {
			whole = append(whole, question, answer)
			continue
		}
		question.Content = "This is an example of the task, though some input or output fields are not supplied.\n\n" +
			question.Content
		partial = append(partial, question, answer)
	}
	system := prompt.Turn{Role: prompt.System, Content: s.system()}
	asking := prompt.Turn{Role: prompt.User, Content: s.asking()}
	return slices.Concat([]prompt.Turn{system}, partial, whole, []prompt.Turn{asking})
}

func valueText(value any) string {
	switch value.(type) {
	case object, []any:
		return strings.TrimSpace(encode("", value))
	}
	return textOf(value)
}

func (f field) marker() string { return "[[ ## " + f.name + " ## ]]" }

func placeholder(f field) string { return "{" + f.name + "}" }

func (s signature) sections(fields []field, value func(field) string) string {
	written := lists.Map(fields, func(f field) string {
		if s.inTags {
			return "<" + f.name + ">\n" + value(f) + "\n</" + f.name + ">"
		}
		return f.marker() + "\n" + value(f)
	})
	return strings.TrimSpace(strings.Join(written, "\n\n"))
}

func (s signature) reply(value func(field) string) string {
	if s.inTags {
		return s.sections(s.outputs, value)
	}
	return s.sections(s.outputs, value) + "\n\n" + completed + "\n"
}

func (s signature) system() string {
	const indent = "\n        "
	objective := ""
	for line := range strings.Lines(s.instructions) {
		objective += indent + strings.TrimSuffix(line, "\n")
	}
	return strings.Join([]string{
		"Your input fields are:", described(s.inputs),
		"Your output fields are:", described(s.outputs),
		s.structure(),
		prompt.DSPyObjective + " " + objective,
	}, "\n")
}

func (s signature) structure() string {
	if s.inTags {
		return "Output format (replace placeholders):\n" + s.sections(s.outputs, placeholder)
	}
	return strings.Join([]string{
		"All interactions will be structured in the following way, with the appropriate values filled in.",
		s.sections(s.inputs, placeholder),
		s.sections(s.outputs, placeholder),
		completed,
	}, "\n\n")
}

func described(fields []field) string {
	var lines []string
	for i, f := range fields {
		lines = append(lines, fmt.Sprintf("%d. `%s` (str): %s", i+1, f.name, f.description))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (s signature) asking() string {
	question := s.sections(s.inputs, func(f field) string { return "{" + f.name + "}" }) + "\n\n"
	if s.inTags {
		return question + s.structure() + "\n\nUse this format for text outputs. Put field tags on separate lines. " +
			"Write string values literally, without XML or JSON escaping."
	}
	markers := lists.Map(s.outputs, func(f field) string { return "`" + f.marker() + "`" })
	return question + "Respond with the corresponding output fields, starting with the field " +
		strings.Join(markers, ", then ") + ", and then ending with the marker for `" + completed + "`."
}
