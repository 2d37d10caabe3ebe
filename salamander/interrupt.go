package salamander

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// WithDrop returns a context, and a function that cancels it and drops its study's requests in flight.
//
// A study whose context is only cancelled sends nothing new, but waits up to 30 seconds for those requests,
// and stores their replies. Calling drop ends that wait too. So does the context's deadline.
func WithDrop(parent context.Context) (ctx context.Context, drop func()) {
	return model.WithDrop(parent)
}

// heedCell lets a study in a notebook's Go cell store its requests in flight when the cell is interrupted.
// The function that it returns then passes the interrupt on, which ends the cell.
func heedCell(ctx context.Context) (context.Context, func()) {
	const patience = 4 * time.Second // GoNB kills a cell five seconds after an interrupt
	if !notebook.IsOpen() || model.Dropped(ctx) != nil {
		return ctx, func() {}
	}
	ctx, drop := model.WithDrop(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	done := make(chan struct{})
	go func() {
		defer close(done)
		if _, interrupted := <-interrupts; interrupted {
			cancel(errCellInterrupted)
			time.AfterFunc(patience, drop)
		}
	}()
	return ctx, func() {
		signal.Stop(interrupts)
		close(interrupts)
		<-done
		if self, err := os.FindProcess(os.Getpid()); err == nil && errors.Is(context.Cause(ctx), errCellInterrupted) {
			_ = self.Signal(os.Interrupt) // if it fails, GoNB ends the cell
		}
		drop()
	}
}

var errCellInterrupted = errors.New("the cell was interrupted")
