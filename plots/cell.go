package plots

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Cell is one cell of an attribution's heat map. It can be shown like any result, with the replies behind it.
type Cell struct {
	result.Header
	Problem    string       `json:"problem"`
	Expression int          `json:"expression"` // from 0
	Value      float64      `json:"value"`
	With       result.Reply `json:"with"`
	Without    result.Reply `json:"without"`

	of           *salamander.Attribution
	problemIndex int
}

// CellOf returns the cell of a problem's id and an expression, which counts from 0.
func CellOf(a *salamander.Attribution, problem string, expression int) (*Cell, error) {
	if err := describe.Check(a); err != nil {
		return nil, err
	}
	if !a.HasValues() {
		return nil, errors.New("this result has no values by problem; attribute gives them with --budget")
	}
	index := slices.IndexFunc(a.Problems, func(p result.ProblemValues) bool { return p.ID == problem })
	if index < 0 {
		return nil, fmt.Errorf("the result has no problem %q; its first is %q", problem, a.Problems[0].ID)
	}
	if expression < 0 || expression >= len(a.Expressions) {
		return nil, fmt.Errorf("the prompt has no such part; it has %d", len(a.Expressions))
	}
	if len(a.Problems[index].Contrasts) == 0 {
		return nil, fmt.Errorf("a result holds the replies of its first 200 problems only, and %q is not among them; "+
			"the cache has the rest, so use --skip", problem)
	}
	found := describe.CellAt(a, index, expression)
	return &Cell{
		Header:       result.NewHeader("cell"),
		Problem:      problem,
		Expression:   expression,
		Value:        found.Value,
		With:         found.With,
		Without:      found.Without,
		of:           a,
		problemIndex: index,
	}, nil
}

func (c *Cell) document() (view.Document, error) {
	if c == nil || c.of == nil {
		return view.Document{}, describe.ErrNotOurs
	}
	cell := describe.Cell{
		Of:         c.of,
		Problem:    c.problemIndex,
		Expression: c.Expression,
		Value:      c.Value,
		With:       c.With,
		Without:    c.Without,
	}
	return describe.Replies(cell, c.Head()), nil
}
