package game

// Absent is the set of players that a prompt leaves out. The zero value is the whole demo, of any size.
//
// Player i is bit 7 − i%8 of byte i/8, and no byte at the end is 0. So equal sets are equal strings,
// and in sorted order the first player varies slowest, which puts prompts that start alike side by side.
type Absent string

// Without returns the set of the given players.
func Without(players ...int) Absent {
	var bits []byte
	for _, player := range players {
		for len(bits) <= player/8 {
			bits = append(bits, 0)
		}
		bits[player/8] |= 0x80 >> (player % 8)
	}
	return Absent(bits)
}

// Outside returns those of n players that are not present.
func Outside(n int, present func(player int) bool) Absent {
	players := make([]int, 0, 64)
	for player := range n {
		if !present(player) {
			players = append(players, player)
		}
	}
	return Without(players...)
}

// Keeps reports whether a player is present.
func (a Absent) Keeps(player int) bool {
	return player/8 >= len(a) || a[player/8]&(0x80>>(player%8)) == 0
}
