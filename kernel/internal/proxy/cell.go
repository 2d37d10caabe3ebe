package proxy

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	source "github.com/salamander-cot/gonb-salamander"
	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
	"github.com/salamander-cot/gonb-salamander/plots"
)

// A cell is code with its magics taken out. Its lines keep their numbers, for Go's error messages.
type cell struct {
	lines  []string
	magics map[int]verbs.Magic // by line
	resets []int               // lines of %reset, which makes a new go.mod
	hasGo  bool
	// importsOthers errs on the side of true.
	importsOthers bool
}

var (
	magicLine    = regexp.MustCompile(`^[ \t]*(%%?)salamander(?:[ \t]+|$)`)
	otherCell    = regexp.MustCompile(`^%%(?:writefile|script|bash|sh)\b`)
	resetLine    = regexp.MustCompile(`^%reset\b`)
	modulePath   = regexp.MustCompile(`"[\w-]+\.[\w.-]+/[\w./-]+"`)
	emptyCommand = regexp.MustCompile(`(?m)^[%!][ \t]+$`)
)

// blankEmptyCommands removes lines of only "% ", which crash GoNB. Positions stay the same.
func blankEmptyCommands(code string) string {
	return emptyCommand.ReplaceAllStringFunc(code, func(line string) string { return " " + line[1:] })
}

func parseCell(code string) cell {
	c := cell{lines: strings.Split(strings.ReplaceAll(code, "\r\n", "\n"), "\n"), magics: map[int]verbs.Magic{}}
	if otherCell.MatchString(code) {
		return c
	}
	c.importsOthers = strings.Contains(code, "%autoget") || strings.Contains(code, "import") &&
		slices.ContainsFunc(modulePath.FindAllString(code, -1), func(path string) bool { return !strings.Contains(path, source.Module) })
	for i := 0; i < len(c.lines); i++ {
		m := magicLine.FindStringSubmatch(c.lines[i])
		if m == nil {
			c.lines[i] = blankEmptyCommands(c.lines[i])
			if resetLine.MatchString(c.lines[i]) {
				c.resets = append(c.resets, i)
			}
			line := strings.TrimSpace(c.lines[i])
			c.hasGo = c.hasGo || line != "" && line[0] != '%' && line[0] != '!' && !strings.HasPrefix(line, "//")
			continue
		}
		first, magic := i, verbs.Magic{Line: c.lines[i][len(m[0]):]}
		for c.lines[i] = ""; strings.HasSuffix(magic.Line, `\`) && i+1 < len(c.lines); c.lines[i] = "" {
			i++
			magic.Line = strings.TrimSuffix(magic.Line, `\`) + " " + c.lines[i]
		}
		if m[1] == "%%" {
			body := strings.Join(c.lines[i+1:], "\n")
			magic.Cell, c.lines = &body, c.lines[:i+1]
		}
		c.magics[first] = magic
	}
	return c
}

// assist answers a request for completion or help on a magic. The content is nil for other code.
func assist(m *message) (kind string, content object) {
	code := []rune(m.text("code"))
	position, _ := m.fields()["cursor_pos"].(float64)
	cursor := min(max(0, int(position)), len(code))
	before := string(code[:cursor])
	above, line := "", before
	if i := strings.LastIndexByte(before, '\n'); i >= 0 {
		above, line = before[:i], before[i+1:]
	}
	words := strings.Fields(line)
	partial := line[strings.LastIndexAny(line, " \t")+1:]
	if partial != "" {
		words = words[:max(0, len(words)-1)]
	}

	matches, inBody := []string{}, false
	for _, magic := range parseCell(above).magics {
		inBody = inBody || magic.Cell != nil
	}
	name := strings.TrimLeft(line, "%")
	switch {
	case inBody:
		words = nil
	case name != line && name != "" && strings.HasPrefix("salamander", name) && line != "%%s" && len(words) == 0:
		matches = append(matches, line[:len(line)-len(name)]+"salamander")
	case magicLine.MatchString(line) && len(words) > 0:
		matches = append(matches, verbs.Complete(words[1:], partial)...)
	default:
		return "", nil
	}
	if m.kind == "complete_request" {
		return "complete_reply", object{"status": "ok", "matches": matches, "metadata": object{},
			"cursor_start": cursor - utf8.RuneCountInString(partial), "cursor_end": cursor}
	}
	data := object{}
	if !inBody {
		rest, _, _ := strings.Cut(string(code[cursor:]), "\n")
		verb := strings.Fields(line + rest + " --help")[1]
		_ = verbs.Magic{Line: "--help " + verb}.Run(context.Background(), func(o plots.Output) { data = o.Data() }) // no help is no answer
	}
	return "inspect_reply", object{"status": "ok", "found": len(data) > 0, "data": data, "metadata": object{}}
}
