package replies_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/runtest"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

var question = model.Request{Prompt: "2 + 2?", MaxTokens: 10}

// A heldModel answers once it is let go, with the number of the request.
type heldModel struct {
	release  chan error
	requests atomic.Int64
}

func newHeldModel() *heldModel { return &heldModel{release: make(chan error)} }

func (m *heldModel) send(context.Context, model.Request) (model.Reply, error) {
	number := m.requests.Add(1)
	return model.Reply{Text: fmt.Sprint(number), Usage: model.Usage{Prompt: 5, Completion: 1}}, <-m.release
}

type outcome struct {
	text string
	err  error
}

// start sends a request, and returns once that has gone as far as it can.
func start(ctx context.Context, backend model.Backend, r model.Request) chan outcome {
	done := make(chan outcome, 1)
	go func() {
		reply, err := backend.Send(ctx, r)
		done <- outcome{reply.Text, err}
	}()
	synctest.Wait()
	return done
}

func TestEqualRequestsShareAReplyBeforeItIsSettled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newHeldModel()
		cache := runtest.NewCache(m.send)
		payer, sharer := cache.Begin(), cache.Begin()
		first := start(t.Context(), payer, question)
		second := start(t.Context(), sharer, question)
		m.release <- nil
		if a, b := <-first, <-second; a != (outcome{text: "1"}) || b != a {
			t.Errorf("got %v and %v", a, b)
		}
		if used := cache.Ledger.Usage(); !payer.Paid() || sharer.Paid() || used.Requests != 1 || used.CacheHits != 1 {
			t.Errorf("%+v", used)
		}
	})
}

func TestWaitingForAnEqualRequestEndsWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newHeldModel()
		cache := runtest.NewCache(m.send)
		start(t.Context(), cache, question)
		ctx, cancel := context.WithCancel(t.Context())
		waiter := start(ctx, cache, question)
		cancel()
		if got := <-waiter; !errors.Is(got.err, context.Canceled) {
			t.Errorf("got %v", got)
		}
		m.release <- nil
	})
}

func TestAFailureIsNeitherSharedNorStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newHeldModel()
		cache := runtest.NewCache(m.send)
		first := start(t.Context(), cache, question)
		second := start(t.Context(), cache, question)
		m.release <- io.ErrUnexpectedEOF
		m.release <- nil
		if a, b := <-first, <-second; !errors.Is(a.err, io.ErrUnexpectedEOF) || b != (outcome{text: "2"}) {
			t.Errorf("got %v and %v", a, b)
		}
		if stored, _ := cache.Stored().Send(t.Context(), question); stored.Text != "2" || cache.Ledger.Spent().Requests != 1 {
			t.Errorf("%q is stored, and %+v spent", stored.Text, cache.Ledger.Spent())
		}
	})
}

func TestTheReplyThatWasStoredFirstCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newHeldModel()
		cache := runtest.NewCache(m.send)
		ours := start(t.Context(), cache, question)
		key, _ := question.Key(cache.Identity)
		cache.Store.Put(key, model.Reply{Text: "another process's"})
		m.release <- nil
		if got := <-ours; got != (outcome{text: "another process's"}) {
			t.Errorf("got %v", got)
		}
	})
}

type fullDisk struct{ runtest.Memory }

func (d *fullDisk) Put(replies.Key, model.Reply) replies.Write { return d }
func (*fullDisk) Wait() (bool, error)                          { return true, io.ErrShortWrite }

func TestAReplyThatCannotBeStoredIsAnError(t *testing.T) {
	cache := runtest.NewCache(func(context.Context, model.Request) (model.Reply, error) { return model.Reply{}, nil })
	cache.Store = new(fullDisk)
	if _, err := cache.Send(t.Context(), question); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
}

func TestRequestsInFlightCannotBreakACapTogether(t *testing.T) {
	price := result.Price{Prompt: 1, Completion: 1}
	worst := (&replies.Ledger{Price: price}).Worst(question).Cost
	for name, c := range map[string]struct {
		caps   replies.Spend
		capped bool
	}{
		"requests": {replies.Spend{Requests: 1}, true},
		"cost":     {replies.Spend{Cost: 1.5 * worst}, false}, // the first costs far less than its worst
	} {
		synctest.Test(t, func(t *testing.T) {
			m := newHeldModel()
			cache := runtest.NewCache(m.send)
			cache.Ledger = &replies.Ledger{Price: price, Caps: c.caps}
			start(t.Context(), cache, question)
			second := start(t.Context(), cache, model.Request{Prompt: "3 + 3?", MaxTokens: 10})
			if sent := m.requests.Load(); sent != 1 {
				t.Errorf("%s: %d requests are in flight", name, sent)
			}
			close(m.release)
			if got := <-second; errors.Is(got.err, model.ErrCapped) != c.capped {
				t.Errorf("%s: got %v", name, got)
			}
		})
	}
}

func TestCachedPromptTokensHaveTheirOwnPrice(t *testing.T) {
	used := model.Usage{Prompt: 3e6, CachedPrompt: 1e6, Completion: 5e6}
	for cached, want := range map[float64]float64{0: 3*2 + 5*10, 0.5: 2*2 + 0.5 + 5*10} {
		if got := replies.Cost(result.Price{Prompt: 2, Completion: 10, CachedPrompt: cached}, used); got != want {
			t.Errorf("at %v for cached tokens, the cost is %v, want %v", cached, got, want)
		}
	}
}

func TestASurveyCountsEachRequestOnceAndSendsNone(t *testing.T) {
	cache := runtest.NewCache(func(_ context.Context, r model.Request) (model.Reply, error) {
		return model.Reply{Usage: model.Usage{Prompt: r.Size() / 2, Completion: 7}}, nil
	})
	if _, err := cache.Send(t.Context(), question); err != nil {
		t.Fatal(err)
	}
	var count replies.Count
	survey := cache.Survey(count.Add)
	missing := model.Request{Prompt: "12 + 345?!", MaxTokens: 10}
	for _, r := range []model.Request{question, missing, question, missing} {
		if _, err := survey.Send(t.Context(), r); errors.Is(err, model.ErrMissing) != (r.Prompt == missing.Prompt) {
			t.Errorf("%q gives %v", r.Prompt, err)
		}
	}
	tokens := count.Tokens(replies.Length{Completion: 99})
	if count.Cached != 1 || count.Missing != 1 || tokens != (model.Usage{Prompt: 5, Completion: 7}) || cache.Ledger.Spent().Requests != 1 {
		t.Errorf("%+v gives %+v", count, tokens)
	}
}

func TestTheLedgerCountsWhatIsPaidForAndWhatIsStored(t *testing.T) {
	counted := model.Usage{Prompt: 9, CachedPrompt: 4, Completion: 5, Reasoning: 3}
	for served, want := range map[model.Usage]model.Usage{counted: counted, {}: {Prompt: 2, Completion: 4}} {
		cache := runtest.NewCache(func(context.Context, model.Request) (model.Reply, error) {
			return model.Reply{Text: "twelve bytes", Usage: served}, nil
		})
		for range 2 {
			cache.Send(t.Context(), question)
		}
		if got := cache.Ledger.Usage(); got.Requests != 1 || got.CacheHits != 1 || got.Tokens != want {
			t.Errorf("%+v is counted as %+v", served, got)
		}
	}
}

func TestACacheWithoutASourceOnlyLooksUp(t *testing.T) {
	cache := runtest.NewCache(nil)
	cache.Source = nil
	if _, err := cache.Send(t.Context(), question); !errors.Is(err, model.ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestAScoredTextIsPlannedWithoutAReply(t *testing.T) {
	var count replies.Count
	count.Add(replies.Visit{Request: question.Scoring("", "Four.")})
	if tokens := count.Tokens(replies.Length{Completion: 99}); tokens != (model.Usage{Prompt: 4}) {
		t.Errorf("%+v gives %+v", count, tokens)
	}
}
