package verbs

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// Complete lists the words that could replace partial, after the earlier words of a line.
func Complete(earlier []string, partial string) []string {
	parser, err := newParser(io.Discard, func(int) {}, nil)
	if err != nil {
		return nil
	}
	verb := parser.Model.Node
	previous := ""
	for _, word := range earlier {
		if i := slices.IndexFunc(verb.Children, func(n *kong.Node) bool { return n.Name == word }); i >= 0 {
			verb = verb.Children[i]
		}
		previous = word
	}
	words := slices.Compact(candidates(verb, previous, partial))
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, partial) })
}

// candidates lists the words of the kind that partial starts: values, flags, verbs or arguments.
func candidates(verb *kong.Node, previous, partial string) (words []string) {
	flags := slices.Concat(verb.AllFlags(true)...)
	name, rest, joined := strings.Cut(partial, "=")
	if flag := flagWithValue(flags, name); joined && flag != nil {
		for _, value := range values(verb, flag.Value, rest) {
			words = append(words, name+"="+value)
		}
		return words
	}
	if flag := flagWithValue(flags, previous); flag != nil {
		return values(verb, flag.Value, partial)
	}
	switch {
	case strings.HasPrefix(partial, "-") || len(verb.Children)+len(verb.Positional) == 0:
		for _, f := range flags {
			words = append(words, "--"+f.Name)
		}
	case len(verb.Children) > 0:
		for _, child := range verb.Children {
			words = append(words, child.Name)
		}
	default:
		words = values(verb, verb.Positional[0], partial)
	}
	return words
}

// flagWithValue returns the flag that a word names, if that takes a value.
func flagWithValue(flags []*kong.Flag, word string) *kong.Flag {
	for _, f := range flags {
		if "--"+f.Name == word && !f.IsBool() {
			return f
		}
	}
	return nil
}

// values lists what a flag or an argument may be.
func values(verb *kong.Node, v *kong.Value, partial string) []string {
	if choices := choicesOf(v); len(choices) > 0 {
		return choices
	}
	demos, results := salamander.Lab{}.Names()
	switch v.Name {
	case "only":
		return partsOf(verb.Name, func(flag string) bool { return flag == "problem" })
	case "model":
		return local.Models()
	case "demo", "prompt", "inputs":
		return slices.Concat(demos, results, []string{"starter:demos:", "gsm8k:train:", "paper:demos:"}, paths(partial))
	case "result":
		return append(results, paths(partial)...)
	case "data", "pool":
		return append(salamander.DataNames(), paths(partial)...)
	case "file", "out", "results":
		return paths(partial)
	}
	return nil
}

// paths lists the folder that partial is in, less hidden files.
func paths(partial string) (found []string) {
	dir, _ := filepath.Split(partial)
	entries, _ := os.ReadDir(dir + ".") // no folder means no paths
	for _, e := range entries {
		switch {
		case strings.HasPrefix(e.Name(), "."):
		case e.IsDir():
			found = append(found, dir+e.Name()+"/")
		default:
			found = append(found, dir+e.Name())
		}
	}
	return found
}
