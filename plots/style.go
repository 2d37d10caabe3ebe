package plots

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Colour-blind readers can tell blue from orange.
var (
	blue   = color.NRGBA{0x1a, 0x85, 0xc8, 0xff}
	orange = color.NRGBA{0xe0, 0x70, 0x10, 0xff}
	grey   = color.NRGBA{0x88, 0x88, 0x88, 0xff}
)

// palette tells series apart. After the first two, it follows Okabe and Ito's.
var palette = []color.NRGBA{blue, orange, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, {0xb8, 0xa0, 0x00, 0xff}, grey}

// shade colours a share of the largest value, from −1 to 1. It is translucent, so it suits light and dark pages.
func shade(share, strongest float64) color.NRGBA {
	c := blue
	if share < 0 {
		c = orange
	} else if share == 0 {
		c = grey
	}
	c.A = uint8(255 * (0.12 + (strongest-0.12)*min(1, math.Abs(share))))
	return c
}

// onWhite makes a colour opaque, since print formats handle transparency unevenly.
func onWhite(c color.NRGBA) color.NRGBA {
	mix := func(v uint8) uint8 { return uint8(255 - (255-int(v))*int(c.A)/255) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 0xff}
}

func css(c color.NRGBA) string {
	return fmt.Sprintf("rgba(%d,%d,%d,%.2f)", c.R, c.G, c.B, float64(c.A)/255)
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

const fontSize = 8

func newPlot() *plot.Plot {
	p := plot.New()
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = textStyle(fontSize).Font, textStyle(fontSize-0.5).Font
		axis.Padding, axis.Tick.Length, axis.Label.Padding = 2, 2, 3
	}
	p.Y.Width, p.Y.Tick.Length, p.Y.Padding = 0, 0, 1
	return p
}

// rowTicks label the rows of a still from the top down, in at most two fifths of its width.
func rowTicks(labels []string, width vg.Length) plot.ConstantTicks {
	style := textStyle(fontSize - 0.5)
	ticks := make([]plot.Tick, len(labels))
	for i, label := range labels {
		ticks[i] = plot.Tick{Value: float64(-i), Label: shorten(label, 80)}
		for n := 79; n > 4 && style.Width(ticks[i].Label) > 0.4*width; n-- {
			ticks[i].Label = shorten(label, n)
		}
	}
	return ticks
}

// shorten makes one line of at most n characters.
func shorten(s string, n int) string {
	runes := []rune(oneLine(s))
	if len(runes) <= n {
		return string(runes)
	}
	return string(runes[:n-1]) + "…"
}

func oneLine(s string) string { return strings.Join(strings.Fields(Printable(s)), " ") }

// roundTicks puts about n labelled ticks at round numbers.
type roundTicks float64

func (n roundTicks) Ticks(low, high float64) []plot.Tick {
	step := roundUp((high - low) / float64(n))
	var ticks []plot.Tick
	for i := math.Ceil(low/step - 1e-9); i*step <= high+1e-9*step; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: minus(fmt.Sprintf("%.4g", i*step))})
	}
	return ticks
}

// roundUp returns the next 1, 2 or 5 times a power of ten.
func roundUp(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if x <= factor*power*(1+1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

func minus(number string) string {
	if number == "-0" {
		return "0"
	}
	return strings.Replace(number, "-", "−", 1)
}
