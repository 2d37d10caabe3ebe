package describe

import (
	"cmp"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func convergence(c *result.Convergence) view.Document {
	repeat := newCommand("converge", resultFile)
	repeat.flag("reward", c.Reward)
	d := view.Document{
		Title:      "Convergence on " + demoName(c.Demo),
		Command:    repeat.line(c.Run),
		Provenance: provenance(c.Run),
	}
	d.Finding = c.Finding()
	d.Summary = convergenceSummary(c)
	d.Next = convergenceNext(c)
	d.Charts = []view.Chart{errorCurves(c)}
	d.Tables = []*view.Table{errorsTable(c), studyTable(c.Run, c.Reward+" reward, every coalition")}
	return d
}

func convergenceSummary(c *result.Convergence) view.Summary {
	s := view.Summary{Scope: scope(c.Run, problemsOf(c.Data))}
	s.Lines = []view.Line{{Label: claimLabel, Text: "It claims that its Algorithm 1, which tries a sample of the " +
		"coalitions that grows with m, comes close to the values that trying them all gives. " +
		"The paired estimator is this tool's cheaper way to sample."}}
	s.Lines = append(s.Lines, halvesLines(c.Halves, c.Demo.Noun())...)
	s.Lines = append(s.Lines, view.Line{Label: neededLabel,
		Text: "No larger run is needed: every coalition was tried, so the errors on these problems are known."})
	s.Certainty = fmt.Sprintf("Each error is an average of %d draws of the sample, and the chart has its 95%% interval. "+
		"A longer demo needs more evaluations for the same error.", c.Repeats)
	return s
}

// convergenceNext takes the smallest budget whose error is small beside the values.
func convergenceNext(c *result.Convergence) *view.Next {
	if c.Size == 0 {
		return &view.Next{Text: "There is nothing to estimate, so run this again with --reward likelihood or other problems."}
	}
	for _, s := range c.Steps {
		if s.Budget == 0 || s.MeanError > c.Size/10 {
			continue
		}
		next := newCommand("attribute", cmp.Or(c.Demo.Source, c.Demo.Name, resultFile))
		next.flag("reward", c.Reward)
		next.flag("estimator", s.Estimator)
		next.flag("budget", s.Budget)
		next.setting("labels", c.Demo.Labels)
		if c.Demo.Players != "expressions" && c.Demo.Players != "marked" {
			next.setting("players", c.Demo.Players)
		}
		run := withoutDefaults(c.Run)
		run.Decoding.Absent = cmp.Or(run.Decoding.Absent, "delete")
		line := next.line(run)
		return &view.Next{Command: line, Text: fmt.Sprintf("Errors shrink in the mean over problems. A budget of %d "+
			"leaves %.3f there, under a tenth of the typical size, so use it with a higher --limit. "+
			"The problems already run cost nothing more, and each further one about %.0f evaluations%s:",
			s.Budget, s.MeanError, s.Evaluations, savedAs(line))}
	}
	return nil
}

func stepSetting(s result.ConvergenceStep) string {
	if s.Samples > 0 {
		return fmt.Sprint("m = ", s.Samples)
	}
	return fmt.Sprint("budget ", s.Budget)
}

func errorsTable(c *result.Convergence) *view.Table {
	t := &view.Table{
		Name: "errors",
		Title: fmt.Sprintf("Root mean square errors over %d seeds: of a value on one problem, and of a mean value.",
			c.Repeats),
		Header: []string{"estimator", "setting", "evaluations", "error", "low", "high", "error of means"},
	}
	for _, s := range c.Steps {
		errorCells := withInterval(share, s.Error, s.Interval)
		t.Add(row(s.Estimator, stepSetting(s), number(s.Evaluations, "%.1f"), errorCells, share(s.MeanError))...)
	}
	return t
}

func errorCurves(c *result.Convergence) view.Chart {
	paired := view.Series{Name: "paired", Colour: view.Blue, Stroke: view.JoinedDots}
	paper := view.Series{Name: "Algorithm 1", Colour: view.Orange, Stroke: view.JoinedDots}
	for _, s := range c.Steps {
		p := view.Point{X: s.Evaluations, Y: s.Error, Low: float64(s.Low), High: float64(s.High)}
		p.Tip = fmt.Sprintf("%s, %s: %.3f", s.Estimator, stepSetting(s), s.Error)
		if s.Samples > 0 {
			paper.Add(p)
		} else {
			paired.Add(p)
		}
	}
	return view.Chart{
		Name:    "errors",
		Caption: "Each estimator's distance from the exact values as its budget grows, with 95% intervals.",
		Data:    view.XY{XLabel: "Evaluations a problem", YLabel: "Error of a value", Series: []view.Series{paired, paper}},
	}
}
