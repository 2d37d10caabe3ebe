package verbs

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

var errTerminated = errors.New("stopped by SIGTERM")

// WithSignals cancels the context at the first SIGINT or SIGTERM. A second one kills the process.
func WithSignals(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		var cause error
		if <-signals == syscall.SIGTERM {
			cause = errTerminated
		}
		signal.Stop(signals)
		cancel(cause)
	}()
	return ctx
}
