package salamander

import (
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/batch"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
)

// A Batch is the result of [Lab.WriteBatch].
type Batch struct {
	Header
	Files    []string `json:"files"` // none if nothing is missing
	Requests int      `json:"requests"`
	Plan     *Plan    `json:"plan"`
}

// Check reports a batch without its plan.
func (b *Batch) Check() error {
	if b.Plan == nil {
		return errors.New("the batch has no plan")
	}
	return nil
}

// WriteBatch writes a plan's missing requests to path, for OpenAI's Batch API or `vllm run-batch`.
// Past OpenAI's limits it goes on in numbered files. [Lab.ReadBatch] stores the replies, and the study then runs
// offline. An earlier batch's requests at those paths are removed, so that they are not sent twice. Other files are
// never replaced.
//
// The requests have the settings of the Lab that made the plan. Its server need not exist if it is [Lab.Offline] and
// names a model.
func (l Lab) WriteBatch(ctx context.Context, plan *Plan, path string) (*Batch, error) {
	return l.WriteBatchWithin(ctx, plan, path, 0)
}

// WriteBatchWithin is [Lab.WriteBatch] with at most so many tokens in each file, or any number if tokens is 0.
// OpenAI limits the tokens that an account may have queued. A request counts as its estimated prompt and its cap.
func (l Lab) WriteBatchWithin(ctx context.Context, plan *Plan, path string, tokens int) (*Batch, error) {
	if plan == nil || plan.rehearsed == nil {
		return nil, option.Bad("a batch needs a plan that was just made, such as by PlanAttribute")
	}
	if reward.Named(plan.Reward).NeedsServer {
		return nil, option.Bad("--reward %s needs a live server, so it cannot go in a batch", plan.Reward)
	}
	if err := option.NotNegative("--file-tokens", tokens); err != nil {
		return nil, err
	}
	planner := plan.rehearsed.lab
	planner.Home = l.Home
	s := planner.newSession("batch")
	defer s.close()
	s.header.inherit(plan.Warnings)
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	plan.rehearsed.studies.Cache.Store = plan.rehearsed.conn.Replies(s.file) // the plan has closed its own
	w := batch.Writer{Path: path, Limits: batch.OpenAI, Warn: s.warn, Files: []string{}}
	w.Limits.Tokens = tokens
	if err := w.Write(ctx, plan.rehearsed.rehearsal, plan.rehearsed.conn, s.file); err != nil {
		return nil, err
	}
	return &Batch{Header: s.header, Files: w.Files, Requests: w.Requests, Plan: plan}, nil
}

// ReadBatch stores the replies to files that [Lab.WriteBatch] wrote. A request that failed stays missing,
// so the next batch has it again. Every line that can be read is stored, even if there is an error.
func (l Lab) ReadBatch(ctx context.Context, paths ...string) (*Transfer, error) {
	s := l.newSession("transfer")
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	read, err := batch.Read(ctx, s.file, paths, s.warn)
	return &Transfer{s.header, append([]string{}, paths...), read.Added, read.Known, read.Failed}, err
}
