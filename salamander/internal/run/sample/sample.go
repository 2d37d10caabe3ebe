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
	Distinct    bool // leaves out repeated questions, however few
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
	s.Limit = limit
	s.Used = len(s.Problems)
	return s
}

// Take returns a window of a seeded shuffle, less any problem that is one of the demos' shots.
// A problem's place depends only on the seed and the ids, so a larger limit extends a smaller one.
func (d Data) Take(w Window, warn notice.Warn, demos ...*prompt.Demo) (Sample, error) {
	shard, badShard := parseShard(w.Shard)
	err := cmp.Or(option.NotNegative("--limit", w.Limit), option.NotNegative("--skip", w.Skip), badShard)
	switch {
	case err != nil:
		return Sample{}, err
	case len(d.Rows) == 0:
		return Sample{}, errors.New("there are no problems")
	case w.Skip >= len(d.Rows):
		return Sample{}, option.Bad("--skip %d leaves none of the %d problems", w.Skip, len(d.Rows))
	}
	all, hash, err := d.shuffle(w.Seed)
	if err != nil {
		return Sample{}, err
	}
	w.Limit, w.AnyAnswer = cmp.Or(w.Limit, DefaultLimit), w.AnyAnswer || d.AnyGold
	window, err := shard.take(w.distinct(lists.First(all[w.Skip:], w.Limit), warn))
	if err != nil {
		return Sample{}, err
	}
	chosen, err := w.ready(window, warn, demos)
	if err != nil {
		return Sample{}, err
	}
	return Sample{d.record(hash, w, chosen), chosen}, nil
}

// One returns the problem that has an id.
func (d Data) One(id string, warn notice.Warn, demos ...*prompt.Demo) (Sample, error) {
	all, hash, err := d.shuffle(0)
	if err != nil {
		return Sample{}, err
	}
	i := slices.IndexFunc(all, func(p Problem) bool { return p.ID == id })
	if i < 0 {
		return Sample{}, option.Bad("%s has no problem with the id %q", d.Name, id)
	}
	if IsShot(all[i].Problem, demos...) {
		return Sample{}, option.Bad("problem %s is also a shot of the demo, so the model can copy its solution", id)
	}
	chosen, err := Window{AnyAnswer: d.AnyGold}.ready(all[i:i+1], warn, nil)
	return Sample{d.record(hash, Window{Limit: 1}, chosen), chosen}, err
}

func (d Data) record(hash string, w Window, chosen []Problem) Record {
	return Record{
		Name:  d.Name,
		Hash:  hash,
		Total: len(d.Rows),
		Limit: w.Limit,
		Skip:  w.Skip,
		Shard: w.Shard,
		Used:  len(chosen),

		Columns: d.Reading.Columns,
		Where:   d.Reading.Where,
		SkipBad: d.Reading.SkipBad,
	}
}

// shuffle sorts the problems by a hash of the seed and their ids. It also returns a hash of them all.
func (d Data) shuffle(seed int64) (all []Problem, hash string, err error) {
	all = make([]Problem, len(d.Rows))
	places := make(map[string][]byte, len(all))
	content := sha256.New()
	for i, p := range d.Rows {
		p.ID = cmp.Or(p.ID, strconv.Itoa(i+1))
		if places[p.ID] != nil {
			return nil, "", fmt.Errorf("two problems have the id %q", p.ID)
		}
		place := sha256.Sum256(fmt.Appendf(nil, "shuffle %d %s", seed, p.ID))
		places[p.ID] = place[:]
		all[i] = Problem{Problem: p, Row: i}
		_ = json.NewEncoder(content).Encode(hashed{p.ID, p.Question, p.Choices, p.Answer, p.Solution}) // strings always encode
	}
	slices.SortFunc(all, func(a, b Problem) int { return bytes.Compare(places[a.ID], places[b.ID]) })
	return all, fmt.Sprintf("%x", content.Sum(nil)), nil
}

// hashed is a problem as [Record.Hash] encodes it. Saved parts are found by that hash, so this may not change.
type hashed struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`
	Answer   string   `json:"answer"`
	Solution string   `json:"solution,omitempty"`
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
		return nil, errors.New("every chosen problem is also a shot of the demo; use other data or a higher --limit")
	}
	return chosen, nil
}

// distinct leaves out a window's repeated questions, which would make intervals too narrow.
// One in twenty hardly does, so unless w.Distinct is set, a published set with a few is taken as it is.
func (w Window) distinct(window []Problem, warn notice.Warn) []Problem {
	distinct := withoutRepeats(window, nil)
	repeats := len(window) - len(distinct)
	switch {
	case w.Distinct:
	case 20*repeats <= len(window):
		return window
	default:
		warn("fewer", "%d of the %d problems repeat another's question, so they were left out.", repeats, len(window))
	}
	return distinct
}
