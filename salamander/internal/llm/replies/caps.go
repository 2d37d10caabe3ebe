package replies

import (
	"context"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Capped formats an error that matches [model.ErrCapped].
func Capped(format string, args ...any) error {
	return notice.Mark(fmt.Errorf(format, args...), model.ErrCapped)
}

// HasCaps reports whether the user has capped requests or money.
func (l *Ledger) HasCaps() bool { return l.Caps != Spend{} }

// Afford names the cap of the user's that spending more would break, in an error that matches [model.ErrCapped].
func (l *Ledger) Afford(more Spend) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.afford(more)
}

func (l *Ledger) afford(more Spend) error {
	spent := l.spent()
	spent.Cost += l.usage.Unseen
	total := spent.Plus(more)
	switch {
	case l.Caps.Requests > 0 && total.Requests > l.Caps.Requests:
		return Capped("%d of --max-requests %d are used, and going on needs %d more",
			spent.Requests, l.Caps.Requests, more.Requests)
	case l.Caps.Cost > 0 && total.Cost > l.Caps.Cost:
		return Capped("%.3g of --max-cost %g is spent, and going on could cost %.3g more",
			spent.Cost, l.Caps.Cost, more.Cost)
	}
	return nil
}

// Allow is [Ledger.Afford] with the default cap too.
func (l *Ledger) Allow(more Spend) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.allow(more)
}

func (l *Ledger) allow(more Spend) error {
	if used := l.usage.Requests; l.DefaultCap > 0 && used+more.Requests > l.DefaultCap {
		return Capped("a run stops at %d requests unless you give %s; %d are used, and going on needs %d more",
			l.DefaultCap, capFlags, used, more.Requests)
	}
	return l.afford(more)
}

const capFlags = "--max-requests, --max-cost or --max-time"

// Overrun says that the default cap would stop a run which needs so many more requests. It is empty if it would not.
func (l *Ledger) Overrun(requests int) string {
	total := l.Spent().Requests + requests
	if l.DefaultCap == 0 || total <= l.DefaultCap {
		return ""
	}
	return fmt.Sprintf("This run may need %d requests, and stops at %d unless you give %s.", total, l.DefaultCap, capFlags)
}

// WantsForecast reports whether [Ledger.Foresee] may still have something to say, and somebody to say it to.
func (l *Ledger) WantsForecast() bool {
	return l.DefaultCap > 0 && l.Progress != nil && !l.foreseen.Load()
}

// Foresee tells of an overrun, once.
func (l *Ledger) Foresee(requests int) {
	if text := l.Overrun(requests); text != "" && !l.foreseen.Swap(true) {
		l.Progress.Notice("Warning: %s", text)
	}
}

// Worst returns one request, at the most that it can cost on a server that bills as this one has so far.
func (l *Ledger) Worst(r model.Request) Spend {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.worst(r)
}

func (l *Ledger) worst(r model.Request) Spend { return l.priceAt(r, l.seen.mostCompletion(r)) }

func (l *Ledger) priceAt(r model.Request, completion int) Spend {
	if l.Price == (result.Price{}) {
		return Spend{Requests: 1}
	}
	prompt := mostPromptTokens(r) + l.seen.addedPrompt
	return Spend{1, Cost(l.Price, model.Usage{Prompt: prompt, CacheWrites: prompt, Completion: completion})}
}

// reserve waits until a request fits the caps at its worst, beside those under way, and sets money aside for it.
//
// Any reply may be the first that a server bills beyond its token cap. So what is set aside is the price of the longest
// reply of all, and only the last request that was let through can take the run past its cap.
func (l *Ledger) reserve(ctx context.Context, r model.Request) (Spend, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.released.L = &l.mu
	for ctx.Err() == nil { // a request that is under way ends with ctx, and wakes this one
		err := l.allow(l.reserved.Plus(l.worst(r)))
		tooSoon := l.Caps.Cost > 0 && l.reserved.Requests >= l.seen.mostInFlight()
		if err == nil && !tooSoon {
			held := l.priceAt(r, l.seen.beyondCap(r))
			l.reserved = l.reserved.Plus(held)
			return held, nil
		}
		if l.reserved.Requests == 0 {
			return Spend{}, err
		}
		l.released.Wait()
	}
	return Spend{}, context.Cause(ctx)
}

func (l *Ledger) release(held Spend) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reserved = l.reserved.Minus(held)
	l.released.Broadcast()
}

// experience is what the replies so far say of how the server bills.
type experience struct {
	replies             int
	completion, longest int  // tokens in all, and in one reply
	overran             bool // a reply was billed for more than its cap, as where reasoning is outside it
	addedPrompt         int  // the most tokens that a prompt was billed beyond its bound, as for a hidden system prompt
}

func (e *experience) add(r model.Request, reply model.Reply) {
	used := tokensOf(r, reply)
	e.replies++
	e.completion += used.Completion
	e.longest = max(e.longest, used.Completion)
	if !r.IsScoring() {
		e.overran = e.overran || reply.Usage.Completion > r.MostCompletionTokens()
		e.addedPrompt = max(e.addedPrompt, used.Prompt-r.MostPromptTokens())
	}
}

func (e experience) meanCompletion() int { return e.completion / max(1, e.replies) }

// margin multiplies the longest reply so far, where no cap holds.
const margin = 2

func (e experience) mostCompletion(r model.Request) int {
	if e.overran && !r.IsScoring() {
		return max(r.MostCompletionTokens(), margin*e.longest)
	}
	return r.MostCompletionTokens()
}

// beyondCap is the length of a reply from a server that does not keep to the request's cap.
func (e experience) beyondCap(r model.Request) int {
	if r.IsScoring() {
		return r.MostCompletionTokens()
	}
	return max(e.mostCompletion(r), model.LongestReply)
}

// mostInFlight keeps much money from riding on a server of which nothing is known.
func (e experience) mostInFlight() int { return 1 + 4*e.replies }
