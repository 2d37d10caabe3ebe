package salamander

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/resultfile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/demofile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// LoadDemo reads a file (text, JSON Lines, JSON, YAML or CSV), a name given to [Lab.Save],
// or rows such as "gsm8k:train:1126" or "starter:demos:3,8".
// A result stands for its demo, which for [Lab.Refine] and [Lab.Choose] is the one that they recommend.
// The demo takes in the system prompt that the result was measured with, unless another is given.
// Of one that holds several, "FILE.json#2" or "NAME#2" is the second.
func (l Lab) LoadDemo(ctx context.Context, source string, options *DemoOptions) (*Demo, error) {
	l, _ = l.withUse()
	o := orDefault(options)
	if prompt.PlaysIn(l.System, o.Players) {
		o.System = cmp.Or(o.System, l.System)
	}
	var from origin
	var loading Header
	d, err := o.build(func(players string) (p *prompt.Demo, err error) {
		data := l.catalogue(loading.warn)
		reader := demofile.Reader{Players: players, Labels: o.Labels, AsText: l.ShotsAs == asText}
		reader.Rows = func(name string) ([]dataset.Problem, error) { return data.Problems(ctx, name) }
		p, from, err = l.findDemo(ctx, source, reader, loading.warn)
		if err != nil || l.System != "" || o.System != "" {
			return p, err
		}
		return from.withSystem(p, players, source)
	})
	if err != nil {
		return nil, err
	}
	d.Name = cmp.Or(from.name, source)
	if source != d.Name {
		d.Source = source
	}
	d.inherit(loading.Warnings)
	return d, nil
}

func (l Lab) findDemo(
	ctx context.Context, source string, reader demofile.Reader, warn notice.Warn,
) (*prompt.Demo, origin, error) {
	path := source
	if file, predictor, named := strings.Cut(source, ".json#"); named && !files.Exists(source) {
		path, reader.Predictor = file+".json", predictor
	}
	if files.Exists(path) {
		p, from, err := readDemo(path, reader, warn)
		from.name = cmp.Or(from.name, filepath.Base(source))
		return p, from, err
	}
	if name, number, numbered := strings.Cut(source, "#"); numbered {
		if path, saved := l.savedPath(savedResults, name); saved {
			reader.Predictor = number
			return readDemo(path, reader, warn)
		}
	}
	for _, folder := range []string{savedDemos, savedResults} {
		if path, saved := l.pathToLoad(folder, source); saved {
			return readDemo(path, reader, warn)
		}
	}
	if strings.Contains(source, ":") {
		p, err := l.catalogue(warn).Demo(ctx, source, reader.Players)
		return p, origin{}, err
	}
	saved := ""
	if demos, _ := l.Names(); len(demos) > 0 {
		saved = " (" + strings.Join(demos, ", ") + ")"
	}
	return nil, origin{}, fmt.Errorf(
		"%q is not a file, a saved demo%s, or rows such as gsm8k:train:1126 or starter:demos:11", source, saved)
}

// An origin is what a stored result says of its demo: its name, and the system prompt that was sent beside it.
type origin struct{ name, system string }

// withSystem returns the whole prompt that was measured.
func (o origin) withSystem(p *prompt.Demo, players, source string) (*prompt.Demo, error) {
	switch {
	case strings.TrimSpace(o.system) == "" || p.HasSystem(o.system):
		return p, nil
	case p.System > 0:
		return nil, option.Bad("%s was measured with --system %q above its demo's own; give that again", source, o.system)
	}
	return p.WithSystem(o.system, players)
}

func readDemo(path string, reader demofile.Reader, warn notice.Warn) (p *prompt.Demo, from origin, err error) {
	file, err := dataset.ReadFile(path)
	if err != nil {
		return nil, origin{}, err
	}
	file.Warn(warn)
	switch text := strings.TrimSpace(file.Text); {
	case text == "" || text == "[]" || text == "{}":
		err = prompt.ErrEmpty
	case file.Format == dataset.JSON && isResult(file.Text):
		p, from, err = storedDemo(file.Text, reader.Players, reader.Predictor)
	default:
		reader.Dir = filepath.Dir(path)
		p, err = reader.Parse(file.Text, file.Format)
	}
	if err != nil {
		return nil, origin{}, fmt.Errorf("%s: %w", path, err)
	}
	return p, from, nil
}

func isResult(text string) bool {
	h, _ := resultfile.ParseHeader([]byte(text))
	return h.Kind != ""
}

// storedDemo reads a saved demo, or the demo of a result. Its players stand unless others are asked for.
func storedDemo(text, players, number string) (*prompt.Demo, origin, error) {
	r, err := parseResult([]byte(text))
	if err != nil {
		return nil, origin{}, err
	}
	d, system, err := heldDemo(r, number)
	if err != nil {
		return nil, origin{}, err
	}
	p, err := d.parsed()
	if err != nil {
		return nil, origin{}, err
	}
	for _, w := range d.Warnings {
		if slices.Contains(demofile.WarningCodes, w.Code) {
			p.Warn(w.Code, "%s", w.Message)
		}
	}
	if option.WithoutAuto(players) != "" {
		err = p.ChoosePlayers(p.Marks(), players)
	}
	return p, origin{d.Name, system}, err
}

// demoIn returns the demo that a result stands for, or nil, and the system prompt that was sent beside it.
func demoIn(r Result) (d *Demo, system string) {
	switch r := r.(type) {
	case *Demo:
		return r, ""
	case *Attribution:
		return r.Demo, r.Decoding.System
	case *Decisions:
		return r.Demo, r.Decoding.System
	case *Trace:
		return r.Demo, r.Decoding.System
	case *Evaluation:
		return r.Demo, r.Decoding.System
	case *Convergence:
		return r.Demo, r.Decoding.System
	case *Perturbation:
		return r.Attribution.Demo, r.Decoding.System
	case *Choice:
		return r.Demo, r.Decoding.System
	case *Refinement:
		if r.Original.System == strings.TrimSpace(r.Decoding.System) { // it was in the demo, and an edit may have cut it
			return r.Recommended, ""
		}
		return r.Recommended, r.Decoding.System
	}
	return nil, ""
}
