package salamander_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

var fingerprint = regexp.MustCompile(`vllm-[\d.]+-\w{8}`)

// otherVLLM is the tape's server as it would be with other settings.
func otherVLLM(t *testing.T) string {
	return testenv.Replay(t, vllmTape, func(_ string, reply []byte) []byte { return fingerprint.ReplaceAll(reply, []byte("vllm-9-abcd")) })
}

func TestEachBuildHasItsOwnReplies(t *testing.T) {
	halfPrecision := func(_ string, reply []byte) []byte {
		return bytes.ReplaceAll(reply, []byte("float32"), []byte("bfloat16"))
	}
	urls := []string{testenv.Replay(t, vllmTape, nil), otherVLLM(t), testenv.Replay(t, sglangTape, nil), testenv.Replay(t, sglangTape, halfPrecision)}
	lab := easyLab(t, "")
	for _, url := range urls {
		lab.URL = url
		if a := attributeEasy(t, lab, "confidence"); a.Usage.CacheHits > 0 {
			t.Errorf("%s: %+v, %v", a.Endpoint.Identity, a.Usage, a.Warnings)
		}
	}
	demo, problems := easyStudy()
	for _, lab.URL = range urls {
		for _, lab.Offline = range []bool{false, true} {
			if a := attributeEasy(t, lab, "confidence"); a.Usage.Requests > 0 {
				t.Errorf("again, %s: %+v, %v", a.Endpoint.Identity, a.Usage, a.Warnings)
			}
		}
		lab.Offline = false
		if plan := must(lab.PlanAttribute(t.Context(), demo, problems, nil)); plan.Missing > 0 {
			t.Errorf("the plan is %+v", plan)
		}
	}
}

func TestANewBuildAtAKnownAddressStopsTheRun(t *testing.T) {
	var restarted atomic.Bool
	lab := easyLab(t, testenv.Replay(t, vllmTape, func(_ string, reply []byte) []byte {
		if restarted.Load() {
			return fingerprint.ReplaceAll(reply, []byte("vllm-9-abcd"))
		}
		return reply
	}))
	first := fingerprint.FindString(attributeEasy(t, lab, "confidence").Endpoint.Identity)
	restarted.Store(true)
	demo, problems := easyStudy()
	if _, err := lab.Attribute(t.Context(), demo, problems, nil); err == nil || !strings.Contains(err.Error(), "--build "+first) {
		t.Fatalf("got %v", err)
	}
	for i, build := range []string{first, "vllm-9-abcd", ""} {
		lab.Build = build
		if a := attributeEasy(t, lab, "confidence"); (a.Usage.Requests > 0) != (i == 1) {
			t.Errorf("as %q: %+v", build, a.Usage)
		}
	}
}

func TestABuildCanShareAnothersReplies(t *testing.T) {
	lab := easyLab(t, testenv.Replay(t, vllmTape, nil))
	first := attributeEasy(t, lab, "confidence")
	lab.URL, lab.Build = otherVLLM(t), fingerprint.FindString(first.Endpoint.Identity)
	if a := attributeEasy(t, lab, "confidence"); a.Usage.Requests > 0 {
		t.Errorf("as %q: %+v", lab.Build, a.Usage)
	}
	lab.API = "completions"
	attributeEasy(t, lab, "confidence") // and it may add to them

	hosted, _ := mockLab(t, salamandertest.Model{})
	hosted.Build = lab.Build
	if _, err := hosted.Doctor(t.Context()); !errors.Is(err, salamander.ErrOptions) {
		t.Errorf("a server without builds gives %v", err)
	}
}

func TestARunStopsWhenTheBuildChanges(t *testing.T) {
	lab := easyLab(t, testenv.Replay(t, vllmTape, func(route string, reply []byte) []byte {
		if strings.Contains(route, "chat") {
			return fingerprint.ReplaceAll(reply, []byte("vllm-9-abcd"))
		}
		return reply
	}))
	demo, problems := easyStudy()
	_, err := lab.Attribute(t.Context(), demo, problems, nil)
	if err == nil || !strings.Contains(err.Error(), "vllm-9-abcd") || must(lab.Cache(t.Context())).Replies > 0 {
		t.Errorf("got %v", err)
	}
}

// The cache was written by the last version that knew no builds, from SGLang's tape.
func TestRepliesFromBeforeBuildsStayInUse(t *testing.T) {
	lab := easyLab(t, testenv.Replay(t, vllmTape, nil))
	old := filepath.Join(t.TempDir(), "old.db") // SQLite writes files beside one that it opens
	os.WriteFile(old, must(os.ReadFile("testdata/before-builds.db")), 0o644)
	must(lab.MergeCache(t.Context(), old))
	if a := attributeEasy(t, lab, "confidence"); a.Usage.CacheHits > 0 {
		t.Errorf("another engine gives %+v, %v", a.Usage, a.Warnings)
	}
	lab.URL = testenv.Replay(t, sglangTape, nil)
	for _, reward := range []string{"confidence", "likelihood"} {
		a := attributeEasy(t, lab, reward)
		if a.Usage.Requests > 0 || a.Endpoint.Identity != testenv.SmallModel {
			t.Errorf("%s gives %+v, %v", reward, a.Run, a.Warnings)
		}
	}
	lab.URL = testenv.Replay(t, sglangTape, func(_ string, reply []byte) []byte {
		return bytes.ReplaceAll(reply, []byte(`"quantization":null`), []byte(`"quantization":"fp8"`))
	})
	if a := attributeEasy(t, lab, "confidence"); a.Usage.CacheHits > 0 || a.Endpoint.Identity != testenv.SmallModel+" (sglang-float32-fp8)" {
		t.Errorf("a second build gives %+v", a.Run)
	}
}

func TestABatchForVLLMHasNoCompletions(t *testing.T) {
	lab := salamander.Lab{Model: testenv.SmallModel, API: "completions", Offline: true, Home: t.TempDir()}
	demo, problems := easyStudy()
	plan := must(lab.PlanAttribute(t.Context(), demo, problems, nil))
	if _, err := lab.WriteBatch(t.Context(), plan, filepath.Join(t.TempDir(), "in.jsonl")); err == nil || !strings.Contains(err.Error(), "--api chat") {
		t.Errorf("got %v", err)
	}
}
