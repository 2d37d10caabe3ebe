package run

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An expectation is what a plan has learnt of one model's requests.
type expectation struct {
	rehearsal schedule.Rehearsal // the rounds that are known in advance
	forecast  replies.Count      // the rest
	guessed   bool               // some requests only stand in for those that the run will make
	narrow    func(*replies.Count)
}

// Guess tells a plan that some of its rounds only stand in for those that the run will make.
// narrow, if not nil, corrects their count.
func (m *Model) Guess(narrow func(*replies.Count)) {
	m.expected.guessed = true
	if narrow != nil {
		m.expected.narrow = narrow
	}
}

// Rehearsal returns the rounds of a plan, or nil if its requests are not known exactly.
func (m *Model) Rehearsal() *schedule.Rehearsal {
	if m.expected.guessed {
		return nil
	}
	return &m.expected.rehearsal
}

// Price fills a plan in with what the run's models would be asked, and returns the top of the range of those requests,
// less any that their replies lead to. If mostLookedUp is not 0, larger rounds are counted from a sample of so many.
func (r *Run) Price(ctx context.Context, plan *result.Plan, mostLookedUp int) (mayNeed int, err error) {
	for _, m := range r.models {
		count, err := m.countRequests(ctx, mostLookedUp)
		if err != nil {
			return 0, err
		}
		if err := m.addTo(ctx, plan, &count); err != nil {
			return 0, err
		}
		mayNeed += count.MayNeed()
	}
	if plan.Capless {
		plan.MaxCost = result.NaN()
	}
	if overrun := r.Ledger.Overrun(mayNeed); overrun != "" {
		r.Warn("over-cap", "%s", overrun)
	} else if r.Ledger.Afford(replies.Spend{Requests: plan.Missing, Cost: float64(plan.Cost)}) != nil {
		r.Warn("over-cap", "This needs more than --max-requests or --max-cost allows, so a run would cover fewer problems.")
	}
	plan.Header, plan.Endpoint = r.Header("plan"), r.models[0].Endpoint()
	return mayNeed, nil
}

func (m *Model) countRequests(ctx context.Context, mostLookedUp int) (count replies.Count, err error) {
	const samplingError = 20 // one part in so many
	e := &m.expected
	stride, visit := 1, count.Add
	if mostLookedUp > 0 && e.rehearsal.RoughSize() >= mostLookedUp {
		stride, visit = 1+e.rehearsal.RoughSize()/mostLookedUp, count.AddSampled
	}
	err = e.rehearsal.Survey(ctx, m.Cache, stride, visit)
	if stride > 1 {
		count.Widen(count.Missing/samplingError, count.Missing/samplingError)
	}
	if e.narrow != nil {
		e.narrow(&count)
	}
	count.Merge(e.forecast)
	return count, err
}

// addTo adds the estimates, ranges and bounds of the model's count to a plan.
func (m *Model) addTo(ctx context.Context, plan *result.Plan, count *replies.Count) error {
	guess, price := m.GuessLength(), m.Ledger.Price
	likely := count.Tokens(guess)
	plan.Requests += count.Cached + count.Missing
	plan.Cached += count.Cached
	plan.Missing += count.Missing
	plan.PromptTokens += likely.Prompt
	plan.CachedPromptTokens += likely.CachedPrompt
	plan.CompletionTokens += likely.Completion
	plan.ReasoningTokens += likely.Reasoning
	plan.Cost += costOf(price, likely)

	f := count.Forecast(guess, m.Prompter.Model, price)
	plan.MostRequests += f.MostRequests
	plan.MaxCompletionTokens += f.Most.Completion
	plan.MaxCost += costOf(price, f.Most)
	plan.Capless = plan.Capless || f.Capless

	seconds, err := m.seconds(ctx, f)
	add := func(to *result.Range, more result.Range) { to.Low, to.High = to.Low+more.Low, to.High+more.High }
	add(&plan.Range.Requests, f.Requests)
	add(&plan.Range.PromptTokens, f.Prompt)
	add(&plan.Range.CompletionTokens, f.Completion)
	add(&plan.Range.Cost, f.Cost)
	add(&plan.Range.Seconds, seconds)
	return err
}

// rateKey names the note on the speed of the model at its address.
func (m *Model) rateKey() string {
	return fmt.Sprintf("rate %.16x", sha256.Sum256([]byte(m.Conn.PublicURL()+" "+m.Conn.Identity())))
}

// noteRate keeps the run's rate for later plans.
func (m *Model) noteRate() {
	_, most := m.Conn.InFlight()
	if rate, ok := m.Ledger.Rate(most); ok {
		_ = m.file.SetNote(context.Background(), m.rateKey(), rate) // a plan can do without
	}
}

// seconds forecasts a plan's time from the last run's rate. It is zero if there was none.
func (m *Model) seconds(ctx context.Context, f replies.Forecast) (result.Range, error) {
	if m.Conn == nil {
		return result.Range{}, nil
	}
	rates, err := store.Notes[replies.Rate](ctx, m.file, m.rateKey())
	if len(rates) == 0 {
		return result.Range{}, err
	}
	_, most := m.Conn.InFlight()
	return rates[0].Seconds(f, most), nil
}
