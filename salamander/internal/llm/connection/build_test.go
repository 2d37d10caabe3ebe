package connection

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
)

func ofBuild(build string) behaviour { return behaviour{owner: vllm, build: build} }

func TestANewBuildAtAKnownAddressStopsTheRun(t *testing.T) {
	h, m := newHome(t), serve(t, ofBuild("one"))
	h.wantRun(m, problems)
	m.change(func(b *behaviour) { b.build = "two" })
	if err := h.wantStop(m); !strings.Contains(err.Error(), "--build one") {
		t.Errorf("the flag that keeps the replies is missing from %q", err)
	}
	for _, c := range []struct {
		flag, identity string
		bought         int
	}{{"one", "mock (one)", 0}, {"two", "mock (two)", problems}, {"", "mock (two)", 0}} {
		h.Build = c.flag
		if identity := h.wantRun(m, c.bought); identity != c.identity {
			t.Errorf("--build %q is stored as %s", c.flag, identity)
		}
	}
}

func TestANewBuildAtANewAddressStartsAfreshUnlessItIsToldToShare(t *testing.T) {
	h := newHome(t)
	h.wantRun(serve(t, ofBuild("one")), problems)
	h.wantRun(serve(t, ofBuild("two")), problems)
	h.Build, h.end = "one", problems+1
	h.wantRun(serve(t, ofBuild("three")), 1)
	if err := h.wantStop(serve(t, behaviour{owner: hosted})); !errors.Is(err, option.Err) {
		t.Errorf("a server without builds gives %v", err)
	}
}

func TestOneBuildInheritsABatch(t *testing.T) {
	h := newHome(t)
	h.readBatch(LocalURL, endpoint.VLLM, behaviour{})
	heir := serve(t, ofBuild("one"))
	h.wantRun(heir, 0)
	h.wantRun(serve(t, ofBuild("two")), problems)
	h.wantRun(heir, 0)
}

// format1 has the replies of the build "heir" under no build, and those of the build "other" under their own.
func format1(t *testing.T, heir, other *mock) *home {
	h := newHome(t)
	h.readBatch(LocalURL, endpoint.VLLM, heir.behaviour)
	h.storeOrphans("mock (other)", other.behaviour)
	db := must(sql.Open("sqlite", h.path))
	defer db.Close()
	for _, m := range []*mock{heir, other} {
		h.storeProbe(Probe{URL: m.url}, endpoint.VLLM, m.build)
		note := fmt.Appendf(nil, `{"build":%q,"heir":%v}`, m.build, m == heir)
		must(db.Exec("INSERT INTO notes VALUES (?, ?)", "build mock\n\n"+m.build, note))
	}
	must(db.Exec("PRAGMA user_version = 1"))
	return h
}

func TestTheBuildsOfFormat1KeepTheirReplies(t *testing.T) {
	for name, open := range map[string]func(path string) *home{
		"opened": func(path string) *home { return openHome(t, path) },
		"merged": func(path string) *home {
			h := newHome(t)
			if _, _, err := Merge(t.Context(), h.file, path); err != nil {
				t.Fatal(err)
			}
			return h
		},
	} {
		t.Log(name)
		heir, other := serve(t, ofBuild("heir")), serve(t, ofBuild("other"))
		h := open(format1(t, heir, other).path)
		for _, m := range []*mock{heir, other} {
			was := m.behaviour
			m.change(func(b *behaviour) { b.build = "new" })
			h.wantStop(m)
			m.change(func(b *behaviour) { *b = was })
			m.load("b")
			h.wantStop(m)
			m.load(was.weights)
		}
		h.wantRun(serve(t, ofBuild("new")), problems)
		for _, h.Offline = range []bool{true, false} {
			if first, second := h.wantRun(other, 0), h.wantRun(heir, 0); first != "mock (other)" || second != "mock" {
				t.Errorf("they are stored as %s and %s", first, second)
			}
		}
	}
}
