package salamander_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// notices keeps a run's reports that have no counts.
type notices struct {
	mu  sync.Mutex
	all []salamander.Progress
}

func (n *notices) add(p salamander.Progress) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if p.Total == 0 {
		n.all = append(n.all, p)
	}
}

func (n *notices) with(text string) (found []salamander.Progress) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.all {
		if strings.Contains(p.Step, text) {
			found = append(found, p)
		}
	}
	return found
}

// holdingLab serves 64 requests at once, cancels when the next 16 are in flight, and holds those until the run
// says that it is waiting. It then calls waiting, and answers them if that returns true.
func holdingLab(t *testing.T, cancel func(), waiting func() bool) (salamander.Lab, *salamandertest.Server) {
	answer := make(chan struct{})
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(_ http.ResponseWriter, r *http.Request, n int) bool {
		if n == 80 {
			cancel()
		}
		if n > 64 {
			select {
			case <-answer:
			case <-r.Context().Done():
			}
		}
		return false
	}})
	lab.Concurrency, lab.Price = 16, salamander.Price{Prompt: 1, Completion: 1}
	lab.Progress = func(p salamander.Progress) {
		if strings.HasPrefix(p.Step, "Waiting for 16 requests") && waiting() {
			close(answer)
		}
	}
	return lab, server
}

func TestACancelledRunStoresTheRequestsInFlight(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	lab, server := holdingLab(t, cancel, func() bool { return true })
	_, err := byProblem(ctx, lab, testDemo(), testProblems(20), nil)
	if stored := must(lab.Cache(t.Context())).Replies; !errors.Is(err, context.Canceled) || stored != 80 || server.Requests() != 80 {
		t.Fatalf("%d of %d replies were stored: %v", stored, server.Requests(), err)
	}
	if a := must(byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)); a.Usage.Requests != 80 || server.Requests() != 160 {
		t.Errorf("160 replies took %d requests", server.Requests())
	}
}

func TestAnInterruptedGoCellStoresTheRequestsInFlight(t *testing.T) {
	t.Setenv("SALAMANDER_SESSION", t.TempDir())
	interrupts := make(chan os.Signal, 2) // or the one that is passed on would end the test
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	lab, server := holdingLab(t, func() { syscall.Kill(os.Getpid(), syscall.SIGINT) }, func() bool { return true })
	_, err := byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)
	if stored := must(lab.Cache(t.Context())).Replies; !errors.Is(err, context.Canceled) || stored != 80 || server.Requests() != 80 {
		t.Fatalf("%d of %d replies were stored: %v", stored, server.Requests(), err)
	}
	<-interrupts
	<-interrupts
}

func TestDroppedRequestsAreCounted(t *testing.T) {
	ctx, drop := salamander.WithDrop(t.Context())
	ctx, cancel := context.WithCancel(ctx)
	lab, _ := holdingLab(t, cancel, func() bool { drop(); return false })
	var said notices
	hold := lab.Progress
	lab.Progress = func(p salamander.Progress) { said.add(p); hold(p) }
	a, err := byProblem(ctx, lab, testDemo(), testProblems(20), nil)
	inResult := a != nil && a.Usage.Requests == 80 && a.Usage.Estimated == 16
	inNotice := a == nil && len(said.with("sent 80 requests")) == 1
	if !errors.Is(err, context.Canceled) || !inResult && !inNotice || len(said.with("Interrupt again")) != 1 {
		t.Errorf("got %+v, %v, %v", a, said.all, err)
	}
}

func TestRequestsThatWaitAreNotSentAfterACancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		w.Header().Set("Retry-After", "20")
		http.Error(w, "slow down", http.StatusTooManyRequests)
		return true
	}})
	var said notices
	lab.Concurrency = 1
	lab.Progress = func(p salamander.Progress) {
		said.add(p)
		if strings.HasPrefix(p.Step, "Trying again") {
			cancel()
		}
	}
	_, err := byProblem(ctx, lab, testDemo(), testProblems(20), nil)
	if !errors.Is(err, context.Canceled) || server.Requests() != 1 || said.with("Waiting") != nil || said.with("sent") != nil {
		t.Errorf("%d requests, %v, %v", server.Requests(), said.all, err)
	}
}

func TestTimedOutRequestsAreCounted(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, n int) bool {
		switch n {
		case 3:
			<-r.Context().Done()
		case 5:
			fmt.Fprint(w, `{"choices":[{"mess`)
		}
		return n == 5
	}})
	lab.Timeout, lab.Price = 2*time.Second, salamander.Price{Prompt: 1, Completion: 1}
	a := must(byProblem(t.Context(), lab, testDemo(), testProblems(2), nil))
	if a.Usage.Requests != server.Requests() || server.Requests() < 18 || a.Usage.Estimated != server.Requests()-16 ||
		!(a.Usage.MaxCost > float64(a.Usage.Cost)) {
		t.Errorf("%d requests were sent, and the usage is %+v", server.Requests(), a.Usage)
	}
}

func TestLostRequestsCountTowardsTheCaps(t *testing.T) {
	lab, server := mockLab(t, salamandertest.Model{Intercept: func(http.ResponseWriter, *http.Request, int) bool {
		panic(http.ErrAbortHandler)
	}})
	lab.MaxRequests, lab.Retries = 10, 20
	if _, err := byProblem(t.Context(), lab, testDemo(), testProblems(1), nil); !errors.Is(err, salamander.ErrCapped) || server.Requests() != 10 {
		t.Errorf("%d requests were sent: %v", server.Requests(), err)
	}
}

func TestARunWithNoResultSaysWhatItSpent(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, _ *http.Request, n int) bool {
		if n > 3 {
			http.Error(w, "no such key", http.StatusUnauthorized)
			return true
		}
		fmt.Fprint(w, `{"choices":[{"message":{"content":"0"},"finish_reason":"stop"}],"usage":{"prompt_tokens":100,"completion_tokens":50}}`)
		return true
	}})
	var said notices
	lab.Concurrency, lab.Price, lab.Progress = 1, salamander.Price{Prompt: 1e3, Completion: 2e3}, said.add
	a, err := byProblem(t.Context(), lab, testDemo(), testProblems(20), nil)
	if bill := said.with("sent 3 requests"); a != nil || err == nil || len(bill) != 1 || !near(bill[0].Cost, 0.6) {
		t.Errorf("it said %v, and %v", said.all, err)
	}
}
