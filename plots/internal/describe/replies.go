package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Cell is an expression's value on a problem, with two replies that differ only in that expression.
type Cell struct {
	Of                  *result.Attribution
	Problem, Expression int // indices
	Value               float64
	With, Without       result.Reply
}

// CellAt looks a cell up. The result must hold the problem's replies.
func CellAt(a *result.Attribution, problem, expression int) Cell {
	p := a.Problems[problem]
	contrast := p.Contrasts[expression]
	return Cell{
		Of:         a,
		Problem:    problem,
		Expression: expression,
		Value:      p.Values[expression],
		With:       p.Replies[contrast.With],
		Without:    p.Replies[contrast.Without],
	}
}

// Replies describes a cell as a result of its own, with a header's warnings.
func Replies(c Cell, h *result.Header) view.Document {
	d := view.Document{Title: "Replies"}
	d.Pairs = []view.SideBySide{c.sideBySide()}
	d.Warnings = warnings(h)
	return d
}

func (c Cell) sideBySide() view.SideBySide {
	p := c.Of.Problems[c.Problem]
	text := view.OneLine(c.Of.Expressions[c.Expression].Text)
	title := fmt.Sprintf("Part %d (%s) on problem %s: %+.3f", c.Expression+1, text, p.ID, c.Value)
	example := result.Example{Question: p.Question, Gold: p.Gold, With: c.With, Without: c.Without}
	return sideBySide(title, c.Of.Reward, example)
}

func sideBySide(title, reward string, e result.Example) view.SideBySide {
	side := func(heading string, r result.Reply) view.Side {
		described := reply(reward, r)
		return view.Side{Heading: fmt.Sprintf("%s (%s)", heading, described.Summary), Text: described.Text}
	}
	return view.SideBySide{
		Title:    title,
		Subtitle: fmt.Sprintf("%s (answer %s)", e.Question, e.Gold),
		Left:     side("With it", e.With),
		Right:    side("Without it", e.Without),
	}
}

// extremeCells are those of the highest value above 0 and the lowest below it, among the cells with replies.
func extremeCells(a *result.Attribution) []view.SideBySide {
	var highest, lowest Cell
	for k, p := range a.Problems {
		if len(p.Contrasts) == 0 {
			continue
		}
		for i, v := range p.Values {
			if v > highest.Value {
				highest = CellAt(a, k, i)
			}
			if v < lowest.Value {
				lowest = CellAt(a, k, i)
			}
		}
	}
	var found []view.SideBySide
	for _, c := range []Cell{highest, lowest} {
		if c.Value != 0 {
			found = append(found, c.sideBySide())
		}
	}
	return found
}

// allReplies are what clicks on the heat map of values show.
func allReplies(a *result.Attribution) *view.Replies {
	all := new(view.Replies)
	for _, e := range a.Expressions {
		all.Rows = append(all.Rows, e.Text)
	}
	for _, p := range a.Problems {
		column := view.ColumnReplies{Title: fmt.Sprintf("Problem %s (answer %s): %s", p.ID, p.Gold, p.Question)}
		for _, c := range p.Contrasts {
			column.Contrasts = append(column.Contrasts, view.Contrast{With: c.With, Without: c.Without})
		}
		for _, r := range p.Replies {
			column.Replies = append(column.Replies, reply(a.Reward, r))
		}
		all.Columns = append(all.Columns, column)
	}
	return all
}

func reply(reward string, r result.Reply) view.Reply {
	var present []string
	for _, i := range r.Coalition {
		present = append(present, fmt.Sprint(i+1))
	}
	if len(present) > 64 {
		present = []string{fmt.Sprint(len(present), " parts")}
	}
	summary := fmt.Sprintf("reward %.3f", r.Reward)
	if r.Coalition != nil {
		summary = "present: " + cmp.Or(strings.Join(present, ", "), "none") + "; " + summary
	}
	if reward == "likelihood" {
		return view.Reply{Summary: summary, Text: "(The reference solution was scored, so there is no reply.)"}
	}
	switch {
	case r.Correct:
		summary += "; right"
	case r.Answer == "":
		summary += "; no answer"
	default:
		summary += "; wrong, " + r.Answer
	}
	return view.Reply{Summary: summary, Text: r.Text}
}
