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
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
)

// AddOtherRows adds the archive's other models, if they were asked in a way that alike accepts.
func (e *Experiment) AddOtherRows(
	ctx context.Context, rows []Row, columns []*Column, alike func(model.Decoding) bool,
) ([]Row, error) {
	rewards := reward.Defaults
	if option.WithoutAuto(e.Reward) != "" {
		rewards = []*reward.Reward{reward.Named(e.Reward)}
	}
	var leftOut []string
	for _, key := range slices.Sorted(maps.Keys(e.others)) {
		folder := e.others[key]
		if len(rows) > 0 { // the means over models must be of one reward
			rewards = []*reward.Reward{rows[0].Reward}
		}
		row, err := e.savedRow(ctx, folder, columns, rewards)
		if err != nil {
			return nil, err
		}
		if row.Finished == 0 || !alike(row.Decoding) {
			if !folder.IsEmpty() {
				leftOut = append(leftOut, filepath.Base(folder.Dir))
			}
			continue
		}
		row.Name = distinctName(row, rows)
		rows = append(rows, row)
	}
	for _, row := range rows {
		if e.Own == nil || row.folder != e.Own.folder {
			e.warnOfSavedReplies(row, len(rows) > 1)
		}
	}
	if leftOut != nil {
		e.Session.Warn("other-design",
			"The folder of results also has %s, left out for another reward, or other settings, sizes or data.",
			words.List(leftOut))
	}
	return rows, nil
}

// warnOfSavedReplies gives the warnings that a model's own run gave of its replies.
func (e *Experiment) warnOfSavedReplies(row Row, named bool) {
	warn := e.Session.Warn
	if named {
		warn = func(code, format string, args ...any) {
			e.Session.Warn(code, "%s: %s", row.Name, fmt.Sprintf(format, args...))
		}
	}
	asked := &game.Prompter{StandIn: row.Decoding.Absent}
	asked.Model.Chat = row.Endpoint.API == "chat"
	asked.Base.MaxTokens = row.Decoding.MaxTokens
	asked.Base.Grading.Field = row.Decoding.AnswerField
	saved := study.Session{Prompter: asked, Cache: e.Session.Cache, Warn: warn, Tally: row.unasked}
	saved.WarnOfReplies()
}

// savedRow reads a folder's row, by the one of some rewards that it has most demos of.
func (e *Experiment) savedRow(
	ctx context.Context, folder *archive.Folder, columns []*Column, rewards []*reward.Reward,
) (best Row, err error) {
	for _, r := range rewards {
		row, err := e.row(ctx, Model{Reward: r, folder: folder}, columns)
		if err != nil {
			return Row{}, err
		}
		if row.Finished > best.Finished {
			best = row
		}
		if best.Finished == row.Planned {
			break
		}
	}
	return best, nil
}

// distinctName tells apart models of one name that have other weights, or another API.
func distinctName(row Row, known []Row) string {
	name := row.Name
	for i := 2; slices.ContainsFunc(known, func(other Row) bool { return other.Name == name }); i++ {
		name = fmt.Sprintf("%s (%s, %d)", row.Name, row.Endpoint.API, i)
	}
	return name
}

// AskedAlike returns a test of whether another model was asked as this one is.
// It allows for a refused temperature, and unless the user chose the cap on replies, for either default.
func AskedAlike(own model.Decoding, choseCap bool) func(other model.Decoding) bool {
	return func(other model.Decoding) bool {
		if !choseCap && (other.MaxTokens == model.PlainMaxTokens || other.MaxTokens == model.ThinkingMaxTokens) {
			other.MaxTokens = own.MaxTokens
		}
		if own.Temperature == nil || other.Temperature == nil {
			other.Temperature = own.Temperature
		}
		return archive.Key(own.Public()) == archive.Key(other.Public())
	}
}
