package experiment

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// addOtherRows adds the archive's other models, if they were asked as this one is.
func (e *Experiment) addOtherRows(ctx context.Context, rows []row, columns []*Column) ([]row, error) {
	rewards := reward.Defaults
	if option.WithoutAuto(e.Design.Reward) != "" {
		rewards = []*reward.Reward{reward.Named(e.Design.Reward)}
	}
	var leftOut []string
	for _, key := range slices.Sorted(maps.Keys(e.others)) {
		folder := e.others[key]
		if len(rows) > 0 { // the means over models must be of one reward
			rewards = []*reward.Reward{rows[0].reward}
		}
		r, err := e.savedRow(ctx, folder, columns, rewards)
		if err != nil {
			return nil, err
		}
		if r.Demos == 0 || !e.askedAlike(r.Decoding) {
			if !folder.IsEmpty() {
				leftOut = append(leftOut, filepath.Base(folder.Dir))
			}
			continue
		}
		r.Name = distinctName(r, rows)
		rows = append(rows, r)
	}
	for _, r := range rows {
		if e.own == nil || r.folder != e.own.folder {
			e.warnOfSavedReplies(r, len(rows) > 1)
		}
	}
	if leftOut != nil {
		e.model.Warn("other-design",
			"The folder of results also has %s, left out for another reward, or other settings, sizes or data.",
			words.List(leftOut))
	}
	return rows, nil
}

// warnOfSavedReplies gives the warnings that a model's own run gave of its replies.
func (e *Experiment) warnOfSavedReplies(r row, named bool) {
	warn := e.model.Warn
	if named {
		warn = func(code, format string, args ...any) {
			e.model.Warn(code, "%s: %s", r.Name, fmt.Sprintf(format, args...))
		}
	}
	asked := &run.Prompter{StandIn: r.Decoding.Absent}
	asked.Model.Chat = r.Endpoint.API == "chat"
	asked.Base.MaxTokens = r.Decoding.MaxTokens
	asked.Base.Grading.Field = r.Decoding.AnswerField
	(&run.Model{Prompter: asked}).WarnOfReplies(r.savedTally, warn)
}

// savedRow reads a folder's row, by the one of some rewards that it has most demos of.
func (e *Experiment) savedRow(
	ctx context.Context, folder *archive.Folder, columns []*Column, rewards []*reward.Reward,
) (best row, err error) {
	best.subject = new(subject)
	for _, one := range rewards {
		r, err := e.row(ctx, subject{reward: one, folder: folder}, columns)
		if err != nil {
			return row{}, err
		}
		if r.Demos > best.Demos {
			best = r
		}
		if best.Demos == r.Planned {
			break
		}
	}
	return best, nil
}

// distinctName tells apart models of one name that have other weights, or another API.
func distinctName(r row, known []row) string {
	name := r.Name
	for i := 2; slices.ContainsFunc(known, func(other row) bool { return other.Name == name }); i++ {
		name = fmt.Sprintf("%s (%s, %d)", r.Name, r.Endpoint.API, i)
	}
	return name
}

// askedAlike reports whether another model was asked as the experiment's own is.
// It allows for a refused temperature, and unless the user chose the cap on replies, for either default.
func (e *Experiment) askedAlike(other result.Decoding) bool {
	own := run.Public(e.model.Decoding())
	if own.Grows && (other.MaxTokens == model.PlainMaxTokens || other.MaxTokens == model.ThinkingMaxTokens) {
		other.MaxTokens = own.MaxTokens
	}
	if own.Temperature.IsNaN() || other.Temperature.IsNaN() {
		other.Temperature = own.Temperature
	}
	return archive.Key(asSaved(own)) == archive.Key(other)
}
