package connection

import (
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
)

const mostChecks = 4 + mostRepeats

func TestTwoModelsOfOneNameKeepTheirOwnReplies(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, a, b behaviour) {
		h, first, second := newHome(t), serve(t, a), serve(t, b)
		h.wantRun(first, problems)
		if identity := h.wantRun(second, problems); !strings.HasSuffix(identity, second.address()) {
			t.Errorf("the second is stored as %s", identity)
		}
		for _, h.Offline = range []bool{false, true} {
			h.wantRun(first, 0)
			h.wantRun(second, 0)
		}
		h.Home = t.TempDir()
		if o, err := h.run(LocalURL); err == nil {
			t.Errorf("offline with no URL chose %s", o.identity)
		}
	})
}

func TestNewWeightsAtAKnownAddressStopTheRun(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, a, b behaviour) {
		h, m := newHome(t), serve(t, a)
		identity := h.wantRun(m, problems)
		m.load(b.weights)
		m.checks = 0
		if h.wantStop(m); m.checks > mostChecks {
			t.Errorf("the check took %d requests", m.checks)
		}
		h.CacheTag = "new"
		h.wantRun(m, problems)

		h.CacheTag = ""
		m.load(a.weights)
		h.wantRun(m, 0)

		m.load(b.weights)
		must(h.file.Clear(t.Context(), identity))
		if h.wantRun(m, problems) == identity { // which also names an experiment's saved parts
			t.Errorf("with no replies at stake, it took the name %s", identity)
		}
	})
}

func TestAServerThatMovesKeepsItsReplies(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, a, _ behaviour) {
		h := newHome(t)
		h.wantRun(serve(t, a), problems)
		for range 2 {
			moved := serve(t, a)
			if h.wantRun(moved, 0); moved.checks > mostChecks {
				t.Errorf("the check took %d requests", moved.checks)
			}
		}
	})
}

func TestAHostedModelAtANewAddressMustRepeatStoredReplies(t *testing.T) {
	h := newHome(t)
	for _, weights := range []string{"a", "b"} {
		h.wantRun(serve(t, behaviour{owner: hosted, weights: weights, imitates: true, noLogprobs: true}), problems)
	}
}

func TestAServerThatSamplesIsKnownByTheModelThatItsRepliesName(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted, samples: true, noLogprobs: true, answersAs: "january"})
	for _, bought := range []int{problems, 0, 0} {
		h.wantRun(m, bought)
	}
	if e := h.plan(m).Endpoint(); e.AnswersAs != "january" {
		t.Errorf("a result would say %+v", e)
	}
	m.change(func(b *behaviour) { b.answersAs = "february" })
	h.wantStop(m)
}

func TestOrphansGoToTheFirstServerThatRepeatsThem(t *testing.T) {
	for name, a := range map[string]behaviour{
		"by log-probabilities": {owner: hosted, weights: "a"},
		"by text":              {owner: hosted, weights: "a", noLogprobs: true},
		"by results alone":     {owner: hosted, weights: "a", noLogprobs: true, imitates: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := a
			b.weights = "b"
			h := newHome(t)
			h.readBatch("http://127.0.0.1:1/v1", endpoint.Other, a)
			h.wantRun(serve(t, b), problems)
			if identity := h.wantRun(serve(t, a), 0); identity != "mock" {
				t.Errorf("their own model is stored as %s", identity)
			}
		})
	}
}

func TestOrphansAreCheckedByTheFirstRunThatUsesThem(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted, weights: "b"})
	h.readBatch(m.url, endpoint.Other, behaviour{weights: "a"})
	h.first, h.end = problems, problems+1
	h.wantRun(m, 1)
	h.first, h.end = 0, problems
	h.wantStop(m)
}

func TestOrphansThatCannotBeCheckedStayOnTheirHost(t *testing.T) {
	for url, inherits := range map[string]bool{"http://127.0.0.1:1/v1": true, "http://elsewhere.invalid/v1": false} {
		h, m := newHome(t), serve(t, behaviour{owner: hosted})
		h.readBatch(url, endpoint.Other, m.behaviour)
		h.end = 0
		if identity := h.wantRun(m, 0); (identity == "mock") != inherits {
			t.Errorf("with orphans from %s, it is stored as %s", url, identity)
		}
	}
}

func TestAModelThatFailedTheCheckInheritsNothingAfterAClear(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted, weights: "b"})
	h.readBatch(m.url, endpoint.Other, behaviour{weights: "a"})
	h.wantStop(m)
	must(h.file.Clear(t.Context(), "mock"))
	if identity := h.wantRun(m, problems); identity == "mock" {
		t.Errorf("it is stored as %s", identity)
	}
}

// The name is also that of an experiment's saved parts.
func TestOrphansKeepTheirNameThroughAClearAndANewProbe(t *testing.T) {
	h, m := newHome(t), serve(t, behaviour{owner: hosted})
	h.storeProbe(Probe{URL: m.url, Orphans: true}, endpoint.Other, "")
	must(h.connect(m.url).Diagnose(t.Context()))
	h.end = 0
	for tag, want := range map[string]string{"": "mock", "new": "mock #new @ " + m.address()} {
		h.CacheTag = tag
		if planned, identity := h.plan(m).Identity(), h.wantRun(m, 0); planned != want || identity != want {
			t.Errorf("planned as %s and stored as %s, want %s", planned, identity, want)
		}
	}
}
