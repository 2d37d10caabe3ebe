package salamander_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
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
		if plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return byProblem(t.Context(), lab, demo, problems, nil)
		})); plan.Missing > 0 {
			t.Errorf("the plan is %+v", plan)
		}
	}
}

// The cache has format 1, and was written by the last version that knew no builds, from SGLang's tape.
func TestRepliesFromBeforeBuildsStayInUse(t *testing.T) {
	lab := easyLab(t, testenv.Replay(t, vllmTape, nil))
	old := filepath.Join(t.TempDir(), "old.db") // SQLite writes files beside one that it opens
	os.WriteFile(old, must(os.ReadFile("testdata/before-builds.db")), 0o644)
	must(lab.MergeCache(t.Context(), old))
	if a := attributeEasy(t, lab, "confidence"); a.Usage.CacheHits > 0 {
		t.Errorf("another engine gives %+v, %v", a.Usage, a.Warnings)
	}
	lab.URL = testenv.Replay(t, sglangTape, nil)
	for reward, api := range map[string]string{"confidence": "", "likelihood": "completions"} {
		lab := lab
		lab.API = api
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
