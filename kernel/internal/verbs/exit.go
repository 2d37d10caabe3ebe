package verbs

import (
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitStopped     = 3
	exitWorse       = 4
	exitInterrupted = 130
)

// A worseError is that of --fail-if-worse.
type worseError struct{ error }

// outcome turns a verb's error into an exit code, and what to tell the user.
func outcome(ctx context.Context, err error) (code int, message string) {
	const resume = "; every reply so far is stored, and the same command goes on from there"
	_, isUsage := errors.AsType[usageError](err)
	_, isWorse := errors.AsType[worseError](err)
	switch {
	case err == nil:
		return 0, ""
	case errors.Is(context.Cause(ctx), errTerminated):
		return exitStopped, errTerminated.Error() + resume
	case ctx.Err() != nil:
		return exitInterrupted, "interrupted" + resume
	case errors.Is(err, salamander.ErrCapped):
		return exitStopped, err.Error() + "; every reply so far is stored, so run it again to go on, " +
			"with a higher cap if this one allows too little"
	case isWorse:
		return exitWorse, err.Error()
	case isUsage || errors.Is(err, salamander.ErrOptions):
		return exitUsage, err.Error()
	}
	return exitFailed, err.Error()
}

// checkCoverage fails a run that had to leave out more than a few problems.
func checkCoverage(run result.Run) error {
	if !run.LeftOut.IsMany() {
		return nil
	}
	return fmt.Errorf("%.0f%% of the problems could not be evaluated, so the result may not hold for your data",
		100*run.LeftOut.Share)
}
