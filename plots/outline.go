package plots

import (
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// outlined draws text as shapes, because vgpdf's fonts garble everything outside ASCII, such as × and −.
type outlined struct{ *vgpdf.Canvas }

func (c outlined) FillString(face font.Face, at vg.Point, s string) {
	units := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(units)
	var buffer sfnt.Buffer
	for i, r := range s {
		origin := vg.Point{X: at.X + face.Width(s[:i]), Y: at.Y}
		glyph, _ := face.Face.GlyphIndex(&buffer, r) // 0, the empty box, if the font lacks it
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, units, nil)
		var path vg.Path
		var last vg.Point
		for _, segment := range segments {
			point := func(i int) vg.Point {
				return origin.Add(vg.Point{X: vg.Length(segment.Args[i].X) * scale, Y: -vg.Length(segment.Args[i].Y) * scale})
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(0))
				last = point(0)
			case sfnt.SegmentOpLineTo:
				path.Line(point(0))
				last = point(0)
			default: // TrueType curves are quadratic, and PDF's are cubic
				control := point(0).Scale(2.0 / 3)
				path.CubeTo(last.Scale(1.0/3).Add(control), point(1).Scale(1.0/3).Add(control), point(1))
				last = point(1)
			}
		}
		if len(path) > 0 {
			c.Fill(path)
		}
	}
}
