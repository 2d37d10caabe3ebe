package plots

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A markedText is a demo cut into whiteboard and expressions.
type markedText struct {
	Pieces  []piece
	largest float64 // 0 for a demo without values
}

type piece struct {
	Text   string
	Number int // of an expression, from 1
	Tip    string
	Change string // in a diff
	share  float64
}

const (
	deleted  = "-"
	inserted = "+"
)

// Text on a stronger colour would be hard to read.
const textShade = 0.62

// Colour is the piece's background, for the template.
func (p piece) Colour() string { return css(shade(p.share, textShade)) }

// textChart colours a demo's expressions by their values, which may be nil.
func textChart(d *salamander.Demo, values []salamander.ExpressionValue) *Chart {
	m := new(markedText)
	for _, v := range values {
		m.largest = max(m.largest, math.Abs(v.Mean))
	}
	at := 0
	for i, e := range d.Expressions {
		text := strings.TrimRight(e.Text, " \n") // a step or a shot takes the space after it along
		p := piece{Text: Printable(text), Number: i + 1, share: 0.4}
		if values != nil {
			p.share, p.Tip = values[i].Mean/cmp.Or(m.largest, 1), valueTip(values[i])
		}
		m.Pieces = append(m.Pieces, piece{Text: Printable(d.Text[at:e.Start])}, p)
		at = e.Start + len(text)
	}
	m.Pieces = append(m.Pieces, piece{Text: Printable(strings.TrimRight(d.Text[at:], " \n"))})
	c := &Chart{Name: "text", marked: m, still: m.still}
	if m.largest > 0 {
		c.Caption = fmt.Sprintf("Blue helps and orange hurts. The strongest colour is a mean value of ±%.2g.", m.largest)
	}
	return c
}

var wordOrBreak = regexp.MustCompile(`\n| +|[^ \n]{1,24}`)

func (m *markedText) still(width vg.Length) (vg.Length, func(draw.Canvas)) {
	const margin, leading = 3, 12
	type placed struct {
		piece
		x, width vg.Length
		line     int
		raised   bool
	}
	style, small := textStyle(fontSize), textStyle(fontSize-2.5)
	var words []placed
	x, line := vg.Length(margin), 0
	for _, p := range m.Pieces {
		// An expression stays on one line if it can.
		if w := style.Width(p.Text) + 8; p.Number > 0 && x+w > width-margin && w < width/2 {
			x, line = margin, line+1
		}
		for _, word := range wordOrBreak.FindAllString(strings.ReplaceAll(p.Text, "\t", "  "), -1) {
			w := style.Width(word)
			if word == "\n" || x+w > width-margin {
				if x, line = margin, line+1; strings.TrimSpace(word) == "" {
					continue
				}
			}
			p.Text = word
			words, x = append(words, placed{p, x, w, line, false}), x+w
		}
		if p.Number > 0 {
			p.Text = fmt.Sprintf("(%d)", p.Number) // bare, it would read as a power
			words = append(words, placed{p, x + 0.7, small.Width(p.Text), line, true})
			x += small.Width(p.Text) + 1
		}
	}
	height := vg.Length(leading*(line+1) + 2*margin)
	if m.largest > 0 {
		height += leading
	}
	return height, func(c draw.Canvas) {
		bottom := func(w placed) vg.Length { return c.Max.Y - margin - vg.Length(leading*(w.line+1)) + 2 }
		for _, w := range words {
			if w.Number > 0 && !w.raised {
				fill(c, onWhite(shade(w.share, textShade)), w.x-0.4, bottom(w)-0.8, w.x+w.width+0.4, bottom(w)+9.2)
			}
		}
		for _, w := range words {
			if w.raised {
				c.FillText(small, vg.Point{X: w.x, Y: bottom(w) + 4}, w.Text)
			} else if strings.TrimSpace(w.Text) != "" {
				c.FillText(style, vg.Point{X: w.x, Y: bottom(w)}, w.Text)
			}
			if w.Change == deleted && !w.raised {
				c.StrokeLine2(draw.LineStyle{Color: style.Color, Width: 0.4}, w.x, bottom(w)+3.8, w.x+w.width, bottom(w)+3.8)
			}
		}
		if m.largest > 0 {
			low, high := valueEnds(m.largest)
			drawLegend(c, vg.Point{X: width - margin, Y: margin}, low, high, textShade)
		}
	}
}
