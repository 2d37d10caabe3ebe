package shapley

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// A Set is some players of a game of any size. The zero value is empty.
//
// Player i is bit 7 − i%8 of byte i/8, and no byte at the end is 0. So equal sets are equal strings,
// and in sorted order the first player varies slowest, which puts prompts that start alike side by side.
type Set string

// SetOf returns the set of the given players.
func SetOf(players ...int) Set {
	members := make([]byte, 0, 64)
	for _, player := range players {
		for len(members) <= player/8 {
			members = append(members, 0)
		}
		members[player/8] |= 0x80 >> (player % 8)
	}
	return Set(members)
}

// Everyone returns the set of all n players.
func Everyone(n int) Set { return SetOf(lists.Indices(n)...) }

// Has reports whether a player is in the set.
func (s Set) Has(player int) bool { return player/8 < len(s) && s[player/8]&(0x80>>(player%8)) != 0 }

// Lacks is the opposite of [Set.Has].
func (s Set) Lacks(player int) bool { return !s.Has(player) }

// Xor returns the players that are in just one of two sets. With [Everyone], that is the complement.
func (s Set) Xor(other Set) Set {
	if len(s) < len(other) {
		s, other = other, s
	}
	members := append(make([]byte, 0, 64), s...)
	for i := range len(other) {
		members[i] ^= other[i]
	}
	return Set(bytes.TrimRight(members, "\x00"))
}

// AppendTo appends the set's players, in order.
func (s Set) AppendTo(players []int) []int {
	for i := range len(s) {
		for b := bits.Reverse8(s[i]); b != 0; b &= b - 1 {
			players = append(players, 8*i+bits.TrailingZeros8(b))
		}
	}
	return players
}

// Set returns the coalition's players.
func (c Coalition) Set() Set {
	members := binary.BigEndian.AppendUint64(make([]byte, 0, 8), bits.Reverse64(uint64(c)))
	return Set(bytes.TrimRight(members, "\x00"))
}
