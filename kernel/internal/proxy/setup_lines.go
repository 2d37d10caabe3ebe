package proxy

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
)

// A setting is one thing that a cell sets for later studies.
type setting struct {
	// Name is "%salamander use --FLAG", "%env VARIABLE" or "%cd". It never holds a value.
	Name string
	Cell string // its id, if the client sends one
	// line is its place in the cell, and number is the cell's place in the saved notebook, from 1.
	line, number int
	deleted      bool // from its cell, since that last ran
}

const (
	usePrefix = "%salamander use --"
	resetFlag = usePrefix + "reset"
)

func (s setting) isUse() bool { return strings.HasPrefix(s.Name, usePrefix) }

// studyCommand matches GoNB's commands that bear on which model is asked, and on which files are read.
var studyCommand = regexp.MustCompile(`^%[ \t]*(?:env[ \t]+((?:SALAMANDER|OPENAI)_\w+)|cd[ \t]+\S)`)

// settings lists what the cell sets, in order.
func (c cell) settings(id string) (all []setting) {
	for i, line := range c.lines {
		if m := studyCommand.FindStringSubmatch(line); m != nil && !c.isText {
			name := "%cd"
			if m[1] != "" {
				name = "%env " + m[1]
			}
			all = append(all, setting{Name: name, Cell: id, line: i})
		}
		for _, word := range useWords(c.magics[i]) {
			if m := flagWord.FindStringSubmatch(word); m != nil {
				all = append(all, setting{Name: usePrefix + m[1], Cell: id, line: i})
			}
		}
	}
	return all
}

// useWords returns the words of a magic that sets defaults, and nil for any other.
func useWords(magic verbs.Magic) []string {
	words, _ := shellquote.Split(magic.Line) // the magic itself reports an open quote
	isHelp := func(word string) bool { return word == "-h" || strings.HasPrefix(word, "--help") }
	if len(words) == 0 || words[0] != "use" || slices.ContainsFunc(words, isHelp) {
		return nil
	}
	return words
}

// firstUse returns the line of the cell's first magic that sets defaults, or −1.
func (c cell) firstUse() int {
	for i := range c.lines {
		if useWords(c.magics[i]) != nil {
			return i
		}
	}
	return -1
}

var flagWord = regexp.MustCompile(`^--([a-z-]+)(?:=|$)`)

// A savedNotebook is the notebook's file, as Jupyter last saved it.
type savedNotebook struct {
	path     string
	modified time.Time
	cells    []savedCell
}

type savedCell struct {
	id, code string
	settings []setting
}

// refresh reads the file, if it has changed. One that cannot be read has no cells.
func (n *savedNotebook) refresh() {
	info, err := os.Stat(n.path)
	if err != nil || !info.Mode().IsRegular() {
		*n = savedNotebook{path: n.path}
		return
	}
	if info.ModTime().Equal(n.modified) {
		return
	}
	var file struct {
		Cells []struct {
			ID     string
			Type   string `json:"cell_type"`
			Source json.RawMessage
		}
	}
	data, _ := os.ReadFile(n.path)
	_ = json.Unmarshal(data, &file)
	*n = savedNotebook{path: n.path, modified: info.ModTime()}
	for i, c := range file.Cells {
		saved := savedCell{id: c.ID}
		if c.Type == "code" {
			saved.code = sourceText(c.Source)
			saved.settings = parseCell(saved.code).settings(c.ID)
		}
		for j := range saved.settings {
			saved.settings[j].number = i + 1
		}
		n.cells = append(n.cells, saved)
	}
}

// sourceText reads a cell's source, which is a text or a list of lines.
func sourceText(source json.RawMessage) (text string) {
	var lines []string
	if json.Unmarshal(source, &lines) == nil {
		return strings.Join(lines, "")
	}
	_ = json.Unmarshal(source, &text)
	return text
}

// find returns the place of a cell, by its id or else by its code, or −1.
func (n *savedNotebook) find(id, code string) int {
	if i := slices.IndexFunc(n.cells, func(c savedCell) bool { return id != "" && c.id == id }); i >= 0 {
		return i
	}
	return slices.IndexFunc(n.cells, func(c savedCell) bool { return code != "" && c.code == code })
}

// settingsAbove lists those of the first cells.
func (n *savedNotebook) settingsAbove(place int) (all []setting) {
	for _, c := range n.cells[:place] {
		all = append(all, c.settings...)
	}
	return all
}
