package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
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
	s := l.newSession("doctor")
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	ready, err := s.conn.IsSetUp()
	if err != nil {
		return nil, err
	}
	d := &Diagnosis{Header: s.header, Version: Version, Home: s.lab.Home, APIs: []string{}, Rewards: []string{}}
	if !ready {
		d.Endpoint.URL = s.conn.PublicURL()
		return d, nil
	}
	found, err := s.conn.Diagnose(ctx)
	if err != nil {
		return nil, err
	}
	d.Header = s.header
	d.Ready = true
	d.Endpoint = Endpoint(s.conn.Endpoint())
	d.APIs = found.APIs
	d.Rewards = reward.Supported(found.Abilities)
	d.Logprobs = found.Abilities.Logprobs
	d.Thinks = found.Abilities.Thinks
	d.Context = found.Abilities.Context
	d.Refused = s.conn.Profile.Refused
	d.Concurrency, d.MaxConcurrency = s.conn.InFlight()
	return d, context.Cause(ctx)
}

// Wait returns once the server can answer, or with an error that waiting will not cure, or when ctx ends.
// It generates nothing. The local model needs no waiting for, since every call starts it.
func (l Lab) Wait(ctx context.Context) error {
	s := l.newSession("doctor")
	defer s.close()
	if err := s.open(ctx); err != nil {
		return err
	}
	return s.conn.Wait(ctx)
}
