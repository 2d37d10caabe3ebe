package demofile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

// An object is a mapping of YAML or JSON.
type object = map[string]any

// decode returns a file's one value, or a list of the lines of JSON Lines. A table gives nil.
func decode(text, format string) (any, error) {
	switch format {
	case dataset.JSON:
		return decodeJSON(text)
	case dataset.YAML:
		return decodeYAML(text)
	}
	return nil, nil
}

func decodeJSON(text string) (any, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber() // so that numbers are sent as they were written
	var values []any
	for decoder.More() {
		var value any
		start := int(decoder.InputOffset())
		if err := decoder.Decode(&value); err != nil {
			return nil, dataset.BadJSON(text, start)
		}
		values = append(values, value)
	}
	if len(values) == 1 {
		return values[0], nil
	}
	return values, nil
}

// function starts the text of a value that lm-evaluation-harness would get from Python.
const function = "!function "

func decodeYAML(text string) (value any, err error) {
	var root yaml.Node
	err = yaml.Unmarshal([]byte(text), &root)
	if err == nil && len(root.Content) > 0 {
		if room := 4*len(text) + mostAliased; !fits(&root, &room, 0) { // without aliases, it takes less
			return nil, errAliases
		}
		spellFunctions(&root)
		err = root.Decode(&value)
	}
	if err != nil {
		return nil, fmt.Errorf("bad YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return value, nil
}

// mostAliased is about how many bytes aliases may add to a file. A demo is no larger.
const mostAliased = 4 << 20

var errAliases = fmt.Errorf("the file's aliases add more than the limit of %d MB", mostAliased>>20)

// fits takes from room what a node holds once its aliases are expanded, and reports whether there was enough.
// aliases is how many of them led to the node, which one that names its own anchor would raise without end.
func fits(n *yaml.Node, room *int, aliases int) bool {
	if *room -= 1 + len(n.Value); *room < 0 || aliases > mostDepth {
		return false
	}
	if n.Alias != nil {
		return fits(n.Alias, room, aliases+1)
	}
	return !slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !fits(child, room, aliases) })
}

func spellFunctions(n *yaml.Node) {
	if n.Tag == strings.TrimSpace(function) {
		n.SetString(function + n.Value)
	}
	for _, child := range n.Content {
		spellFunctions(child)
	}
}

// encode writes each value as JSON, with a line end after it.
func encode(indent string, values ...any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	for _, v := range values {
		_ = encoder.Encode(v) // they hold only what JSON can
	}
	return out.String()
}

// textOf spells a string or a number, and gives "" for nil.
func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// texts reads a list of strings, or one.
func texts(value any) []string {
	list, isList := value.([]any)
	if !isList && value != nil {
		list = []any{value}
	}
	all := []string{}
	for _, item := range list {
		all = append(all, textOf(item))
	}
	return all
}

// number reads a setting that cannot be negative. One that is absent is 0.
func number(fields object, name string) (float64, error) {
	if fields[name] == nil {
		return 0, nil
	}
	value, err := strconv.ParseFloat(textOf(fields[name]), 64)
	if err != nil || !(0 <= value && value <= 1e9) {
		return 0, fmt.Errorf("%s is %v; it must be a number, 0 or more", name, fields[name])
	}
	return value, nil
}

// objects returns a list's items if it has some, and all are objects.
func objects(value any) (all []object) {
	list, _ := value.([]any)
	for _, item := range list {
		fields, ok := item.(object)
		if !ok {
			return nil
		}
		all = append(all, fields)
	}
	return all
}

// with returns the fields of both. Those of the second win.
func with(fields, more object) object {
	both := object{}
	maps.Copy(both, fields)
	maps.Copy(both, more)
	return both
}
