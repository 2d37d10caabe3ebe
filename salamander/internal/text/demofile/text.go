package demofile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// text reads a prompt that is written out, with any front matter and role markers.
func (r Reader) text(text string) (*prompt.Demo, error) {
	matter, text, err := frontMatter(text)
	if err != nil {
		return nil, err
	}
	var d *prompt.Demo
	if turns := markedTurns(text, matter != nil); turns != nil {
		d, err = prompt.ParseChat(turns, r.Players, r.Labels)
	} else {
		d, err = prompt.ParseLabelled(text, r.Players, r.Labels)
	}
	if err != nil {
		return nil, err
	}
	return d, takeBody(d, requestFields(matter))
}

var (
	// Comments, such as a licence, may stand above it.
	frontMatterBlock = regexp.MustCompile(`^(?:#.*\n|\n)*---[ \t]*\n((?:.*\n)+?)---[ \t]*(?:\n\s*|$)`)
	keyOfMatter      = regexp.MustCompile(`(?m)^(?:[a-z][\w-]*|Title|Description|Model|Version):`)
	keyOfShot        = regexp.MustCompile(`(?im)^(?:q|question|problem|answer):|^(?:input|user): *[^\s{]`)
)

// frontMatter takes off the YAML that a text starts with between two lines of dashes.
// Such lines may also set shots apart, so it must have keys that no shot would.
func frontMatter(text string) (matter object, rest string, err error) {
	m := frontMatterBlock.FindStringSubmatch(text)
	if m == nil || !keyOfMatter.MatchString(m[1]) || keyOfShot.MatchString(m[1]) {
		return nil, text, nil
	}
	document, err := decodeYAML(m[1])
	if err != nil {
		return nil, "", fmt.Errorf("the front matter: %w", err)
	}
	matter, _ = document.(object)
	return with(matter, nil), text[len(m[0]):], nil
}

// requestFields returns what front matter says of a request. The rest describes the file.
func requestFields(matter object) object {
	body := without(matter, aboutOwner...)
	maps.DeleteFunc(body, func(name string, _ any) bool {
		return !isParameter(name) && !slices.Contains(parameterGroups, name) && !slices.Contains(ofReply, name)
	})
	return body
}

const roleName = `(system|developer|user|human|assistant)`

// roleMarker matches a line that only says whose turn starts: "user:", "# User", "[user]" or {{role "user"}}.
var roleMarker = regexp.MustCompile(`(?im)^[ \t]*(?:` +
	`(?:#+ *)?\**` + roleName + `\**:\**|#+ *` + roleName + `|[\[<]` + roleName + `[\]>]|` +
	`\{\{ *(?:role +"|#)` + roleName + `"?~? *\}\}|<message role="` + roleName + `">)[ \t]*(?:\n|\z)`)

// inlineRole matches a role that has its text on the same line. That opens a turn if the text starts with the system's.
var inlineRole = regexp.MustCompile(`(?im)^` + roleName + `: +`)

var turnEnd = regexp.MustCompile(`(?i)(?:</(?:` + roleName + `|message)>|\{\{~?/` + roleName + `\}\})$`)

// markedTurns splits a text at its role markers, or is nil if those are only the labels of a text.
// They are turns under front matter, or if the first is the system's and the text does not end by opening a reply.
func markedTurns(text string, hasMatter bool) (turns []prompt.Turn) {
	if first := inlineRole.FindStringSubmatch(text); first != nil && strings.HasPrefix(text, first[0]) &&
		strings.EqualFold(first[1], prompt.System) {
		text = inlineRole.ReplaceAllString(text, "$1:\n")
	}
	markers := roleMarker.FindAllStringSubmatch(text, -1)
	contents := roleMarker.Split(text, -1)
	if markers == nil {
		return nil
	}
	if above := strings.TrimSpace(contents[0]); above != "" {
		if !hasMatter {
			return nil
		}
		turns = append(turns, prompt.Turn{Role: prompt.System, Content: above})
	}
	for i, m := range markers {
		role := strings.Replace(strings.ToLower(strings.Join(m[1:], "")), "human", prompt.User, 1)
		content := strings.TrimSpace(turnEnd.ReplaceAllString(strings.TrimSpace(contents[i+1]), ""))
		turns = append(turns, prompt.Turn{Role: role, Content: content})
	}
	last := turns[len(turns)-1]
	opensReply := last.Role == prompt.Assistant && last.Content == ""
	isPlain := !strings.ContainsAny(markers[0][0], `{"`)
	isLabels := isPlain && (turns[0].Role != prompt.System || opensReply || len(turns) < 2)
	switch {
	case isLabels && !hasMatter:
		return nil
	case opensReply:
		return turns[:len(turns)-1]
	}
	return turns
}
