package verbs

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

var errTerminated = errors.New("stopped by SIGTERM")

// WithSignals cancels the context at the first SIGINT or SIGTERM, after which a study waits for its requests in flight.
// The second drops those, and the third kills the process.
func WithSignals(ctx context.Context) context.Context {
	const (
		// Slurm and Kubernetes kill a process 30 seconds after SIGTERM, and the result has yet to be written.
		termPatience = 20 * time.Second
		// A signal may come twice: to the process, and to its group.
		echo = 100 * time.Millisecond
	)
	ctx, drop := salamander.WithDrop(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		var cause error
		if <-signals == syscall.SIGTERM {
			cause = errTerminated
			time.AfterFunc(termPatience, drop)
		}
		cancel(cause)
		for first := time.Now(); time.Since(first) < echo; {
			<-signals
		}
		drop()
		time.Sleep(echo)
		signal.Stop(signals)
	}()
	return ctx
}
