package connection

import (
	"errors"
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
)

func TestAProbeIsReusedUntilSomethingThatItSawChanges(t *testing.T) {
	for name, c := range map[string]struct {
		owner  string
		change func(h *home, m *mock)
		again  bool
	}{
		"nothing":              {vllm, func(*home, *mock) {}, false},
		"the API, to its own":  {vllm, func(h *home, _ *mock) { h.API = endpoint.Chat }, false},
		"the API":              {vllm, func(h *home, _ *mock) { h.API = endpoint.Completions }, true},
		"the server's version": {vllm, func(_ *home, m *mock) { m.version = "2" }, true},
		"the kind of server":   {vllm, func(_ *home, m *mock) { m.owner = llama }, true},
		"the build":            {vllm, func(h *home, _ *mock) { h.Build = "other" }, true},
		"the temperature":      {hosted, func(h *home, _ *mock) { h.Like.Temperature = 0.5 }, true},
		"the cache tag":        {hosted, func(h *home, _ *mock) { h.CacheTag = "new" }, true},
	} {
		t.Run(name, func(t *testing.T) {
			h, m := newHome(t), serve(t, behaviour{owner: c.owner, version: "1"})
			h.end = 0
			h.wantRun(m, 0)
			before := m.probes
			c.change(h, m)
			if h.wantRun(m, 0); before == 0 || (m.probes > before) != c.again {
				t.Errorf("%d requests to probe, and then %d more", before, m.probes-before)
			}
		})
	}
}

func TestOnlyAHostedAPIIsProbedAgainAtANewAddress(t *testing.T) {
	for owner, again := range map[string]bool{hosted: true, vllm: false} {
		h, moved := newHome(t), serve(t, behaviour{owner: owner})
		h.end = 0
		h.wantRun(serve(t, moved.behaviour), 0)
		if h.wantRun(moved, 0); (moved.probes > 0) != again {
			t.Errorf("%s: %d requests to probe", owner, moved.probes)
		}
	}
}

func TestAStaleProbeServesPlansUntilARunReplacesIt(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted})
	h.end = 0
	h.storeProbe(Probe{URL: m.url, Stale: true}, endpoint.Other, "")
	h.storeProbe(Probe{URL: "http://127.0.0.1:1/v1"}, endpoint.Other, "") // so the plan stores the first again
	if h.plan(m).Assumed {
		t.Error("the plan guessed")
	}
	h.wantRun(m, 0)
	once := m.probes
	if h.wantRun(m, 0); once == 0 || m.probes > once {
		t.Errorf("%d requests to probe, and then %d more", once, m.probes-once)
	}
}

func TestAPlanGuessesOnlyWhatNoProbeHasFound(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: vllm, build: "one", thinks: true})
	if c := h.plan(m); !c.Assumed || c.Profile.Thinks {
		t.Errorf("before a run: %+v", c.Profile)
	}
	h.end = 0
	identity := h.wantRun(m, 0)
	for temperature, assumed := range map[float64]bool{0: false, 0.5: true} {
		h.Like.Temperature = temperature
		if c := h.plan(m); c.Assumed != assumed || !c.Profile.Thinks || c.Identity() != identity {
			t.Errorf("at %v: %q has %+v", temperature, c.Identity(), c.Profile)
		}
	}
}

func TestOfflineFindsItsServerOrStops(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted})
	h.Offline = true
	if _, err := h.run(m.url); !errors.Is(err, ErrNotProbed) || m.probes > 0 {
		t.Errorf("an empty cache gives %v", err)
	}
	h.Offline = false
	identity := h.wantRun(m, problems)
	h.Offline, h.Home = true, t.TempDir()
	checks := m.checks
	for url, want := range map[string]string{m.url: identity, LocalURL: identity, "http://127.0.0.1:1/v1": ""} {
		if o, err := h.run(url); o.identity != want || (err == nil) != (want != "") || m.checks > checks {
			t.Errorf("%s gives %q, %v", url, o.identity, err)
		}
	}
}

func TestLlamaServerIsNotTakenForAnotherModel(t *testing.T) {
	m := serve(t, behaviour{owner: llama})
	for name, want := range map[string]error{"": nil, "MOCK": nil, "llama-70b": option.Err} {
		h := newHome(t)
		h.Model, h.end = name, 0
		if _, err := h.run(m.url); !errors.Is(err, want) {
			t.Errorf("%q gives %v", name, err)
		}
	}
}

func TestAModelThatGoesOnThinkingIsRefusedUnderReasoningOff(t *testing.T) {
	h := newHome(t)
	h.Like.Reasoning = "off"
	if err := h.wantStop(serve(t, behaviour{owner: vllm, thinks: true})); !errors.Is(err, option.Err) {
		t.Errorf("got %v", err)
	}
}

func TestDiagnoseProbesAgainAndChecksTheModel(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: vllm})
	h.wantRun(m, problems)
	before := m.probes
	d, err := h.connect(m.url).Diagnose(t.Context())
	if err != nil || !slices.Equal(d.APIs, []string{endpoint.Chat, endpoint.Completions}) || m.probes < 2*before {
		t.Errorf("%+v, %v, after %d requests", d, err, m.probes-before)
	}
	m.load("b")
	if _, err := h.connect(m.url).Diagnose(t.Context()); err == nil || h.stored() != problems {
		t.Errorf("another model gives %v, and leaves %d replies", err, h.stored())
	}
}

func TestABatchsGuessStandsInForAProbeOnlyOffline(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted})
	h.readBatch(m.url, endpoint.Other, m.behaviour)
	for _, h.Offline = range []bool{true, false} {
		if h.wantRun(m, 0); (m.probes == 0) != h.Offline {
			t.Errorf("offline %v: %d requests to probe", h.Offline, m.probes)
		}
	}
}
