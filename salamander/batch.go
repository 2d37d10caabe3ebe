package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/batch"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// WriteBatch writes the missing requests of a study to path, for OpenAI's Batch API or `vllm run-batch`. The function
// calls the study as for [Lab.Plan]. [Lab.ReadBatch] stores the replies, and the study then runs offline. The server
// need not exist if the Lab is [Lab.Offline] and names a model.
//
// It goes on in numbered files past OpenAI's limits, or past fileTokens if that is not 0: OpenAI limits the tokens that
// an account may have queued, and a request counts as its estimated prompt and its cap. An earlier batch's requests at
// those paths are removed, so that they are not sent twice. Other files are never replaced.
func (l Lab) WriteBatch(path string, fileTokens int, study func(Lab) (Result, error)) (*result.Batch, error) {
	if err := option.NotNegative("--file-tokens", fileTokens); err != nil {
		return nil, err
	}
	var p planner
	var b result.Batch
	p.then = func(ctx context.Context, s *session, m *run.Model) error {
		switch {
		case m.Rehearsal() == nil:
			return option.Bad("this study's requests depend on its replies, so they cannot go in a batch; " +
				"for attribute, give --budget here and when you run it")
		case reward.Named(p.plan.Reward).NeedsServer:
			return option.Bad("--reward %s needs a live server, so it cannot go in a batch", p.plan.Reward)
		}
		w := batch.Writer{Path: path, Limits: batch.OpenAI, Warn: s.Warn, Files: []string{}}
		w.Limits.Tokens = fileTokens
		err := w.Write(ctx, m.Rehearsal(), s.conn, s.file)
		b = result.Batch{Header: s.Header("batch"), Files: w.Files, Requests: w.Requests, Plan: &p.plan}
		return err
	}
	if _, err := p.run(l, study); err != nil {
		return nil, err
	}
	return &b, nil
}

// ReadBatch stores the replies to files that [Lab.WriteBatch] wrote. A request that failed stays missing,
// so the next batch has it again. Every line that can be read is stored, even if there is an error.
func (l Lab) ReadBatch(ctx context.Context, paths ...string) (*result.Transfer, error) {
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	read, err := batch.Read(ctx, s.file, paths, s.Warn)
	t := &result.Transfer{Header: s.Header("transfer"), Files: append([]string{}, paths...)}
	t.Added, t.Known, t.Failed = read.Added, read.Known, read.Failed
	return t, err
}
