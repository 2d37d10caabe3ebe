package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func decideCommand(demo, reward string, within float64) command {
	c := newCommand("attribute", demo)
	c.flag("within", within)
	c.flag("reward", reward)
	return c
}

// A standing is an attribution, seen as where a user has got to.
type standing struct{ *result.Attribution }

// isInverted reports a reward that scores a wrong answer above a right one, so that its signs are no advice.
func (s standing) isInverted() bool { return s.Reward == "logprob" && !s.CustomReward }

// goingOn says what would settle the open players, and what that costs. If none is open, it is [standing.editing].
func (s standing) goingOn() *view.Next {
	if s.isInverted() {
		return &view.Next{Text: "Do not edit by these signs. " +
			"To learn what to keep, run this again with --reward confidence, which uses the same replies."}
	}
	if remove := s.with(result.Remove); remove != nil {
		edit := "Remove " + s.Name(remove[0]) + s.leaving(s.Expressions[remove[0]])
		return &view.Next{Text: edit + ", and run this again on the new prompt."}
	}
	isOpen := func(e result.ExpressionValue) bool { return cmp.Or(e.Advice, e.Decision) == result.Open }
	if !slices.ContainsFunc(s.Expressions, isOpen) {
		return s.editing()
	}
	if s.Next == nil {
		return &view.Next{Text: "So few problems do not tell what would settle the open " + s.Noun() + "s. Take more."}
	}
	text := fmt.Sprintf("To settle the open %ss to within %s takes %s",
		s.Noun(), s.size(s.Next.Within), costOf(s.Next.Evaluations, s.Run))
	data := s.Data
	if s.Within == 0 { // its forecast is for all the data
		data.Limit = 0
	}
	needed := s.Next.Problems
	if s.Within > 0 && isUnfinished(s.Run) && s.Status != result.Partial { // it has not yet shown the data to be too few
		needed = 0
	}
	data, remark := dataFor(needed, data)
	text += remark
	if all := data.Total - data.Skip; data.Limit == 0 && 0 < s.Data.Limit && s.Data.Limit < all {
		data.Limit = all // in a notebook, a command without one would take the limit that use set
	}
	if s.Status == result.Capped {
		text += ". This leaves out your cap"
	}
	if s.CustomReward {
		return &view.Next{Text: text + ". Call Lab.Attribute with that Within and the same reward."}
	}
	return &view.Next{Text: text + ":", Command: s.command(data)}
}

// editing says how to act on players that are all decided.
func (s standing) editing() *view.Next {
	hurts := s.with(result.Hurts) != nil
	if !hurts && s.with(result.Negligible) == nil && s.with(result.Optional) == nil {
		return &view.Next{Text: "Every " + s.Noun() + " helps, so nothing more needs to be run."}
	}
	if s.CustomReward {
		return &view.Next{Text: "Edit the prompt, and check it on other problems with the same reward."}
	}
	c := newCommand("refine", sourceOf(s.Demo))
	run := onward(s.Run, s.Demo)
	run.Data.Limit, run.Decoding.Absent = 0, ""
	text := "Let refine make the edits, and test them on held-out problems."
	if !hurts {
		text = "No " + s.Noun() + " was shown to hurt. To save tokens, refine can look for a shorter prompt, and test it."
	}
	if !hurts && len(s.Demo.Shots) == 0 { // only that goal drops idle rules
		c.flag("goal", result.Shorter)
	}
	c.setting("within", s.Within)
	c.players(s.Demo)
	c.setting("labels", s.Demo.Labels)
	c.price(run.Price)
	c.add("--plan")
	text += " This prints the cost; leave out --plan to run it:"
	return &view.Next{Text: text, Command: c.line(run)}
}

// sourceOf is what a command calls a demo.
func sourceOf(d *result.Demo) string { return cmp.Or(d.Source, d.Name, resultFile) }

// readsResult reports whether a next step's command needs the result itself.
func readsResult(n *view.Next) bool { return n != nil && strings.Contains(n.Command, " "+resultFile) }

// Naming makes a next step's command call the result by a name.
func Naming(n *view.Next, name string) *view.Next {
	if !readsResult(n) {
		return n
	}
	return &view.Next{
		Text:    strings.Replace(n.Text, savedAs(n.Command), "", 1),
		Command: strings.ReplaceAll(n.Command, " "+resultFile, " "+command{name}.String()),
	}
}

// onward has the settings that a run's next step shares with it.
func onward(run result.Run, d *result.Demo) result.Run {
	run.Data.Shard = ""
	if d.Messages != nil || d.Settings != nil { // then the defaults are the file's
		return run
	}
	return withoutDefaults(run)
}

// players names a demo's kind of players, unless it would be found by itself. It reports whether it did.
func (c *command) players(d *result.Demo) bool {
	if d.Players == "expressions" || d.Players == "marked" {
		return false
	}
	c.setting("players", d.Players)
	return true
}

// dataFor returns the data for a run that needs so many problems, or 0 if it had enough, and a remark on that.
func dataFor(needed int, data result.Sample) (_ result.Sample, remark string) {
	available := data.Total - data.Skip
	hadAll := data.Limit == 0 || data.Limit >= available
	data.Shard = ""
	if needed > 0 || hadAll {
		data.Limit = 0
	}
	if needed == 0 {
		return data, ""
	}
	remark = fmt.Sprintf(", on about %d problems", needed)
	switch {
	case needed <= available:
	case hadAll:
		remark += fmt.Sprintf(". The data has %d, so give it more, or a wider --within", available)
		data.Name = "MORE_PROBLEMS"
	default:
		remark += fmt.Sprintf(". The data has %d, so some may stay open even on all of them", available)
	}
	return data, remark
}

func (s standing) command(data result.Sample) string {
	c := decideCommand(sourceOf(s.Demo), s.Reward, s.Next.Within)
	run := onward(s.Run, s.Demo)
	run.Data = data
	c.setting("labels", s.Demo.Labels)
	if s.Demo.Players == "expressions" && !s.IsWhole() && (s.Demo.Chosen || s.Within == 0) { // the forecast is theirs
		c.setting("players", s.Demo.Players)
	}
	// If the format broke, the default of --within is the better game.
	if !c.players(s.Demo) && !s.Warns("format-broken") {
		run.Decoding.Absent = cmp.Or(run.Decoding.Absent, "delete")
	}
	c.price(run.Price)
	return c.line(run)
}

// withoutDefaults keeps a command short, where it need not repeat a run exactly.
func withoutDefaults(run result.Run) result.Run {
	if run.Decoding.ShotsAs == "text" {
		run.Decoding.ShotsAs = ""
	}
	if run.Endpoint.API == "chat" {
		run.Endpoint.API = ""
	}
	return run
}

// costOf prices evaluations at the rate of a run's own requests.
func costOf(evaluations int, run result.Run) string {
	const enoughToTell = 10
	text := fmt.Sprintf("about %s more evaluations", roughly(evaluations))
	if run.Usage.Requests < enoughToTell {
		return text
	}
	times := float64(evaluations) / float64(run.Usage.Requests)
	var costs []string
	if run.Price != (result.Price{}) {
		costs = append(costs, money(times*float64(run.Usage.Cost)))
	}
	if minutes := times * run.Seconds / 60; minutes >= 120 {
		costs = append(costs, fmt.Sprintf("%.0f hours", minutes/60))
	} else if minutes >= 1 {
		costs = append(costs, fmt.Sprintf("%.0f min", minutes))
	}
	if costs == nil {
		return text
	}
	return text + " (" + strings.Join(costs, " and ") + " at this run's rate)"
}

// runsOf lists the runs that a result rests on.
func runsOf(r result.Result) (runs []result.Run) {
	if c, ok := r.(*result.Comparison); ok && c.Run == nil {
		for _, side := range c.Sides {
			runs = append(runs, side.Run)
		}
	} else if study, ok := r.(result.Study); ok {
		runs = append(runs, *study.Account())
	}
	return runs
}

// mendFirst is the next step of a study whose replies were so often cut off or refused that more would not help,
// or that was interrupted.
func mendFirst(runs []result.Run) *view.Next {
	for _, run := range runs {
		switch {
		case run.LeftOut.IsMany():
			return &view.Next{Text: "Mend what made the problems fail, or take them out of the data, and run this again."}
		case run.Usage.NeedsRoom():
			return &view.Next{Text: "Many replies were cut off, so more problems would not help. " +
				"Run this again with a higher --max-tokens."}
		case run.Status == result.Interrupted && len(runs) == 1:
			return &view.Next{Text: "Run the same command again to go on. The replies so far are stored."}
		}
	}
	return nil
}
