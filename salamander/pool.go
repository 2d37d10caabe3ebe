package salamander

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

// A poolShot is a row of a pool, as a one-shot demo.
type poolShot struct {
	row  int // from 1
	demo *Demo
}

// poolName allows for problems that were made in Go, without a name.
func (ps Problems) poolName() string { return cmp.Or(ps.Name, "pool") }

// shuffledShots yields a pool's rows in a seeded order. It parses each only when it is reached.
func shuffledShots(pool Problems, salt string) iter.Seq[poolShot] {
	places := make([][sha256.Size]byte, len(pool.Rows))
	for i := range places {
		places[i] = sha256.Sum256(fmt.Appendf(nil, "%s %d", salt, i+1))
	}
	return func(yield func(poolShot) bool) {
		for _, i := range sortedIndices(len(places), func(i, j int) int { return bytes.Compare(places[i][:], places[j][:]) }) {
			d, err := newDemo(prompt.Build("", []prompt.Pair{dataset.Problem(pool.Rows[i]).Shot()}, prompt.DefaultLayout, prompt.Expressions))
			if err != nil {
				continue // it has no question or no answer
			}
			if d.Name = fmt.Sprintf("%s:%d", pool.poolName(), i+1); !yield(poolShot{i + 1, d}) {
				return
			}
		}
	}
}

// drawShots takes up to n rows that have expressions, and are in none of the demos.
func drawShots(pool Problems, n int, seed int64, demos ...*Demo) (shots []poolShot, err error) {
	for shot := range shuffledShots(pool, fmt.Sprint("shots ", seed)) {
		if len(shot.demo.Expressions) > 0 && !slices.ContainsFunc(demos, problem{Problem: pool.Rows[shot.row-1]}.isShotOf) {
			if shots, demos = append(shots, shot), append(demos, shot.demo); len(shots) == n {
				break
			}
		}
	}
	if len(shots) == 0 {
		err = fmt.Errorf("the pool %s has no new row with a worked solution that holds an expression", pool.poolName())
	}
	return shots, err
}

// joinShots gives the demo a name that [Lab.LoadDemo] takes.
func joinShots(pool string, shots ...poolShot) *Demo {
	var pairs []prompt.Pair
	var rows []string
	for _, s := range shots {
		pairs, rows = append(pairs, prompt.Pair{Question: s.demo.Shots[0].Question, Answer: s.demo.Shots[0].Answer}), append(rows, fmt.Sprint(s.row))
	}
	d, _ := newDemo(prompt.Build("", pairs, prompt.DefaultLayout, prompt.Expressions)) // each has been built alone
	d.Name = pool + ":" + strings.Join(rows, ",")
	return d
}

// styleOf tells shots apart by the marks that a model would copy.
func styleOf(s Shot) [3]bool {
	return [3]bool{prompt.HasOptions(s.Question), strings.Contains(s.Answer, "####"), strings.Contains(s.Answer, `\boxed`)}
}
