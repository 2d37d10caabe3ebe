package tabular

import (
	"fmt"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// Lengths are in points.
const (
	fontSize = 8
	// columnWidth is three inches, which is a little under the narrowest usual column, ACL's. A page has two.
	columnWidth = 216
	pageWidth   = 2 * columnWidth
	columnGap   = 5
	// mostLines keeps a tabular within a page.
	mostLines = 55
)

// A layout is the columns of a table, side by side.
type layout []column

func (l layout) total(width func(column) float64) float64 {
	sum := columnGap * float64(len(l)-1)
	for _, c := range l {
		sum += width(c)
	}
	return sum
}

func (l layout) leastWidth() float64 { return l.total(func(c column) float64 { return c.least }) }

func (l layout) width() float64 { return l.total(func(c column) float64 { return c.width }) }

// layoutOf fits a table to a paper's column if it can, and else to the page, or to the least width that holds it.
func layoutOf(t *view.Table) layout {
	all := layout(columnsOf(t))
	if all.leastWidth() <= columnWidth {
		return all.fitted(columnWidth)
	}
	return all.fitted(pageWidth)
}

// fitted shares the line out a point at a time: first so that cells need not wrap, and then so that headers need not.
func (l layout) fitted(line float64) layout {
	l = slices.Clone(l)
	for i := range l {
		l[i].width = l[i].least
	}
	spare := line - l.width()
	for _, goal := range []func(column) float64{
		func(c column) float64 { return c.snug },
		func(c column) float64 { return c.natural },
	} {
		for grew := true; grew; {
			grew = false
			for i := range l {
				if spare >= 1 && l[i].width < goal(l[i]) {
					l[i].width++
					spare--
					grew = true
				}
			}
		}
	}
	return l
}

// linesOf is about how many lines a row takes.
func (l layout) linesOf(row int) int {
	lines := 1
	for _, c := range l {
		lines = max(lines, int(math.Ceil(c.cells[row].width()/max(1, c.width))))
	}
	return lines
}

// specification gives the text that is most cramped whatever a wider line has to spare.
func (l layout) specification() string {
	cramped, lack := -1, 0.0
	for i, c := range l {
		if !c.numeric && c.snug-c.width > lack {
			cramped, lack = i, c.snug-c.width
		}
	}
	var letters string
	for i, c := range l {
		switch {
		case i == cramped:
			letters += fmt.Sprintf(`p{\dimexpr\linewidth-%gpt\relax}`, l.width()-c.width)
		case c.wraps():
			letters += fmt.Sprintf("p{%gpt}", c.width)
		case c.numeric:
			letters += "r"
		default:
			letters += "l"
		}
	}
	return "@{}" + letters + "@{}"
}
