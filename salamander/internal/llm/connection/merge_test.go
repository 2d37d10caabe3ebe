package connection

import "testing"

// shard returns a home that has bought the first or the second half of the problems.
func shard(t *testing.T, m *mock, half int) *home {
	h := newHome(t)
	h.first, h.end = half*problems/2, (half+1)*problems/2
	h.wantRun(m, problems/2)
	h.first, h.end = 0, problems
	return h
}

func (h *home) merge(other *home) (added int, err error) {
	tally, _, err := Merge(h.t.Context(), h.file, other.path)
	return tally.Added, err
}

func TestMergeJoinsOneModelsRepliesFromTwoAddresses(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, a, _ behaviour) {
		first, second := serve(t, a), serve(t, a)
		h := shard(t, first, 0)
		must(h.merge(shard(t, second, 1)))
		for _, h.Offline = range []bool{true, false} {
			if one, other := h.wantRun(first, 0), h.wantRun(second, 0); one != other {
				t.Errorf("it is stored as both %s and %s", one, other)
			}
		}
	})
}

func TestMergeKeepsTwoModelsApart(t *testing.T) {
	eachKindOfServer(t, func(t *testing.T, a, b behaviour) {
		first := serve(t, a)
		h := shard(t, first, 0)
		// The names of hosted models have their addresses, so they do not collide.
		added, err := h.merge(shard(t, serve(t, b), 1))
		if collide := a.owner != hosted; (err != nil) != collide || (added == 0) != collide {
			t.Errorf("%d were added: %v", added, err)
		}
		h.wantRun(first, problems/2)
	})
}

func TestMergedOrphansAreCheckedBeforeTheyAreUsed(t *testing.T) {
	for _, weights := range []string{"a", "b"} {
		for _, reversed := range []bool{false, true} {
			m := serve(t, behaviour{owner: llama, weights: "a"})
			h, other := shard(t, m, 0), newHome(t)
			other.first = problems / 2
			other.storeOrphans("mock", behaviour{weights: weights})
			other.first = 0
			if reversed {
				h, other = other, h
			}
			must(h.merge(other))
			h.Offline = true
			h.wantStop(m)
			if h.Offline = false; weights != m.weights {
				h.wantStop(m)
				continue
			}
			for _, h.Offline = range []bool{false, true} {
				h.wantRun(m, 0)
			}
		}
	}
}

// The migration's records have no signature, so they vouch for nothing.
func TestTheBuildsOfFormat1AreOrphansInAMerge(t *testing.T) {
	heir, other := serve(t, ofBuild("heir")), serve(t, ofBuild("other"))
	old := format1(t, heir, other)
	other.load("b")
	h := shard(t, other, 0)
	must(h.merge(old))
	h.wantStop(other)
}
