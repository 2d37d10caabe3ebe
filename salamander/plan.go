package salamander

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
)

// A Plan is what a study needs. Tokens and costs are for the missing requests.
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

	Requests int `json:"requests"` // distinct ones, cached or not
	Cached   int `json:"cached"`
	Missing  int `json:"missing"`
	// PromptTokens and CompletionTokens are estimates, from the cached replies if there are any.
	// Completion tokens include reasoning tokens.
	PromptTokens        int `json:"prompt_tokens"`
	CompletionTokens    int `json:"completion_tokens"`
	ReasoningTokens     int `json:"reasoning_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	// Cost and MaxCost go with CompletionTokens and MaxCompletionTokens. They are undefined without a [Lab.Price].
	Cost    Float `json:"cost"`
	MaxCost Float `json:"max_cost"`

	work *plannedWork // for [Lab.WriteBatch]
}

// A PlanPart is the demos of one data set and shot count.
type PlanPart struct {
	Data     string `json:"data"`
	Shots    int    `json:"shots,omitempty"`
	Demos    int    `json:"demos"`
	Problems int    `json:"problems"`
	HeldOut  int    `json:"held_out"`
}

// Without stored replies to measure, arithmetic prose is taken to run at these rates.
const (
	bytesPerToken  = 3.0
	tokensPerReply = 150
)

func guessTokens(bytes int) int { return int(math.Ceil(float64(bytes) / bytesPerToken)) }

// guessReply gives a reply's tokens, and how many of them are reasoning.
func (s *session) guessReply() (all, thought float64) {
	visible := float64(min(tokensPerReply, s.maxTokens()))
	if s.profile.Thinks {
		thought = max(0, float64(s.maxTokens())/4-visible)
	}
	return visible + thought, thought
}

// plannedWork can list a study's requests again.
type plannedWork struct {
	lab     Lab // resolved
	seed    int64
	profile endpoint.Profile
	assumed bool
	survey  survey
}

// A survey visits the requests of some work.
type survey func(context.Context, *session, visitor) error

// A visitor is told of a request, with nil if its reply is missing.
type visitor func(store.Key, endpoint.Request, *endpoint.Reply) error

// surveyor returns a function that follows a trial through the cache, and visits each request that it has not seen before.
// Those that a missing reply would lead to are not known yet.
func (s *session) surveyor(visit visitor) func(trial, problem) error {
	var err error
	seen := map[store.Key]bool{}
	ask := s.stored(func(key store.Key, r endpoint.Request, reply *endpoint.Reply) {
		if !seen[key] {
			seen[key], err = true, cmp.Or(err, visit(key, r, reply))
		}
	})
	return func(t trial, p problem) error {
		if _, _, failure := s.evaluate(t, p, ask); !errors.Is(failure, errMissing) && !isIncurable(failure) {
			err = cmp.Or(err, failure)
		}
		return err
	}
}

// survey visits each distinct request once, in the order of a run.
func (st study[T]) survey(ctx context.Context, s *session, visit visitor) error {
	follow := s.surveyor(visit)
	var window []*task
	for k, jobs := 0, 0; k < len(st.problems); k++ {
		trials, _ := st.draw(st.problems[k])
		window, jobs = append(window, &task{index: k, trials: trials}), jobs+len(trials)
		if len(window) < windowProblems && jobs < windowJobs && k+1 < len(st.problems) {
			continue
		}
		for _, j := range inPrefixOrder(window) {
			if err := cmp.Or(follow(j.trial(), st.problems[j.task.index]), context.Cause(ctx)); err != nil {
				return err
			}
		}
		window, jobs = nil, 0
	}
	return nil
}

// A plannable is a study of any kind.
type plannable interface {
	roughSize() int
	thinnedSurvey(ctx context.Context, s *session, stride int, visit visitor) error
}

func (st study[T]) roughSize() int {
	trials, _ := st.draw(st.problems[0])
	return len(trials) * len(st.problems)
}

// thinnedSurvey lets one problem stand for each run of stride problems, by visiting its requests once for each.
func (st study[T]) thinnedSurvey(ctx context.Context, s *session, stride int, visit visitor) error {
	if stride == 1 {
		return st.survey(ctx, s, visit)
	}
	for run := range slices.Chunk(st.problems, stride) {
		st.problems = run[len(run)/2:][:1]
		if err := st.survey(ctx, s, func(key store.Key, r endpoint.Request, reply *endpoint.Reply) (err error) {
			for range run {
				err = cmp.Or(err, visit(key, r, reply))
			}
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

func (st study[T]) plan(ctx context.Context, s *session, plan Plan) (*Plan, error) {
	if plan.Data.Used = len(st.problems); st.needs != nil {
		s.warn("upper-bound", "This is for all %d problems. A run stops as soon as it reaches --precision.", len(st.problems))
	}
	return s.price(ctx, st.survey, plan)
}

// price fills in a plan's counts.
func (s *session) price(ctx context.Context, work survey, plan Plan) (*Plan, error) {
	var missingBytes, generations float64
	var seen struct{ replies, bytes, prompt, completion, reasoning float64 }
	if err := work(ctx, s, func(_ store.Key, r endpoint.Request, reply *endpoint.Reply) error {
		if plan.Requests++; reply == nil {
			plan.Missing++
			if missingBytes += float64(r.Size()); r.Target == "" {
				generations++
				plan.MaxCompletionTokens += r.MostCompletionTokens()
			}
		} else if plan.Cached++; reply.Usage.Prompt > 0 && r.Target == "" {
			seen.replies++
			seen.bytes += float64(r.Size())
			seen.prompt += float64(reply.Usage.Prompt)
			seen.completion += float64(reply.Usage.Completion)
			seen.reasoning += float64(reply.Usage.Details.Reasoning)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	perByte := 1 / bytesPerToken
	perReply, perThought := s.guessReply()
	if seen.replies > 0 {
		perByte, perReply, perThought = seen.prompt/seen.bytes, seen.completion/seen.replies, seen.reasoning/seen.replies
	}
	round := func(x float64) int { return int(math.Ceil(x)) }
	plan.PromptTokens, plan.CompletionTokens, plan.ReasoningTokens = round(missingBytes*perByte), round(generations*perReply), round(generations*perThought)
	plan.Cost, plan.MaxCost = Float(math.NaN()), Float(math.NaN())
	if price := s.lab.Price; price != (Price{}) {
		plan.Cost, plan.MaxCost = Float(price.of(plan.PromptTokens, 0, plan.CompletionTokens)), Float(price.of(plan.PromptTokens, 0, plan.MaxCompletionTokens))
	}
	if s.afford(spend{plan.Missing, float64(plan.Cost)}) != nil {
		s.warn("over-cap", "This needs more than --max-requests or --max-cost allows, so a run would cover fewer problems.")
	}
	plan.Header, plan.Endpoint = *s.header, s.endpoint()
	plan.work = &plannedWork{s.lab, s.seed, s.profile, s.assumed, work}
	return &plan, nil
}

// Request returns the JSON body that would be sent for a problem, with only the given expressions
// of the demo, which count from 0. It generates nothing. If the endpoint has not been probed,
// the prompt is exact but the other fields are the defaults.
func (l Lab) Request(ctx context.Context, demo *Demo, coalition []int, p Problem, seed int64) (json.RawMessage, error) {
	parsed, present, err := demo.with(coalition)
	if err != nil {
		return nil, err
	}
	s, err := l.begin(ctx, new(Header), seed, true, false)
	if err != nil {
		return nil, err
	}
	defer s.close()
	s.profile.Model = cmp.Or(s.profile.Model, "MODEL")
	return json.Marshal(s.profile.Body(s.generation(parsed, present, parsed.Question(p.Question, p.Choices))))
}
