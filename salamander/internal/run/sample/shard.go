package sample

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
)

// A shard is every count-th problem of a window, from first.
type shard struct {
	name         string
	first, count int
}

// parseShard reads "i/n". Job arrays count from 0 or from 1, so 0/n is n/n.
func parseShard(name string) (shard, error) {
	before, after, _ := strings.Cut(cmp.Or(name, "1/1"), "/")
	index, badIndex := strconv.Atoi(strings.TrimSpace(before))
	count, badCount := strconv.Atoi(strings.TrimSpace(after))
	if badIndex != nil || badCount != nil || count < 1 || index < 0 || index > count {
		return shard{}, option.Bad("--shard is %q; it must look like 2/8, for the second of eight", name)
	}
	return shard{name: name, first: cmp.Or(index, count) - 1, count: count}, nil
}

func (s shard) take(window []Problem) ([]Problem, error) {
	if s.count == 1 {
		return window, nil
	}
	if s.count > len(window) {
		return nil, option.Bad("--shard %s needs at least %d problems, and there are %d; "+
			"use fewer shards or a higher --limit", s.name, s.count, len(window))
	}
	var taken []Problem
	for k := s.first; k < len(window); k += s.count {
		taken = append(taken, window[k])
	}
	return taken, nil
}
