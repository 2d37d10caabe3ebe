package endpoint

import (
	"bytes"
	"context"

	"github.com/sbinet/npyio/npy"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// VLLM is the kind of vLLM's server.
const VLLM = "vllm"

type vLLM struct{ tokenising }

func (vLLM) traits() traits {
	return traits{
		kind:             VLLM,
		owner:            "vllm",
		startInFlight:    64,
		mostInFlight:     1024,
		penaltyField:     "repetition_penalty",
		thinksByTemplate: true,
		continuesChat:    true,
		hasBuilds:        true,
		buildInReplies:   true,
		batchesOnlyChat:  true,
	}
}

func (vLLM) describe(ctx context.Context, c *Client, s *Server, _ listedModel) error {
	var about struct{ Version string }
	err := c.getOptional(ctx, "/version", &about)
	s.Version = about.Version
	s.Build = VLLM // until a reply says more
	return err
}

// endLoops has vLLM end a reply whose last 240 tokens or more are one passage four times over. A client that read the
// reply as it came would have cut it by then, so this changes no verdict, and is no part of the key.
var endLoops = fields{"min_pattern_size": 60, "max_pattern_size": 120, "min_count": 4}

func (vLLM) generate(ctx context.Context, c *Client, _ Profile, r model.Request, post request) (completion, error) {
	const field = "repetition_detection" // older versions ignore it
	if _, given := r.Extra[field]; !given && r.Cut != nil && r.Temperature == 0 {
		post.patch[field] = endLoops
	}
	return c.complete(ctx, post)
}

func (vLLM) scorers() []scorer {
	return []scorer{{name: ByPrefix, text: scoreByVLLM, chat: scoreByVLLM}, echoScorer}
}

// scoreByVLLM needs --enable-scale-out and the V2 model runner.
//
// The shorter way, prompt_logprobs with the cache switched on, must not be taken: it gives uninitialised memory as
// the values of cached tokens.
func scoreByVLLM(ctx context.Context, c *Client, p Profile, r model.Request) (model.Reply, error) {
	if hasOwnFields(r) {
		return model.Reply{}, errOnlyEcho
	}
	text, err := c.tokenise(ctx, p, r)
	if err != nil {
		return model.Reply{}, err
	}
	reply, err := askVLLM(ctx, c, p, text, true)
	if err != nil || len(reply.Tokens) > 0 {
		return reply, err
	}
	// There are no values if the cache reaches into the target, as it can when a text comes again.
	spent := reply.Usage
	reply, err = askVLLM(ctx, c, p, text, false)
	reply.Usage = reply.Usage.Plus(spent)
	return reply, err
}

func askVLLM(ctx context.Context, c *Client, p Profile, text tokenised, useCache bool) (model.Reply, error) {
	var wanted [][]int // at each place, the tokens to score
	for _, id := range text.target() {
		wanted = append(wanted, []int{id})
	}
	sampling := fields{
		"max_tokens":                1,
		"temperature":               0,
		"skip_reading_prefix_cache": !useCache,
		"prompt_logprob_start":      text.start - 1,
		"prompt_logprob_token_ids":  wanted,
	}
	var got struct {
		Scores []byte    `json:"prompt_token_id_logprobs"` // a NumPy file
		Usage  *rawUsage `json:"usage"`
	}
	body := fields{"model": p.Model, "token_ids": text.ids, "sampling_params": sampling}
	if err := c.compute(ctx, "/inference/v1/generate", body, &got); err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Usage: readUsage(got.Usage)}
	if got.Scores == nil {
		return reply, nil
	}
	var scores []float32
	if err := npy.Read(bytes.NewReader(got.Scores), &scores); err != nil || len(scores) != len(wanted) {
		return reply, errNotScored
	}
	for _, score := range scores {
		reply.Tokens = append(reply.Tokens, newToken("", new(float64(score))))
	}
	return reply, nil
}
