package archive

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Kinds of part.
const (
	Values  = "values"  // a demo's Shapley values on some problems
	Answers = "answers" // a prompt's verdicts
)

// A Part is one finished step of an experiment. Its JSON is part of the stored format.
type Part struct {
	result.Header
	Version  string          `json:"version"`
	Endpoint result.Endpoint `json:"endpoint"`
	Decoding result.Decoding `json:"decoding"`
	Data     string          `json:"data"`
	Prompt   string          `json:"prompt"` // its name
	Requests int             `json:"requests"`
	Seconds  float64         `json:"seconds"`
	Failed   []string        `json:"failed,omitempty"` // problems that the server could not answer

	Reward      string                 `json:"reward,omitempty"`
	Estimator   string                 `json:"estimator,omitempty"`
	Expressions []string               `json:"expressions,omitempty"`
	Values      []result.ProblemValues `json:"values,omitempty"`
	Tally       reward.Tally           `json:"tally,omitzero"` // of the values' replies

	Answers map[string]reward.Verdict `json:"answers,omitempty"` // by problem

	// Path is the file that it was read from.
	Path string `json:"-"`
}

// size is the number of problems that the part holds.
func (p *Part) size() int {
	if p.Kind == Values {
		return len(p.Values)
	}
	return len(p.Answers)
}

// Damaged returns the error of a part that cannot be used.
func (p *Part) Damaged(cause error) error {
	return fmt.Errorf("%s: %w; delete it, and it is computed again", p.Path, cause)
}

func readPart(path, kind string) (*Part, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	p := &Part{Path: path}
	_, err = result.ParseHeader([]byte(text))
	if errors.Is(err, files.ErrNewerFormat) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := cmp.Or(err, json.Unmarshal([]byte(text), p)); err != nil {
		return nil, p.Damaged(err)
	}
	if p.Kind != kind || p.size() == 0 {
		return nil, p.Damaged(fmt.Errorf("it holds no %s", kind))
	}
	if p.Format == 1 {
		p.markUnfinished()
	}
	return p, nil
}

// merge returns the part that has more answers, with those that only the other has.
func merge(first, second *Part) *Part {
	larger, smaller := first, second
	if len(second.Answers) > len(first.Answers) {
		larger, smaller = second, first
	}
	for id, verdict := range smaller.Answers {
		if _, has := larger.Answers[id]; !has {
			larger.Answers[id] = verdict
		}
	}
	return larger
}
