package saved

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/catalogue"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/demofile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Demo reads a file, a saved name or rows of a data set.
func (h Home) Demo(
	ctx context.Context, source string, reader demofile.Reader, data catalogue.Catalogue,
) (*prompt.Demo, Origin, error) {
	path := source
	if file, predictor, named := strings.Cut(source, ".json#"); named && !files.Exists(source) {
		path, reader.Predictor = file+".json", predictor
	}
	if files.Exists(path) {
		p, from, err := readDemo(path, reader)
		from.Name = cmp.Or(from.Name, filepath.Base(source))
		return p, from, err
	}
	if name, number, numbered := strings.Cut(source, "#"); numbered {
		if path, saved := h.path(resultsFolder, name); saved {
			reader.Predictor = number
			return readDemo(path, reader)
		}
	}
	for _, folder := range []string{demosFolder, resultsFolder} {
		if path, saved := h.pathToLoad(folder, source); saved {
			return readDemo(path, reader)
		}
	}
	if strings.Contains(source, ":") {
		p, err := data.Demo(ctx, source, reader.Players)
		return p, Origin{}, err
	}
	saved := ""
	if demos, _ := h.Names(); len(demos) > 0 {
		saved = " (" + strings.Join(demos, ", ") + ")"
	}
	return nil, Origin{}, fmt.Errorf(
		"%q is not a file, a saved prompt%s, or rows such as gsm8k:train:1126 or starter:demos:11", source, saved)
}

// An Origin is what a stored result says of its demo: its name, and the system prompt that was sent beside it.
type Origin struct{ Name, System string }

// WithSystem returns the whole prompt that was measured.
func (o Origin) WithSystem(p *prompt.Demo, players, source string) (*prompt.Demo, error) {
	switch {
	case strings.TrimSpace(o.System) == "" || p.HasSystem(o.System):
		return p, nil
	case p.System > 0:
		return nil, option.Bad("%s was measured with --system %q above its prompt's own; give that again", source, o.System)
	}
	return p.WithSystem(o.System, players)
}

func readDemo(path string, reader demofile.Reader) (p *prompt.Demo, from Origin, err error) {
	file, err := dataset.ReadFile(path)
	if err != nil {
		return nil, Origin{}, err
	}
	switch text := strings.TrimSpace(file.Text); {
	case text == "" || text == "[]" || text == "{}":
		err = prompt.ErrEmpty
	case file.Format == dataset.JSON && IsResult(file.Text):
		p, from, err = storedDemo(file.Text, reader.Players, reader.Predictor)
	default:
		reader.Path = path
		p, err = reader.Parse(file.Text, file.Format)
	}
	if err != nil {
		return nil, Origin{}, fmt.Errorf("%s: %w", path, err)
	}
	return p, from, nil
}

// storedDemo reads a saved demo, or the demo of a result. Its players stand unless others are asked for.
func storedDemo(text, players, number string) (*prompt.Demo, Origin, error) {
	r, err := Parse([]byte(text))
	if err != nil {
		return nil, Origin{}, err
	}
	held, err := heldDemo(r, number)
	d := held.Demo
	if err != nil {
		return nil, Origin{}, err
	}
	p, err := result.PromptOf(d)
	if err != nil {
		return nil, Origin{}, err
	}
	if option.WithoutAuto(players) != "" {
		err = p.ChoosePlayers(p.Marks(), players)
	}
	return p, Origin{Name: d.Name, System: held.System}, err
}

// heldDemo returns the demo that a result stands for, or for "FILE.json#N" the N-th of those that it holds.
func heldDemo(r result.Result, number string) (result.HeldDemo, error) {
	held, kind := result.HeldDemos(r), r.Head().Kind
	n, _ := strconv.Atoi(number) // 0 if it is no number
	if r, isRefinement := r.(*result.Refinement); isRefinement && number != "" && r.Frontier != nil {
		held = lists.Map(r.Frontier, func(p result.Point) result.HeldDemo { return r.Held(p.Demo) })
	}
	switch {
	case len(held) == 0:
		return result.HeldDemo{}, fmt.Errorf("a result of %s holds no prompt", kind)
	case len(held) == 1 && number == "":
		return held[0], nil
	case len(held) == 1 && n != 1:
		return result.HeldDemo{}, fmt.Errorf("this result holds one prompt, so leave out #%s", number)
	case n < 1 || n > len(held):
		return result.HeldDemo{}, fmt.Errorf("this result of %s holds %d prompts; name FILE.json#1 to FILE.json#%[2]d",
			kind, len(held))
	}
	return held[n-1], nil
}
