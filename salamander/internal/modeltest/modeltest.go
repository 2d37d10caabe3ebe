// Package modeltest runs studies on a function that stands in for a model, with no HTTP and no disk.
package modeltest

import (
	"fmt"
	"math"
	"sync"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/game"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/warning"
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

// NewSession returns a session on a model that takes one text, and gives log-probabilities.
func NewSession(source model.Func) *study.Session {
	cache := NewCache(source)
	return &study.Session{
		Prompter: &game.Prompter{Model: model.Abilities{Logprobs: true}, Base: model.Request{MaxTokens: 100}},
		Cache:    cache,
		Runner:   &schedule.Scheduler{Cache: cache, Limit: func() int { return 4 }},
		Warn:     warning.Ignore,
	}
}

// Problems returns n different questions, whose answer is always 7.
func Problems(n int) sample.Sample {
	var data sample.Data
	for i := range n {
		data.Rows = append(data.Rows, dataset.Problem{Question: fmt.Sprintf("What is %d less %d?", i+7, i), Answer: "7"})
	}
	all, _ := data.Take(sample.Window{Limit: n}, warning.Ignore) // these rows are sound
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
