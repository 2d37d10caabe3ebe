package sample

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Pool is a data set whose rows, with their written solutions, can serve as shots.
type Pool Data

// NewPool allows for problems that were made in Go, without a name.
func NewPool(d Data) Pool { return Pool{Name: cmp.Or(d.Name, "pool"), Rows: d.Rows} }

// A Shot is a row of a pool, as a one-shot demo.
type Shot struct {
	prompt.Named
	Row int // from 1
}

// Pair returns the shot's question and answer.
func (s Shot) Pair() prompt.Pair {
	only := s.Shots[0]
	return prompt.Pair{Question: s.Slice(only.Question), Answer: s.Slice(only.Answer)}
}

// Demos returns the shots as demos.
func Demos(shots []Shot) []prompt.Named {
	return lists.Map(shots, func(s Shot) prompt.Named { return s.Named })
}

// Shuffled yields the rows in a seeded order. It parses each only when it is reached.
func (p Pool) Shuffled(salt string) iter.Seq[Shot] {
	places := make([][sha256.Size]byte, len(p.Rows))
	for i := range places {
		places[i] = sha256.Sum256(fmt.Appendf(nil, "%s %d", salt, i+1))
	}
	order := lists.Order(len(places), func(i, j int) int { return bytes.Compare(places[i][:], places[j][:]) })
	return func(yield func(Shot) bool) {
		for _, i := range order {
			d, err := build(p.Rows[i].Shot())
			if err != nil {
				continue // it has no question or no answer
			}
			named := prompt.Named{Demo: d, Name: fmt.Sprintf("%s:%d", p.Name, i+1)}
			if !yield(Shot{Named: named, Row: i + 1}) {
				return
			}
		}
	}
}

func build(pairs ...prompt.Pair) (*prompt.Demo, error) {
	return prompt.Build("", pairs, prompt.DefaultLayout, prompt.Expressions)
}

// Draw takes up to n different rows that are in none of the demos. Where they are also problems of the data,
// it takes at most a third of those.
func (p Pool) Draw(n int, seed int64, data Data, demos ...*prompt.Demo) ([]Shot, error) {
	problems, drawn := questions(data.Rows), map[string]bool{}
	spare := len(problems) / 3
	var shots []Shot
	for shot := range p.Shuffled(fmt.Sprint("shots ", seed)) {
		row := p.Rows[shot.Row-1]
		if drawn[fold(shot.Pair().Question)] || IsShot(row, demos...) {
			continue
		}
		if problems[fold(row.Question)] {
			if spare--; spare < 0 {
				continue
			}
		}
		drawn[fold(shot.Pair().Question)] = true
		if shots = append(shots, shot); len(shots) == n {
			break
		}
	}
	if len(shots) == 0 {
		return nil, fmt.Errorf("the pool %s has no new row with a question and an answer", p.Name)
	}
	return shots, nil
}

func questions(rows []dataset.Problem) map[string]bool {
	asked := map[string]bool{}
	for _, row := range rows {
		asked[fold(row.Question)] = true
	}
	return asked
}

// Without returns a split less the problems that are among some of the pool's shots, or are related to those.
func (p Pool) Without(shots []Shot, s Split, warn notice.Warn) Split {
	asked := questions(lists.Map(shots, func(s Shot) dataset.Problem { return p.Rows[s.Row-1] }))
	all, groups := slices.Concat(s.Working.Problems, s.HeldOut.Problems), map[string]bool{}
	for _, q := range lists.Filter(all, func(q Problem) bool { return asked[fold(q.Question)] }) {
		groups[cmp.Or(q.Group, q.ID)] = true
	}
	stays := func(q Problem) bool { return !groups[cmp.Or(q.Group, q.ID)] }
	s.Working.Problems = lists.Filter(s.Working.Problems, stays)
	s.HeldOut.Problems = lists.Filter(s.HeldOut.Problems, stays)
	if left := len(all) - len(s.Working.Problems) - len(s.HeldOut.Problems); left > 0 {
		warn("shot-in-data", "%d of the problems are shots of the pool, or related to one, so they were left out.", left)
	}
	return s
}

// Join makes one demo of the pool's shots, under a name that can be loaded again.
func (p Pool) Join(shots ...Shot) prompt.Named {
	d, _ := build(lists.Map(shots, Shot.Pair)...) // each has been built alone
	rows := lists.Map(shots, func(s Shot) string { return strconv.Itoa(s.Row) })
	return prompt.Named{Demo: d, Name: p.Name + ":" + strings.Join(rows, ",")}
}
