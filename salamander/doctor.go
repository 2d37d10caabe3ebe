package salamander

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Doctor probes the endpoint afresh, with a few short requests, and stores what it supports.
// It downloads and installs nothing.
func (l Lab) Doctor(ctx context.Context) (*result.Diagnosis, error) {
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	ready, err := s.conn.IsSetUp()
	if err != nil {
		return nil, err
	}
	d := &result.Diagnosis{Header: s.Header("doctor"), Version: Version, Home: s.lab.Home}
	d.APIs, d.Rewards = []string{}, []string{}
	if !ready {
		d.Endpoint.URL = s.conn.PublicURL()
		return d, nil
	}
	found, err := s.conn.Diagnose(ctx)
	if err != nil {
		return nil, err
	}
	d.Header = s.Header("doctor")
	d.Ready = true
	d.Endpoint = s.conn.Endpoint()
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
	s := l.newSession()
	defer s.close()
	if err := s.open(ctx); err != nil {
		return err
	}
	return s.conn.Wait(ctx)
}
