package endpoint

import (
	"cmp"
	"context"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// SGLang is the kind of SGLang's server.
const SGLang = "sglang"

type sgLang struct{ tokenising }

func (sgLang) traits() traits {
	return traits{
		kind:             SGLang,
		owner:            "sglang",
		startInFlight:    64,
		mostInFlight:     1024,
		penaltyField:     "repetition_penalty",
		thinksByTemplate: true,
		continuesChat:    true,
		hasBuilds:        true,
		tempersLogprobs:  true,
		seedFlag:         "--enable-deterministic-inference",
	}
}

// sgLangInfo is what /model_info and /server_info say between them.
type sgLangInfo struct {
	Version       string `json:"version"`
	Path          string `json:"model_path"`
	Type          string `json:"dtype"`
	Quantisation  string `json:"quantization"`
	CacheType     string `json:"kv_cache_dtype"`
	Deterministic bool   `json:"enable_deterministic_inference"`
}

// build names the settings that change the model's numbers. "auto" leaves one to the weights.
func (i sgLangInfo) build() string {
	parts := []string{SGLang}
	for _, setting := range []string{i.Type, i.Quantisation} {
		if setting != "" && setting != "auto" {
			parts = append(parts, setting)
		}
	}
	if i.CacheType != "" && i.CacheType != "auto" {
		parts = append(parts, "kv", i.CacheType)
	}
	return strings.Join(parts, "-")
}

func (sgLang) describe(ctx context.Context, c *Client, s *Server, chosen listedModel) error {
	ofServer, err := askSGLang(ctx, c, "server_info")
	if err != nil {
		return err
	}
	ofModel, err := askSGLang(ctx, c, "model_info") // it follows an update of the weights
	if err != nil {
		return err
	}
	s.Version = ofServer.Version
	s.Build = ofServer.build()
	s.IgnoresSeed = !ofServer.Deterministic

	// An adapter shares the path of its base model, so it keeps its own root.
	s.Adapter = chosen.Root != "" && chosen.Root != chosen.ID
	if !s.Adapter {
		s.identifyByPath(cmp.Or(ofModel.Path, ofServer.Path))
	}
	return nil
}

// askSGLang tries a route under its present name, and then under the one that older versions have.
func askSGLang(ctx context.Context, c *Client, route string) (info sgLangInfo, err error) {
	err = c.getOptional(ctx, "/"+route, &info)
	if err == nil && info == (sgLangInfo{}) {
		err = c.getOptional(ctx, "/get_"+route, &info)
	}
	return info, err
}

func (sgLang) scorers() []scorer {
	return []scorer{{name: ByPrefix, text: scoreBySGLang, chat: scoreBySGLang}, echoScorer}
}

// scoreBySGLang asks for log-probabilities from the target on, so that all before it can come from the prefix cache.
func scoreBySGLang(ctx context.Context, c *Client, p Profile, r model.Request) (model.Reply, error) {
	if p.Adapter || hasOwnFields(r) {
		return model.Reply{}, errOnlyEcho
	}
	text, err := c.tokenise(ctx, p, r)
	if err != nil {
		return model.Reply{}, err
	}
	body := fields{
		"input_ids":         text.ids,
		"return_logprob":    true,
		"logprob_start_len": text.start - 1, // the first token that it lists has no value
		"sampling_params":   fields{"max_new_tokens": 0, "temperature": 0},
	}
	var got struct {
		Meta struct {
			Scores [][1]*float64 `json:"input_token_logprobs"` // each goes on with its token
			Prompt int           `json:"prompt_tokens"`
			Cached int           `json:"cached_tokens"`
		} `json:"meta_info"`
	}
	if err := c.compute(ctx, "/generate", body, &got); err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Usage: model.Usage{Prompt: got.Meta.Prompt, CachedPrompt: got.Meta.Cached}}
	if len(got.Meta.Scores) != len(text.target())+1 {
		return reply, errNotScored
	}
	for _, score := range got.Meta.Scores[1:] {
		reply.Tokens = append(reply.Tokens, newToken("", score[0]))
	}
	return reply, nil
}
