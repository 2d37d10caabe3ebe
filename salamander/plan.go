package salamander

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/sequential"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribution"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/pooled"
)

// A Plan is what a study needs. Tokens and costs are for the missing requests, and for those that their replies
// lead to, such as one with a longer cap. They leave out the repeats of requests that fail.
type Plan struct {
	Header
	Study     string   `json:"study"`
	Endpoint  Endpoint `json:"endpoint"`
	Data      Sample   `json:"data"`
	Estimator string   `json:"estimator,omitempty"`
	Reward    string   `json:"reward,omitempty"`
	// Parts are an experiment's sizes, and Saved the evaluations in its saved per-demo results, which need no requests.
	Parts []PlanPart `json:"parts,omitempty"`
	Saved int        `json:"saved,omitempty"`
	// DetectableGain is the smallest gain in accuracy that a refinement's check would find four times in five,
	// if a quarter of the verdicts change.
	DetectableGain float64 `json:"detectable_gain,omitempty"`
	// SmallestEffect is about the smallest mean value that an attribution would decide four times in five,
	// or 1 if none would be. Forecasts are the likely costs of [Lab.Decide] on the data, from the start.
	// Both assume the usual noise of a reward from 0 to 1, and other rewards have neither.
	SmallestEffect float64    `json:"smallest_effect,omitempty"`
	Forecasts      []Forecast `json:"forecasts,omitempty"`
	// Within is set by [Lab.PlanDecide] and [Lab.PlanTrace], and Missing is then a forecast.
	Within float64 `json:"within,omitempty"`

	Requests int `json:"requests"` // distinct ones, cached or not
	Cached   int `json:"cached"`
	Missing  int `json:"missing"`
	// These are estimates, from the cached replies if there are any. Completion tokens include reasoning tokens.
	// Costs are undefined without a [Lab.Price].
	PromptTokens     int   `json:"prompt_tokens"`
	CompletionTokens int   `json:"completion_tokens"`
	ReasoningTokens  int   `json:"reasoning_tokens"`
	Cost             Float `json:"cost"`
	// Range is the forecast.
	Range PlanRange `json:"range,omitzero"`

	// These are bounds. Capless says that the last two are not, since the replies have no cap or the server has billed
	// beyond it. MaxCost is then undefined.
	MostRequests        int   `json:"most_requests,omitempty"`
	MaxCompletionTokens int   `json:"max_completion_tokens"`
	MaxCost             Float `json:"max_cost"`
	Capless             bool  `json:"capless,omitempty"`

	mayNeed   int      // requests, less those that their replies lead to
	rehearsed *session // for [Lab.WriteBatch]; nil if the requests are only guesses
}

// A PlanRange has a range for each thing that a run takes.
type PlanRange struct {
	Requests         Range `json:"requests"`
	PromptTokens     Range `json:"prompt_tokens"`
	CompletionTokens Range `json:"completion_tokens"`
	Cost             Range `json:"cost,omitzero"`    // zero without a [Lab.Price]
	Seconds          Range `json:"seconds,omitzero"` // zero until a run has shown the server's rate
	// Forecasts has the evaluations of each of [Plan.Forecasts].
	Forecasts []Range `json:"forecasts,omitempty"`
}

// A Range holds the true number in nine runs of ten, or more.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A PlanPart is the demos of one data set and shot count.
type PlanPart struct {
	Data     string `json:"data"`
	Shots    int    `json:"shots,omitempty"`
	Demos    int    `json:"demos"`
	Problems int    `json:"problems"`
	HeldOut  int    `json:"held_out"`
}

// price fills in the counts of the work that the session has rehearsed, from one problem in every stride.
func (s *session) price(ctx context.Context, plan Plan, stride int) (*Plan, error) {
	var count replies.Count
	visit := count.Add
	if stride > 1 {
		visit = count.AddSampled
	}
	if err := s.rehearsal.Survey(ctx, s.studies.Cache, stride, visit); err != nil {
		return nil, err
	}
	if stride > 1 {
		const samplingError = 20 // one part in so many
		count.Widen(count.Missing/samplingError, count.Missing/samplingError)
	}
	if s.narrow != nil {
		s.narrow(&count)
	}
	count.Merge(s.forecast)
	if err := s.fillIn(ctx, &plan, &count); err != nil {
		return nil, err
	}

	ledger := s.studies.Cache.Ledger
	if overrun := ledger.Overrun(plan.mayNeed); overrun != "" {
		s.warn("over-cap", "%s", overrun)
	} else if ledger.Afford(replies.Spend{Requests: plan.Missing, Cost: float64(plan.Cost)}) != nil {
		s.warn("over-cap", "This needs more than --max-requests or --max-cost allows, so a run would cover fewer problems.")
	}
	plan.Header = s.header
	plan.Endpoint = Endpoint(s.conn.Endpoint())
	plan.rehearsed = s
	return &plan, nil
}

// fillIn gives a plan the estimates, ranges and bounds of a count.
func (s *session) fillIn(ctx context.Context, plan *Plan, count *replies.Count) (err error) {
	guess, price := s.studies.GuessLength(), s.lab.Price
	likely := count.Tokens(guess)
	plan.Requests = count.Cached + count.Missing
	plan.Cached = count.Cached
	plan.Missing = count.Missing
	plan.mayNeed = count.MayNeed()
	plan.PromptTokens = likely.Prompt
	plan.CompletionTokens = likely.Completion
	plan.ReasoningTokens = likely.Reasoning
	plan.Cost = price.of(likely)

	f := count.Forecast(guess, s.studies.Prompter.Model, replies.Price(price))
	plan.MostRequests = f.MostRequests
	plan.MaxCompletionTokens = f.Most.Completion
	plan.MaxCost = price.of(f.Most)
	plan.Capless = f.Capless
	if f.Capless {
		plan.MaxCost = Float(math.NaN())
	}
	plan.Range.Requests = Range(f.Requests)
	plan.Range.PromptTokens = Range(f.Prompt)
	plan.Range.CompletionTokens = Range(f.Completion)
	plan.Range.Cost = Range(f.Cost)
	plan.Range.Seconds, err = s.seconds(ctx, f)
	return err
}

// addForecasts is for a reward from 0 to 1. smallest may be infinite.
func (p *Plan) addForecasts(players, problems int, smallest float64) {
	p.SmallestEffect = min(1, smallest)
	for _, margin := range attribution.Margins {
		need := sequential.Likely(players, problems, margin).Typical
		p.Forecasts = append(p.Forecasts, Forecast{margin, need.Evaluations, need.Problems})
		p.Range.Forecasts = append(p.Range.Forecasts, Range(pooled.UsualRange(need.Evaluations)))
	}
}

// Request returns the JSON body that would be sent for a problem, with only the given expressions
// of the demo, which count from 0. It generates nothing. If the endpoint has not been probed,
// the prompt is exact but the other fields are the defaults. A key among them is given as "[hidden]".
func (l Lab) Request(ctx context.Context, demo *Demo, coalition []int, p Problem, seed int64) (json.RawMessage, error) {
	parsed, absent, err := demo.with(coalition)
	if err != nil {
		return nil, err
	}
	s := l.startPlan()
	defer s.close()
	s.demos = []*Demo{demo}
	if err := s.checkStandIn(parsed); err != nil {
		return nil, err
	}
	if err := s.connect(ctx, seed, ""); err != nil {
		return nil, err
	}
	profile := s.conn.Profile
	profile.Model = cmp.Or(profile.Model, "MODEL")
	request := s.studies.Prompter.Request(parsed, absent, parsed.Question(p.Question, p.Choices))
	request.Extra, _ = secret.Hide(request.Extra)
	return profile.Body(request)
}
