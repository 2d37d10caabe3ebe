package run

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Study is a question for a model, whose answer is a result of type R. Its options have been checked.
type Study[R result.Study] interface {
	// Run puts the study's rounds to the model. What was finished comes with any error, unless that is nothing.
	// In a plan no round finishes, and the result is not used.
	Run(ctx context.Context, m *Model) (R, error)
	// Outline says in a plan what the study is, once it has been run for that plan.
	Outline(*result.Plan)
}

// ErrNoAnswers is the error of prompts that cannot be compared.
var ErrNoAnswers = errors.New("no problem could be evaluated with every prompt")

// NothingYet explains a study of several steps that ended, with err or without, before it had a result.
func (r *Run) NothingYet(err error) error {
	switch {
	case errors.Is(err, model.ErrCapped):
		return fmt.Errorf("too little was finished for a result: %w", err)
	case err == nil && !r.Planning:
		return ErrNoAnswers
	}
	return err
}
