package salamander

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A Diagnosis is the result of [Lab.Doctor].
type Diagnosis struct {
	Header
	Version string `json:"version"`
	Home    string `json:"home"`
	// Ready is false if the local model is not set up yet. The fields after Endpoint are then empty.
	Ready    bool     `json:"ready"`
	Endpoint Endpoint `json:"endpoint"`
	APIs     []string `json:"apis"`
	Rewards  []string `json:"rewards"`
	Logprobs bool     `json:"logprobs"`
	Thinks   bool     `json:"thinks"`
	Refused  []string `json:"refused,omitempty"` // default fields that are not sent
	Context  int      `json:"context,omitempty"` // in tokens, if the server tells
	// Concurrency is the number of requests that a run starts with, and MaxConcurrency the most that it tries.
	Concurrency    int `json:"concurrency"`
	MaxConcurrency int `json:"max_concurrency"`
}

// Doctor probes the endpoint afresh, with a few short requests, and stores what it supports.
// It downloads and installs nothing.
func (l Lab) Doctor(ctx context.Context) (*Diagnosis, error) {
	d := &Diagnosis{Header: newHeader("doctor"), Version: Version, APIs: []string{}, Rewards: []string{}}
	s, err := l.open(ctx, &d.Header)
	if err != nil {
		return nil, err
	}
	defer s.close()
	d.Home, d.Endpoint.URL = s.lab.Home, s.publicURL()
	if s.isLocal() {
		if _, err := exec.LookPath("ollama"); err == nil {
			d.warn("ollama-found", "Ollama is installed. To use your own models, add --url http://localhost:11434/v1 --model NAME.")
		}
		if identity, err := local.Identity(s.localOptions()); err != nil {
			return nil, optionError(err)
		} else if identity == "" {
			d.warn("not-set-up", "The local model is not set up yet. The first run, such as `salamander quickstart`, downloads it; or give --url.")
			return d, nil
		}
	}
	if err := s.learn(ctx, probeAgain, false); errors.Is(err, errNotProbed) {
		return nil, badOption("doctor asks the server, so it cannot be --offline")
	} else if err != nil {
		return nil, err
	}
	p := s.profile
	d.Ready, d.Endpoint, d.APIs, d.Rewards = true, s.endpoint(), []string{p.API}, supportedRewards(p)
	d.Logprobs, d.Thinks, d.Refused, d.Context = p.Logprobs && !p.Logits, p.Thinks, p.Refused, p.Context
	d.Concurrency, d.MaxConcurrency = s.concurrency()

	// With --api auto, likelihood may go through completions.
	if s.lab.API == "" && p.API == endpoint.Chat {
		s.header, s.lab.API = new(Header), endpoint.Completions
		if s.learn(ctx, probeAgain, false) == nil {
			d.APIs = append(d.APIs, endpoint.Completions)
			if s.profile.Scoring != "" && !slices.Contains(d.Rewards, answer.Likelihood) && !p.CanScoreChat() {
				d.Rewards = append(d.Rewards, answer.Likelihood)
			}
		}
	}
	return d, context.Cause(ctx)
}

// Wait returns once the server can answer, or with an error that waiting will not cure, or when ctx ends.
// It generates nothing. The local model needs no waiting for, since every call starts it.
func (l Lab) Wait(ctx context.Context) error {
	s, err := l.open(ctx, new(Header))
	if err != nil {
		return err
	}
	defer s.close()
	if s.lab.Offline {
		return badOption("waiting asks the server, so it cannot be --offline")
	} else if s.isLocal() {
		return nil
	}
	client, err := s.connect(ctx)
	if err != nil {
		return err
	}
	said := ""
	return client.Await(ctx, func(cause error) {
		if cause.Error() != said {
			said = cause.Error()
			s.report(Progress{Step: "Waiting for " + said})
		}
	})
}
