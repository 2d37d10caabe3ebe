package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Shares of full colour. A stretch is paler, since none of its steps was shown to matter by itself.
const stepShare, stretchShare = 0.8, 0.15

func traceText(s result.Solution) view.Chart {
	rows := []view.TraceRow{traceRow(view.Span{Text: view.Printable(s.Question)}, s.Prefixes[0])}
	rows[0].Remark = "the question, before any step"
	for i, step := range s.Steps {
		r := traceRow(view.Span{Text: view.Printable(step.Text), Number: i + 1}, s.Prefixes[i+1])
		r.Remark = slipsOf(step)
		rows = append(rows, r)
	}
	legend := []view.Span{{Text: "helps", Share: stepShare}, {Text: "hurts", Share: -stepShare}}
	hasStretch := false
	for _, m := range s.Moves() {
		markMove(rows, m)
		hasStretch = hasStretch || m.First < m.Last
	}
	if hasStretch {
		legend = append(legend,
			view.Span{Text: "rises in here", Share: stretchShare}, view.Span{Text: "falls in here", Share: -stretchShare})
	}
	caption := "Each dot is the share of right answers when the model goes on from that point, with a 95% interval. " +
		"The grey curve is a smoothed guess. Only coloured steps were shown to matter."
	if ending := strings.TrimSpace(s.Text[s.Steps[len(s.Steps)-1].End:]); ending != "" {
		caption = fmt.Sprintf("The solution ends: “%s” %s", view.Shorten(ending, 120), caption)
	}
	return view.Chart{Name: "text", Caption: caption, Data: view.Trace{Parts: folded(rows), Legend: legend}}
}

func traceRow(step view.Span, after result.Prefix) view.TraceRow {
	r := view.TraceRow{Span: step, Right: after.Right, Rollouts: after.Rollouts, Likely: after.Smoothed}
	r.Low, r.High = float64(after.Chance.Low), float64(after.Chance.High)
	for _, c := range after.Continuations {
		heading := "Wrong: " + cmp.Or(c.Answer, "no answer")
		if c.Correct {
			heading = "Right: " + c.Answer
		}
		text := cmp.Or(strings.TrimSpace(c.Text), "(The model added nothing.)")
		r.Continuations = append(r.Continuations, view.Side{Heading: heading, Text: text})
	}
	return r
}

func markMove(rows []view.TraceRow, m result.Stretch) {
	share, remark := stepShare, m.Decision
	if m.First < m.Last {
		share = stretchShare
		remark = stepsName(m.First, m.Last) + " together " + strings.TrimSuffix(m.Decision, "s")
	}
	size, least, most := m.Value, m.Low, m.High
	if m.Decision == result.Hurts {
		share, size, least, most = -share, -size, -most, -least
	}
	remark += fmt.Sprintf(" by %.0f points (%.0f to %.0f)", 100*size, 100*least, 100*most)
	rows[m.First].Remark = joined(remark, rows[m.First].Remark)
	for i := m.First; i <= m.Last; i++ {
		rows[i].Share = share
	}
}

// folded keeps a long trace short. It shows the ends, and the rows around each that has something to say.
func folded(rows []view.TraceRow) []view.TracePart {
	const short, context, worthFolding = 25, 1, 4
	shown := make([]bool, len(rows))
	for i, r := range rows {
		isEdge := i == 0 || i == len(rows)-1 || r.Share != 0 && rows[i+1].Share == 0
		if len(rows) <= short || isEdge || r.Remark != "" {
			for k := max(0, i-context); k <= min(len(rows)-1, i+context); k++ {
				shown[k] = true
			}
		}
	}
	var parts []view.TracePart
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && shown[end] == shown[start] {
			end++
		}
		part := view.TracePart{Rows: rows[start:end]}
		if !shown[start] && end-start >= worthFolding {
			part.Fold = stepsName(start, end-1) + ", none shown to matter by itself"
		}
		parts = append(parts, part)
	}
	return parts
}

// moveSeries joins the ends of each step or stretch that helps or hurts.
func moveSeries(s result.Solution) []view.Series {
	const mostNamed = 4
	var all []view.Series
	for _, m := range s.Moves() {
		series := view.Series{Colour: view.Blue, Stroke: view.JoinedDots}
		if m.Decision == result.Hurts {
			series.Colour = view.Orange
		}
		if len(all) < mostNamed {
			series.Name = capital(stepsName(m.First, m.Last)) + ": " + m.Decision
		}
		for _, i := range []int{m.First - 1, m.Last} {
			series.Add(view.Point{X: float64(i), Y: float64(s.Prefixes[i].Chance.Value)})
		}
		all = append(all, series)
	}
	return all
}

func traceCurve(s result.Solution) view.Chart {
	const enough = 8 // with fewer, a share is mostly noise
	likely := view.Series{Name: "Smoothed guess", Colour: view.Grey, Stroke: view.Dashed}
	measured := view.Series{Name: "Measured", Colour: view.Green}
	for i, p := range s.Prefixes {
		likely.Add(view.Point{X: float64(i), Y: p.Smoothed})
		if p.Rollouts >= enough {
			tip := fmt.Sprintf("After %s: %d of %d right", counted(i, "step"), p.Right, p.Rollouts)
			c := p.Chance
			measured.Add(view.Point{X: float64(i), Y: float64(c.Value), Low: float64(c.Low), High: float64(c.High), Tip: tip})
		}
	}
	data := view.XY{XLabel: "Steps given", YLabel: view.TraceAxis, WholeX: true, Series: []view.Series{likely}}
	if len(measured.Points) > 0 {
		data.Series = append(data.Series, measured)
	}
	data.Series = append(data.Series, moveSeries(s)...)
	caption := fmt.Sprintf("The whole curve. Points with %d continuations or more have dots, and 95%% intervals.", enough)
	return view.Chart{Name: "curve", Caption: caption, Data: data}
}
