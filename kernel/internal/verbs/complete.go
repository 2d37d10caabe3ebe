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
	node := parser.Model.Node
	for _, word := range earlier {
		if i := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word }); i >= 0 {
			node = node.Children[i]
		}
	}
	flags := slices.Concat(node.AllFlags(true)...)
	valueOf := func(word string) int {
		return slices.IndexFunc(flags, func(f *kong.Flag) bool { return "--"+f.Name == word && !f.IsBool() })
	}
	var words []string
	name, rest, joined := strings.Cut(partial, "=")
	switch {
	case joined && valueOf(name) >= 0:
		for _, value := range values(flags[valueOf(name)].Value, rest) {
			words = append(words, name+"="+value)
		}
	case len(earlier) > 0 && valueOf(earlier[len(earlier)-1]) >= 0:
		words = values(flags[valueOf(earlier[len(earlier)-1])].Value, partial)
	case strings.HasPrefix(partial, "-") || len(node.Children)+len(node.Positional) == 0:
		for _, f := range flags {
			words = append(words, "--"+f.Name)
		}
	case len(node.Children) > 0:
		for _, child := range node.Children {
			words = append(words, child.Name)
		}
	default:
		words = values(node.Positional[0], partial)
	}
	return slices.DeleteFunc(slices.Compact(words), func(word string) bool { return !strings.HasPrefix(word, partial) })
}

func values(v *kong.Value, partial string) []string {
	if choices := v.Tag.Get("choices"); choices != "" {
		return strings.Split(choices, ",")
	}
	demos, results := salamander.Lab{}.Names()
	switch v.Name {
	case "model":
		return local.Models()
	case "demo":
		return slices.Concat(demos, results, []string{"starter:demos:", "gsm8k:train:", "paper:demos:"}, paths(partial))
	case "result", "first", "second":
		return append(results, paths(partial)...)
	case "data", "pool":
		return append(salamander.DataNames(), paths(partial)...)
	case "file", "out", "results":
		return paths(partial)
	}
	return nil
}

func paths(partial string) (found []string) {
	dir, _ := filepath.Split(partial)
	entries, _ := os.ReadDir(dir + ".") // no folder means no paths
	for _, e := range entries {
		if name := dir + e.Name(); e.IsDir() && e.Name()[0] != '.' {
			found = append(found, name+"/")
		} else if e.Name()[0] != '.' {
			found = append(found, name)
		}
	}
	return found
}
