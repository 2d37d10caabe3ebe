package salamander

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// LoadDemo reads a file (text, JSON Lines, JSON, YAML or CSV), a name given to [Lab.Save],
// or rows such as "gsm8k:train:1126" or "starter:demos:3,8".
func (l Lab) LoadDemo(ctx context.Context, source string, options *DemoOptions) (*Demo, error) {
	players, err := options.players()
	if err != nil {
		return nil, err
	}
	var d *Demo
	switch path, saved := l.savedPath(savedDemos, source); {
	case files.Exists(source):
		if d, err = readDemo(source, players); err == nil {
			d.Name = cmp.Or(d.Name, filepath.Base(source))
		}
	case saved:
		d, err = readDemo(path, players)
	case strings.Contains(source, ":"):
		if d, err = l.demoFromRows(ctx, source, players); err == nil {
			d.Name = source
		}
	default:
		err = fmt.Errorf("%q is not a file, a saved demo, or rows such as gsm8k:train:1126 or starter:demos:11", source)
	}
	return d, err
}

func readDemo(path, players string) (d *Demo, err error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	switch format := dataset.FormatOf(path, text); {
	case format == "":
		d, err = newDemo(prompt.Parse(text, players))
	case format == dataset.JSON && isResult(text):
		d, err = storedDemo(text, players)
	default:
		d, err = newDemo(dataset.Demo(text, format, players))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

func isResult(text string) bool {
	var h Header
	return json.Unmarshal([]byte(text), &h) == nil && h.Format > 0 && h.Kind != ""
}

// storedDemo reads a saved demo, or the demo of a result. Its players stand unless others are asked for.
func storedDemo(text, players string) (*Demo, error) {
	r, err := parseResult([]byte(text))
	if err != nil {
		return nil, err
	}
	var d *Demo
	switch r := r.(type) {
	case *Demo:
		d = r
	case *Attribution:
		d = r.Demo
	case *Evaluation:
		d = r.Demo
	case *Convergence:
		d = r.Demo
	case *Perturbation:
		d = r.Attribution.Demo
	default:
		return nil, fmt.Errorf("a result of %s holds no demo", r.Head().Kind)
	}
	if withoutAuto(players) == "" {
		return d, nil
	}
	p, err := d.parsed()
	if err == nil {
		err = p.ChoosePlayers(p.Players, players)
	}
	other, err := newDemo(p, err)
	if err == nil {
		other.Name = d.Name
	}
	return other, err
}

func (l Lab) demoFromRows(ctx context.Context, source, players string) (*Demo, error) {
	var pairs []prompt.Pair
	var problems Problems
	var warnings []Warning
	for part := range strings.SplitSeq(source, ",") {
		name, row := "", strings.TrimSpace(part)
		if i := strings.LastIndex(row, ":"); i >= 0 {
			name, row = row[:i], row[i+1:]
		}
		n, err := strconv.Atoi(row)
		if err != nil || name == "" && problems.Name == "" {
			return nil, fmt.Errorf("%q is not a file, and does not end in a row number as gsm8k:train:1126 does", part)
		}
		if name != "" && name != problems.Name {
			if problems, err = l.LoadProblems(ctx, name); err != nil {
				return nil, err
			}
			warnings = append(warnings, problems.Warnings...)
		}
		if n < 1 || n > len(problems.Rows) {
			return nil, fmt.Errorf("%s has rows 1 to %d, and no row %d", problems.Name, len(problems.Rows), n)
		}
		pairs = append(pairs, dataset.Problem(problems.Rows[n-1]).Shot())
	}
	d, err := newDemo(prompt.Build("", pairs, prompt.DefaultLayout, cmp.Or(withoutAuto(players), prompt.Expressions)))
	if err == nil {
		d.Warnings = append(d.Warnings, warnings...)
	}
	return d, err
}
