package salamander

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
)

// A Price is what a million tokens cost. Reasoning tokens count as completion tokens.
type Price struct {
	Prompt     float64 `json:"prompt"`
	Completion float64 `json:"completion"`
	// CachedPrompt is for the prompt tokens that the server says it had cached. The default is Prompt.
	CachedPrompt float64 `json:"cached_prompt,omitempty"`
}

func (p Price) of(prompt, cached, completion int) float64 {
	return (p.Prompt*float64(prompt-cached) + cmp.Or(p.CachedPrompt, p.Prompt)*float64(cached) + p.Completion*float64(completion)) / 1e6
}

// worst is the most that a request can cost.
func (p Price) worst(r endpoint.Request) float64 {
	return p.of(r.MostPromptTokens(), 0, r.MostCompletionTokens())
}

// ErrCapped matches the error of a run that [Lab.MaxRequests], [Lab.MaxTime] or [Lab.MaxCost] ended with work left.
var ErrCapped = errors.New("stopped by a cap")

func capped(format string, args ...any) error {
	return markedError{fmt.Errorf(format, args...), ErrCapped}
}

func (l Lab) checkCaps() error {
	switch p := l.Price; {
	case l.MaxCost > 0 && p == Price{}:
		return badOption("--max-cost needs --price, such as --price 0.15,0.60 for a million prompt and completion tokens")
	case l.MaxCost > 0 && endpoint.Request{Extra: l.ExtraBody}.LiftsCap():
		return badOption("--max-cost needs a cap on each reply, and --extra-body removes it")
	case p.CachedPrompt > p.Prompt && p.Prompt >= 0:
		return badOption("--price has cached prompt tokens dearer than others; the order is prompt, completion, cached")
	default:
		return cmp.Or(notNegative("--max-requests", l.MaxRequests), notNegative("--max-time", l.MaxTime), notNegative("--max-cost", l.MaxCost),
			notNegative("--price", p.Prompt), notNegative("--price", p.Completion), notNegative("--price", p.CachedPrompt))
	}
}

// withTimeCap ends the context when [Lab.MaxTime] has passed.
func (l Lab) withTimeCap(ctx context.Context) (context.Context, context.CancelFunc) {
	if l.MaxTime <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, l.MaxTime, capped("--max-time %v has passed", l.MaxTime))
}

// A spend is a number of requests and the most that they can cost.
type spend struct {
	requests int
	cost     float64
}

func (a spend) plus(b spend) spend  { return spend{a.requests + b.requests, a.cost + b.cost} }
func (a spend) minus(b spend) spend { return spend{a.requests - b.requests, a.cost - b.cost} }

func (s *session) hasSpendingCap() bool { return s.lab.MaxRequests > 0 || s.lab.MaxCost > 0 }

// spent is what this run's requests have cost. While requests are in flight, the caller holds s.mu.
func (s *session) spent() float64 {
	return s.lab.Price.of(s.usage.PromptTokens, s.usage.CachedPromptTokens, s.usage.CompletionTokens)
}

// overspent names the cap that more would break. The caller holds s.mu.
func (s *session) overspent(more spend) error {
	switch l := s.lab; {
	case l.MaxRequests > 0 && s.usage.Requests+more.requests > l.MaxRequests:
		return capped("%d of --max-requests %d are used, and going on needs %d more", s.usage.Requests, l.MaxRequests, more.requests)
	case l.MaxCost > 0 && s.spent()+more.cost > l.MaxCost:
		return capped("%.3g of --max-cost %g is spent, and going on could cost %.3g more", s.spent(), l.MaxCost, more.cost)
	}
	return nil
}

func (s *session) afford(more spend) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.overspent(more)
}

// reserve sets a request's worst cost aside, so that those in flight cannot break a cap together.
func (s *session) reserve(worst float64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		more := s.reserved.plus(spend{1, worst})
		err := s.overspent(more)
		if err == nil {
			s.reserved = more
			return nil
		} else if s.reserved.requests == 0 {
			return err
		}
		s.unreserved.Wait()
	}
}

func (s *session) unreserve(worst float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reserved = s.reserved.minus(spend{1, worst})
	s.unreserved.Broadcast()
}
