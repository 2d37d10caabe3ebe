// Package sample chooses the problems of a study: the seeded shuffle, its windows and shards,
// and the splits that keep some problems held out. It knows nothing of models.
package sample

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Data is a data set as it was read.
type Data struct {
	Name    string
	Rows    []dataset.Problem
	Reading dataset.Reading
	AnyGold bool // a grader of the user's takes any answer, or none
}

// A Window is the options that choose problems.
type Window struct {
	Limit, Skip int
	Seed        int64
	Shard       string
	AnyAnswer   bool // accepts answers that are no number or option
	Distinct    bool // leaves out repeated questions
}

// Limits on the number of problems.
const (
	DefaultLimit = 50
	All          = math.MaxInt32
)

// A Record says which problems a study used, so that it can be repeated.
type Record = result.Sample

// A Sample is some problems, in shuffled order, and how they were chosen.
type Sample struct {
	Record
	Problems []Problem
}

// First returns the start of the sample, as if that had been asked for.
func (s Sample) First(limit int) Sample {
	s.Problems = lists.First(s.Problems, limit)
	s.Record = s.Of(s.Problems)
	s.Limit = limit
	return s
}

// InBlocks deals the sample's groups into n larger ones. With 0 it changes nothing.
func (s Sample) InBlocks(n int) Sample {
	if n > 0 {
		s.Problems = slices.Clone(s.Problems)
		for k, group := range Groups(s.Problems) {
			s.Problems[k].Group = fmt.Sprint("block ", group%n+1)
		}
	}
	return s
}

// Of returns the sample's record for a study that used only some of its problems.
func (s Sample) Of(used []Problem) Record { return Cover(s.Record, Groups(used)) }

// Take returns a window of a seeded shuffle, less any problem that is one of the demos' shots.
// A problem's place depends only on the seed and the ids, so a larger limit extends a smaller one.
func (d Data) Take(w Window, warn notice.Warn, demos ...*prompt.Demo) (Sample, error) {
	all, err := d.shuffle(w.Seed, demos)
	if err != nil {
		return Sample{}, err
	}
	return d.take(all, w, warn, demos)
}

// take returns a window of a shuffle of the data.
func (d Data) take(s Sample, w Window, warn notice.Warn, demos []*prompt.Demo) (Sample, error) {
	shard, badShard := parseShard(w.Shard)
	err := cmp.Or(option.NotNegative("--limit", w.Limit), option.NotNegative("--skip", w.Skip), badShard)
	switch {
	case err != nil:
		return Sample{}, err
	case s.Total == 0:
		return Sample{}, errors.New("there are no problems")
	case w.Skip >= s.Total:
		return Sample{}, option.Bad("--skip %d leaves none of the %d problems", w.Skip, s.Total)
	}
	s.Limit, s.Skip, s.Shard = cmp.Or(w.Limit, DefaultLimit), w.Skip, w.Shard
	window := lists.First(s.Problems[s.Skip:], s.Limit)
	if w.Distinct {
		window = withoutRepeats(window, nil)
	}
	if window, err = shard.take(window); err != nil {
		return Sample{}, err
	}
	w.AnyAnswer = w.AnyAnswer || d.AnyGold
	chosen, err := w.ready(window, warn, demos)
	if err != nil {
		return Sample{}, err
	}
	return Sample{s.Of(chosen), chosen}, nil
}

// One returns the problem that has an id.
func (d Data) One(id string, warn notice.Warn, demos ...*prompt.Demo) (Sample, error) {
	s, err := d.shuffle(0, demos)
	if err != nil {
		return Sample{}, err
	}
	i := slices.IndexFunc(s.Problems, func(p Problem) bool { return p.ID == id })
	if i < 0 {
		return Sample{}, option.Bad("%s has no problem with the id %q", d.Name, id)
	}
	if IsShot(s.Problems[i].Problem, demos...) {
		return Sample{}, option.Bad("problem %s is also an example in the prompt, so the model can copy its solution", id)
	}
	chosen, err := Window{AnyAnswer: d.AnyGold}.ready(s.Problems[i:i+1], warn, nil)
	return Sample{s.Record, chosen}.First(1), err
}

// shuffle returns all the problems with their groups, sorted by a hash of the seed and their ids.
func (d Data) shuffle(seed int64, demos []*prompt.Demo) (Sample, error) {
	all := make([]Problem, len(d.Rows))
	places := make(map[string][]byte, len(all))
	content, sentOf := sha256.New(), dataset.SentBy(demos...)
	for i, p := range d.Rows {
		p.ID = cmp.Or(p.ID, strconv.Itoa(i+1))
		if places[p.ID] != nil {
			return Sample{}, fmt.Errorf("two problems have the id %q", p.ID)
		}
		place := sha256.Sum256(fmt.Appendf(nil, "shuffle %d %s", seed, p.ID))
		places[p.ID] = place[:]
		sent := sentOf(p)
		all[i] = Problem{Problem: p, Row: i, asked: sent}
		if p.HasQuestion() || sent == "" {
			all[i].asked = strings.TrimSpace(sent + "\n" + p.Question)
		}
		row := hashed{p.ID, p.Question, p.Choices, p.Answer, p.Solution, sent}
		_ = json.NewEncoder(content).Encode(row) // strings always encode
	}
	relate(all)
	slices.SortFunc(all, func(a, b Problem) int { return bytes.Compare(places[a.ID], places[b.ID]) })
	return Sample{Problems: all, Record: Record{
		Name:        d.Name,
		Hash:        fmt.Sprintf("%x", content.Sum(nil)),
		Total:       len(all),
		TotalGroups: countIfFewer(Groups(all)),
		Columns:     d.Reading.Columns,
		Where:       d.Reading.Where,
		SkipBad:     d.Reading.SkipBad,
	}}, nil
}

// hashed is a problem as [Record.Hash] encodes it. Saved parts are found by that hash, so this may not change.
type hashed struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`
	Answer   string   `json:"answer"`
	Solution string   `json:"solution,omitempty"`
	Sent     string   `json:"sent,omitempty"`
}

// ready parses the golds of a window's problems, and leaves out those that would mislead.
func (w Window) ready(window []Problem, warn notice.Warn, demos []*prompt.Demo) ([]Problem, error) {
	var chosen []Problem
	for _, p := range window {
		if err := p.parseGold(w.AnyAnswer); err != nil {
			return nil, fmt.Errorf("problem %s: %w", p.ID, err)
		}
		if !LeavesOutShot(p.Problem, warn, demos...) {
			chosen = append(chosen, p)
		}
	}
	if len(chosen) == 0 {
		return nil, errors.New("every chosen problem is also an example in the prompt; use other data or a higher --limit")
	}
	return chosen, nil
}
