package salamander

import (
	"cmp"
	"context"
	"encoding/json"
	"math"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
)

// A Plan is what a study needs. Token counts are for the missing requests.
type Plan struct {
	Header
	Study     string   `json:"study"`
	Endpoint  Endpoint `json:"endpoint"`
	Data      Sample   `json:"data"`
	Estimator string   `json:"estimator,omitempty"`
	Reward    string   `json:"reward,omitempty"`

	Requests int `json:"requests"` // distinct ones, cached or not
	Cached   int `json:"cached"`
	Missing  int `json:"missing"`
	// PromptTokens and CompletionTokens are estimates, from the cached replies if there are any.
	PromptTokens        int `json:"prompt_tokens"`
	CompletionTokens    int `json:"completion_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
}

// Without stored replies to measure, arithmetic prose is taken to run at these rates.
const (
	bytesPerToken  = 3.0
	tokensPerReply = 150
)

func (st study[T]) plan(ctx context.Context, s *session, plan Plan) (*Plan, error) {
	var missingBytes, generations, cachedBytes, cachedTokens, cachedReplies, replyTokens float64
	seen := map[store.Key]bool{}
	for _, p := range st.problems {
		trials, _ := st.draw(p)
		for _, t := range trials {
			r := s.request(t, p)
			key, err := r.Key(s.identity())
			if err != nil {
				return nil, err
			}
			if seen[key] {
				continue
			}
			seen[key] = true
			raw, err := s.store.Get(ctx, key)
			if err != nil {
				return nil, err
			}
			if raw == nil {
				plan.Missing++
				missingBytes += float64(r.Size())
				if r.Target == "" {
					generations++
				}
				continue
			}
			plan.Cached++
			if reply, err := endpoint.Decode(raw); err == nil && reply.Usage.Prompt > 0 && r.Target == "" {
				cachedBytes, cachedTokens = cachedBytes+float64(r.Size()), cachedTokens+float64(reply.Usage.Prompt)
				cachedReplies, replyTokens = cachedReplies+1, replyTokens+float64(reply.Usage.Completion)
			}
		}
	}
	perByte, perReply := 1/bytesPerToken, float64(min(tokensPerReply, s.maxTokens()))
	if cachedReplies > 0 {
		perByte, perReply = cachedTokens/cachedBytes, replyTokens/cachedReplies
	} else if s.profile.Thinks {
		perReply = float64(s.maxTokens()) / 4
	}
	plan.Header, plan.Endpoint, plan.Data.Used, plan.Requests = *s.header, s.endpoint(), len(st.problems), len(seen)
	plan.PromptTokens, plan.CompletionTokens = int(math.Ceil(missingBytes*perByte)), int(math.Ceil(generations*perReply))
	plan.MaxCompletionTokens = int(generations) * s.maxTokens()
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
