package endpoint

import (
	"errors"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A Profile is what a probe saw a server do. Its JSON is stored in the cache.
type Profile struct {
	Server
	Quirks
	API        string   `json:"api"`
	ReplyModel string   `json:"reply_model,omitempty"` // the name in its replies
	Refused    []string `json:"refused,omitempty"`     // default fields that are not sent
	Logprobs   bool     `json:"logprobs"`
	Logits     bool     `json:"logits,omitempty"` // raw logits stand in their place
	Thinks     bool     `json:"thinks,omitempty"`
	Scoring    string   `json:"scoring,omitempty"` // the way to score a given text, if one works
	// NoStop is set beside a refused stop string, which is then no part of a request's key.
	NoStop   bool `json:"no_stop,omitempty"`
	Tempered bool `json:"-"`                // see [model.Abilities]; it depends on the run's temperature
	Routed   bool `json:"routed,omitempty"` // its replies name a provider, as OpenRouter's do
	// Provider is the one behind a gateway whose replies count. OpenRouter is asked for it by name.
	Provider string `json:"provider,omitempty"`
	// Finishes says that its replies give a reason for their end, so that one without is suspect.
	Finishes bool   `json:"finishes,omitempty"`
	Device   string `json:"device,omitempty"` // of the local model, when it was probed
}

// Abilities says what the served model can do.
func (p Profile) Abilities() model.Abilities {
	return model.Abilities{
		Chat:     p.API != Completions,
		Logprobs: p.Logprobs && !p.Logits && (!p.Tempered || p.Scoring != ""),
		Logits:   p.Logits,
		Scores:   p.Scoring != "",
		Thinks:   p.Thinks,
		NoStop:   p.NoStop,
		Tempered: p.Tempered,
		Context:  p.Context,
	}
}

// Check keeps the replies of a changed server from being stored under the old one's name.
func (p Profile) Check(r model.Reply) error {
	if p.ReplyModel != "" && r.Model != "" && r.Model != p.ReplyModel {
		return fmt.Errorf("the server now answers as %q, not %q; "+
			"restore that model, or pass a new --cache-tag to keep the two apart", r.Model, p.ReplyModel)
	}
	if len(r.Tokens) > 3 && hasLogits(r.Tokens) != p.Logits {
		return errors.New("the server has switched between log-probabilities and logits; " +
			"run `salamander doctor` to probe it again")
	}
	return nil
}

// Tempers reports whether the temperature of a request changes the log-probabilities in its reply.
func (s Server) Tempers(r model.Request) bool {
	return s.traits().tempersLogprobs && r.Temperature != 0 && r.Temperature != 1
}

// WarnOfSeed warns if requests like this one cannot be repeated.
func (p Profile) WarnOfSeed(like model.Request, warn notice.Warn) {
	if p.IgnoresSeed && like.Temperature > 0 {
		warn("refused-setting", "The server ignores --seed unless it is started with %s. "+
			"So only the cache can repeat these replies.", p.traits().seedFlag)
	}
}

// Warn gives the warnings that hold for any run on this profile with the settings of like.
func (p Profile) Warn(like model.Request, warn notice.Warn) {
	p.WarnOfSeed(like, warn)
	if slices.Contains(p.Refused, "temperature") {
		warn("refused-setting", "The server does not take temperature 0, so replies are sampled and values are noisier.")
	}
	p.dialect().warn(p, warn)
}

// AnswersAs is the model that the server's replies name, if that is not simply the one that is asked for.
func (p Profile) AnswersAs() string {
	if !p.IsNamedByHost() || p.ReplyModel == p.Model && p.Provider == "" {
		return ""
	}
	if p.Provider != "" {
		return p.ReplyModel + " from " + p.Provider
	}
	return p.ReplyModel
}
