// Package runtest runs studies on a function that stands in for a model, with no HTTP and no disk.
package runtest

import (
	"fmt"
	"math"
	"sync"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

// Memory is a [replies.Store]. Its zero value is empty.
type Memory struct{ replies sync.Map }

// Get implements [replies.Store].
func (m *Memory) Get(key replies.Key) (model.Reply, error) {
	reply, found := m.replies.Load(key)
	if !found {
		return model.Reply{}, model.ErrMissing
	}
	return reply.(model.Reply), nil
}

// Put implements [replies.Store].
func (m *Memory) Put(key replies.Key, reply model.Reply) replies.Write {
	_, known := m.replies.LoadOrStore(key, reply)
	return written{first: !known}
}

// Delete implements [replies.Store].
func (m *Memory) Delete(key replies.Key) error {
	m.replies.Delete(key)
	return nil
}

type written struct{ first bool }

func (w written) Wait() (first bool, err error) { return w.first, nil }

// NewCache returns an empty cache in front of a model, without a price or caps.
func NewCache(source model.Func) *replies.Cache {
	return &replies.Cache{Identity: "test", Store: new(Memory), Source: source, Ledger: new(replies.Ledger)}
}

// NewModel returns a model in a run of its own. It takes one text, and gives log-probabilities.
func NewModel(source model.Func) *run.Model { return AddModel(run.New(), source) }

// AddModel hands such a model to a run.
func AddModel(r *run.Run, source model.Func) *run.Model {
	return r.Add(&run.Model{
		Prompter: &run.Prompter{Model: model.Abilities{Logprobs: true}, Base: model.Request{MaxTokens: 100}},
		Cache:    NewCache(source),
		Limit:    func() int { return 4 },
	})
}

// Problems returns n different questions, whose answer is always 7.
func Problems(n int) sample.Sample {
	var data sample.Data
	for i := range n {
		data.Rows = append(data.Rows, dataset.Problem{Question: fmt.Sprintf("What is %d less %d?", i+7, i), Answer: "7"})
	}
	all, _ := data.Take(sample.Window{Limit: n}, notice.Ignore) // these rows are sound
	return all
}

// Answer returns a reply that ends in a number, which the model gave with that probability.
func Answer(number string, probability float64) model.Reply {
	const start = "The answer is "
	return model.Reply{
		Text:   start + number,
		Finish: model.Stopped,
		Tokens: []answer.Token{{Text: start}, {Text: number, Score: math.Log(probability)}},
	}
}
