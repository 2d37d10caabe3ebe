// Package catalogue finds problems by a file's path or a data set's name, and makes demos of their rows.
package catalogue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/planted"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/published"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/starter"
)

// A Catalogue knows where published data sets are kept.
type Catalogue struct {
	Home    string // empty for the default
	Offline bool
	Warn    notice.Warn
}

// Names lists the data sets that are known by name.
func Names() []string {
	names := []string{"starter", "starter:demos", "paper:demos"}
	for level := range starter.Levels {
		names = append(names, fmt.Sprint("starter:level", level+1))
	}
	for _, c := range planted.Cases {
		names = append(names, c.Name)
	}
	return append(names, dataset.PublishedNames()...)
}

// Problems reads a file, or one of [Names]. A published data set without a split means its test split.
func (c Catalogue) Problems(ctx context.Context, source string) ([]dataset.Problem, error) {
	return c.Read(ctx, source, dataset.Reading{})
}

// Read is [Catalogue.Problems], with what the user says about the file.
func (c Catalogue) Read(ctx context.Context, source string, reading dataset.Reading) ([]dataset.Problem, error) {
	name := strings.ToLower(source)
	if slices.Contains(Names(), name+":test") {
		name += ":test"
	}
	switch {
	case files.Exists(source):
		return dataset.Load(source, reading, c.Warn)
	case !slices.Contains(Names(), name):
		return nil, fmt.Errorf("%q is not a file, or one of %s", source, strings.Join(Names(), ", "))
	case slices.Contains(dataset.PublishedNames(), name):
		return c.published(ctx, name, reading)
	case reading != dataset.Reading{AnyGold: reading.AnyGold}:
		return nil, option.Bad("--columns, --where and --skip-bad are for a file or a published set, and %s is built in; "+
			"name one with --data", source)
	case name == "starter:demos":
		return starter.Demos()
	case name == "paper:demos":
		return published.Demos()
	case planted.Named(name) != nil:
		return planted.Named(name).Problems(), nil
	case name == "starter":
		return starter.Problems(0), nil
	}
	level, err := strconv.Atoi(strings.TrimPrefix(name, "starter:level"))
	return starter.Problems(0)[(level-1)*starter.PerLevel:][:starter.PerLevel], err
}

func (c Catalogue) published(ctx context.Context, name string, reading dataset.Reading) ([]dataset.Problem, error) {
	home, err := files.Home(c.Home)
	if err != nil {
		return nil, err
	}
	return dataset.Published(ctx, name, home, c.Offline, reading, c.Warn)
}

// Demo lays out a planted demo, or rows such as "gsm8k:train:1126" or "starter:demos:3,8", as shots.
func (c Catalogue) Demo(ctx context.Context, source, players string) (*prompt.Demo, error) {
	pairs, err := c.shots(ctx, source)
	if err != nil {
		return nil, err
	}
	return prompt.Build("", pairs, prompt.DefaultLayout, cmp.Or(option.WithoutAuto(players), prompt.Expressions))
}

func (c Catalogue) shots(ctx context.Context, source string) ([]prompt.Pair, error) {
	if p := planted.Named(strings.ToLower(source)); p != nil {
		return p.Pairs(), nil
	}
	var pairs []prompt.Pair
	var data string // a part that names none has the one before it
	var rows []dataset.Problem
	for part := range strings.SplitSeq(source, ",") {
		name, number := splitRow(strings.TrimSpace(part))
		row, err := strconv.Atoi(number)
		if err != nil || name == "" && data == "" {
			return nil, fmt.Errorf("%q is not a file, and does not end in a row number as gsm8k:train:1126 does", part)
		}
		if name != "" && name != data {
			data = name
			rows, err = c.Problems(ctx, data)
			if err != nil {
				return nil, err
			}
		}
		if row < 1 || row > len(rows) {
			return nil, fmt.Errorf("%s has rows 1 to %d, and no row %d", data, len(rows), row)
		}
		pairs = append(pairs, rows[row-1].Shot())
	}
	return pairs, nil
}

func splitRow(part string) (name, number string) {
	colon := strings.LastIndex(part, ":")
	if colon < 0 {
		return "", part
	}
	return part[:colon], part[colon+1:]
}
