package shapley

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSetHasItsPlayers(t *testing.T) {
	for _, players := range [][]int{nil, {0}, {7}, {8}, {0, 7, 8, 15, 16}, {63, 64}, {3, 511}, {600}} {
		s := SetOf(players...)
		if got := s.AppendTo([]int{-1}); got[0] != -1 || !slices.Equal(got[1:], players) {
			t.Errorf("%v: got %v after -1", players, got)
		}
		for player := range 700 {
			if want := slices.Contains(players, player); s.Has(player) != want || s.Lacks(player) == want {
				t.Errorf("%v: has %d is %v, and lacks it is %v", players, player, s.Has(player), s.Lacks(player))
			}
		}
	}
}

func TestEqualSetsAreEqualStrings(t *testing.T) {
	for name, c := range map[string][2]Set{
		"no players":            {SetOf(), ""},
		"everyone of none":      {Everyone(0), ""},
		"everyone of nine":      {Everyone(9), SetOf(0, 1, 2, 3, 4, 5, 6, 7, 8)},
		"order and repeats":     {SetOf(20, 1, 20), SetOf(1, 20)},
		"a set and itself":      {SetOf(1, 70).Xor(SetOf(1, 70)), ""},
		"the last player taken": {SetOf(1, 70).Xor(SetOf(70)), SetOf(1)},
		"a longer set":          {SetOf(1, 2).Xor(SetOf(2, 70)), SetOf(1, 70)},
		"a shorter set":         {SetOf(2, 70).Xor(SetOf(1, 2)), SetOf(1, 70)},
		"a complement":          {SetOf(0, 1, 2, 4, 5, 6, 7, 8).Xor(Everyone(9)), SetOf(3)},
	} {
		if c[0] != c[1] {
			t.Errorf("%s: got %q, want %q", name, c[0], c[1])
		}
	}
}

func TestCoalitionAsSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	coalitions := []Coalition{0, 1, 1 << 8, 1 << (MaxPlayers - 1), Full(MaxPlayers)}
	for n := range MaxPlayers {
		coalitions = append(coalitions, Coalition(random.Uint64())&Full(n+1))
	}
	for _, c := range coalitions {
		var players []int
		for player := range MaxPlayers {
			if c.Has(player) {
				players = append(players, player)
			}
		}
		if got, want := c.Set(), SetOf(players...); got != want {
			t.Errorf("%b: got %q, want %q", c, got, want)
		}
	}
}

func TestFirstPlayerVariesSlowestInSortedSets(t *testing.T) {
	const n = 10 // so that some sets have two bytes
	var sets []Set
	for c := range Coalition(1 << n) {
		sets = append(sets, c.Set())
	}
	slices.Sort(sets)
	for place, s := range sets {
		for player := range n {
			if s.Has(player) != (place>>(n-1-player)&1 == 1) {
				t.Fatalf("set %d has the players %v", place, s.AppendTo(nil))
			}
		}
	}
}
