package still

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
)

// shadeSteps is how many shades a heat map has on each side of 0.
const shadeSteps = 100

// A heatGrid is a heat map as plotter.GridXYZ.
type heatGrid struct {
	view.HeatMap
	rows rows
}

func (g heatGrid) Dims() (columns, slots int) { return len(g.Columns), g.rows.slots }
func (g heatGrid) X(column int) float64       { return float64(column) }
func (g heatGrid) Y(slot int) float64         { return slotY(slot) }

// Z is a cell's shade, from −shadeSteps to shadeSteps. It rounds away from 0, so that only 0 itself is grey.
func (g heatGrid) Z(column, slot int) float64 {
	row, found := g.rows.rowIn(slot)
	if !found {
		return math.NaN()
	}
	share := g.Cells[row][column].Strength() / g.Largest
	steps := math.Ceil(min(1, math.Abs(share)) * shadeSteps)
	return math.Copysign(steps, share)
}

func heatMapFigure(h view.HeatMap, width vg.Length) (figure, error) {
	const axisHeight = 32
	rows := layOutRows(h.Rows, width)
	p := newPlot()
	p.Add(&plotter.HeatMap{
		GridXYZ: heatGrid{h, rows},
		Palette: shades{steps: shadeSteps, opacity: h.Opacity()},
		Min:     -shadeSteps,
		Max:     shadeSteps,
	})
	addGaps(p, h, rows, width)
	if h.Numbered {
		p.Add(cellNumbers(h, rows))
	}

	p.X.Label.Text = h.Axis
	p.X.Width = 0
	p.X.Tick.Marker = columnTicks(h.Columns, width)
	if h.Axis == "" {
		p.X.Tick.Length = 0
	}
	setRange(&p.X, view.Range{Min: -0.5, Max: float64(len(h.Columns)) - 0.5})
	rows.label(p)

	body := figure{
		height: axisHeight + rows.height(),
		draw:   func(c draw.Canvas) { p.Draw(draw.Crop(c, 2, -4, 2, 0)) },
	}
	return stack(colourKey(h.Key, h.Opacity(), width), body), nil
}

// cellsWidth is about what the rows' labels leave of a figure's width.
func cellsWidth(width vg.Length) vg.Length { return 0.55 * width }

// addGaps parts the cells with white lines, which take at most a tenth of a narrow column.
func addGaps(p *plot.Plot, h view.HeatMap, rows rows, width vg.Length) {
	const gap = 0.5
	left, right := -0.5, float64(len(h.Columns))-0.5
	top, bottom := rows.extent().Max, rows.extent().Min
	for row := 1; row < len(h.Rows); row++ {
		y := rows.y(row) + 0.5
		p.Add(rule(plotter.XY{X: left, Y: y}, plotter.XY{X: right, Y: y}, color.White, gap))
	}
	columnGap := min(gap, cellsWidth(width)/vg.Length(len(h.Columns))/10)
	for column := 1; column < len(h.Columns); column++ {
		x := float64(column) - 0.5
		p.Add(rule(plotter.XY{X: x, Y: top}, plotter.XY{X: x, Y: bottom}, color.White, columnGap))
	}
}

func cellNumbers(h view.HeatMap, rows rows) *plotter.Labels {
	centred := textStyle(noteSize)
	centred.XAlign, centred.YAlign = draw.XCenter, draw.YCenter
	labels := new(plotter.Labels)
	for row, cells := range h.Cells {
		for column, cell := range cells {
			if !math.IsNaN(cell.Value) {
				at := plotter.XY{X: float64(column), Y: rows.y(row)}
				addLabel(labels, at, view.Minus(fmt.Sprintf("%.2f", cell.Value)), centred)
			}
		}
	}
	return labels
}

// columnTicks labels as many columns as have room, at even steps.
func columnTicks(names []string, width vg.Length) plot.ConstantTicks {
	const characters, space = 8, 5
	style := textStyle(labelSize)
	var widest vg.Length
	for _, name := range names {
		widest = max(widest, style.Width(view.Shorten(name, characters))+space)
	}
	needed := widest * vg.Length(len(names))
	step := int(math.Ceil(float64(needed / cellsWidth(width))))
	var ticks plot.ConstantTicks
	for column := 0; column < len(names); column += step {
		ticks = append(ticks, plot.Tick{Value: float64(column), Label: view.Shorten(names[column], characters)})
	}
	return ticks
}
