package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// yamlRecords reads a list of rows, one row, or a mapping that holds rows.
func (s scheme) yamlRecords(text string) (records []Record, err error) {
	const depth = 8
	room := yamlRoom(files.MaxSize)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, fmt.Errorf("bad YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		root := document.Content[0]
		if root.Tag == "!!null" {
			continue
		}
		rows := []*yaml.Node{root}
		var parent *Record
		if list := s.yamlList(root); list != nil {
			rows = list.Content
			parent = new(recordOf(0, room.besideRows(root, depth)))
		}
		for _, row := range rows {
			value := room.value(row, depth)
			if room < 0 {
				return nil, fmt.Errorf("line %d: %w once its aliases are expanded", row.Line, files.ErrTooLarge)
			}
			r := recordOf(row.Line, value)
			r.parent = parent
			records = append(records, s.unwrap(r, value)...)
		}
	}
}

// yamlList finds the list of rows in a document, or is nil.
func (s scheme) yamlList(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n
	}
	if n.Kind != yaml.MappingNode {
		return nil
	}
	for i := 0; i < len(n.Content); i += 2 { // keys and values alternate
		if s.holdsRows(fold(n.Content[i].Value)) {
			return s.yamlList(n.Content[i+1])
		}
	}
	return nil
}

// holdsRows leaves to [scheme.unwrap] the names that may as well be one problem's.
func (s scheme) holdsRows(name string) bool {
	if name == "paragraphs" || name == "messages" && s.ofProblems {
		return false
	}
	return name == "fewshotconfig" || slices.Contains(wrapperNames, name)
}

// besideRows returns a mapping's fields, but for those that hold rows.
func (room *yamlRoom) besideRows(n *yaml.Node, depth int) map[string]any {
	fields := map[string]any{}
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if name := fold(n.Content[i].Value); !(scheme{}).holdsRows(name) {
			fields[name] = room.value(n.Content[i+1], depth)
		}
	}
	return fields
}

// yamlRoom is how many more bytes values may take. Aliases can make a small file a vast one.
type yamlRoom int

// value keeps scalars as written, so that 010 and 1:30 do not become other numbers.
// It follows lists and mappings to a depth, and gives nil below that or once there is no room.
func (room *yamlRoom) value(n *yaml.Node, depth int) any {
	const itemSize = 32
	if n.Alias != nil {
		n = n.Alias
	}
	*room -= yamlRoom(len(n.Value) + itemSize*len(n.Content))
	if *room < 0 {
		return nil
	}
	switch {
	case n.Tag == "!!int" && depth > 0 && wholeNumber.MatchString(n.Value):
		return json.Number(n.Value)
	case n.Kind == yaml.ScalarNode && n.Tag != "!!null":
		return n.Value
	case n.Kind == yaml.SequenceNode && depth > 0:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = room.value(item, depth-1)
		}
		return list
	case n.Kind == yaml.MappingNode && depth > 0:
		fields := map[string]any{}
		for i := 0; i < len(n.Content); i += 2 {
			fields[n.Content[i].Value] = room.value(n.Content[i+1], depth-1)
		}
		return fields
	}
	return nil
}
