package accuracy

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Column is one prompt's verdicts on a list of problems. Columns that are compared have the same list.
type Column []Cell

// A Cell is a verdict, with the id and the group of its problem.
type Cell struct {
	reward.Verdict
	ID, Group string
}

// CellOf returns the cell of a verdict on a problem.
func CellOf(p sample.Problem, v reward.Verdict) Cell {
	return Cell{Verdict: v, ID: p.ID, Group: p.Group}
}

// Groups numbers the groups of the column's problems.
func (c Column) Groups() stats.Groups {
	return stats.GroupsOf(lists.Map(c, func(cell Cell) string { return cell.Group }))
}

// Scores are from 0 to 1, by problem.
func (c Column) Scores() []float64 { return lists.Map(c, Cell.Score) }

// Accuracy is the mean score. Like every interval here, its own goes by group, and allows for unfinished replies.
func (c Column) Accuracy() result.Estimate {
	return stats.Sample{Values: c.Scores(), Groups: c.Groups()}.Proportion().With(slackOf(c)).Clip(0, 1)
}

// slackOf is how far the mean accuracy of some columns could rise, if their unfinished replies were right.
func slackOf(columns ...Column) (s result.Slack) {
	for _, c := range columns {
		s.Above += float64(len(lists.Filter(c, Cell.Unfinished))) / float64(max(1, len(c))*len(columns))
	}
	return s
}

// GapSlack is how far unfinished replies could move a [Gap].
func GapSlack(more, less []Column) result.Slack {
	return slackOf(more...).Plus(slackOf(less...).Times(-1))
}

// Less is the column's accuracy less a baseline's, with the paired interval of one comparison among so many.
func (c Column) Less(baseline Column, comparisons int) result.Estimate {
	return Gap([]Column{c}, []Column{baseline}, comparisons)
}

// Cases returns the ids of the problems that score more than in a baseline, and of those that score less.
func (c Column) Cases(baseline Column) (fixes, breaks []string) {
	fixes, breaks = []string{}, []string{}
	for k, cell := range c {
		switch was, is := baseline[k].Score(), cell.Score(); {
		case is > was:
			fixes = append(fixes, cell.ID)
		case is < was:
			breaks = append(breaks, cell.ID)
		}
	}
	return fixes, breaks
}

// Changed counts the problems whose score differs from a baseline's.
func (c Column) Changed(baseline Column) int {
	fixes, breaks := c.Cases(baseline)
	return len(fixes) + len(breaks)
}

// PromptTokens is the mean length of the prompt with a problem.
func (c Column) PromptTokens() float64 {
	tokens := 0
	for _, v := range c {
		tokens += int(v.PromptTokens)
	}
	return float64(tokens) / float64(len(c))
}

// Gap is the mean accuracy of some prompts less that of as many others, with the paired t interval of one comparison
// among so many.
func Gap(more, less []Column, comparisons int) result.Estimate {
	gaps := Differences(more, less)
	slack := GapSlack(more, less)
	return stats.Bonferroni(gaps.Mean(1), gaps.Size(), comparisons).With(slack).Clip(-1, 1)
}

// Contrast is a weighted sum of some prompts' accuracies, with its paired t interval. The weights' sizes sum to 2.
func Contrast(weights []float64, columns []Column) result.Estimate {
	sums := make([]float64, len(columns[0]))
	var slack result.Slack
	for i, c := range columns {
		floats.AddScaled(sums, weights[i], c.Scores())
		slack = slack.Plus(slackOf(c).Times(weights[i]))
	}
	return stats.Sample{Values: sums, Groups: columns[0].Groups()}.Mean(1).With(slack).Clip(-1, 1)
}

// Differences is, by problem, the mean accuracy of some prompts less that of as many others.
func Differences(more, less []Column) stats.Sample {
	gaps := make([]float64, len(more[0]))
	for k := range gaps {
		for i := range more {
			gaps[k] += more[i][k].Score() - less[i][k].Score()
		}
		gaps[k] /= float64(len(more))
	}
	return stats.Sample{Values: gaps, Groups: more[0].Groups()}
}

// A true difference of this many standard errors is found four times in five: z(0.975) + z(0.8).
const detectableErrors = 1.96 + 0.84

// Detectable is the smallest difference in accuracy that so many problems find four times in five.
// discord is the share of problems whose verdicts differ, which is about the variance of a paired difference.
func Detectable(problems int, discord float64) float64 {
	return min(1, detectableErrors*math.Sqrt(discord/float64(problems)))
}

// ProblemsToDetect is the inverse of [Detectable].
func ProblemsToDetect(difference, discord float64) float64 {
	return discord * detectableErrors * detectableErrors / (difference * difference)
}
