package archive

import (
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Rekey lets the part that format 1 kept under another key be read under its own. The next [Folder.Write] of it renames
// its file. A key is a digest of texts that no part holds, so this cannot be done before the part is wanted.
func (f *Folder) Rekey(former, key string) {
	if former != key && f.paths[former] != nil {
		f.paths[key] = append(f.paths[key], f.paths[former]...)
		delete(f.paths, former)
	}
}

// markUnfinished is for a part that counts unfinished replies, but does not say where they were.
// It gets the slack of having them all on either side of each player.
func (p *Part) markUnfinished() {
	isMarked := func(r result.ProblemValues) bool { return r.Unfinished != nil }
	if p.Tally.Truncated == 0 || slices.ContainsFunc(p.Values, isMarked) {
		return
	}
	share := min(1, 2*float64(p.Tally.Truncated)/float64(p.Tally.Graded))
	slack := result.Slack{Below: share, Above: share}
	for k, r := range p.Values {
		p.Values[k].Unfinished = &result.Unfinished{Values: slices.Repeat([]result.Slack{slack}, len(r.Values)), Sum: slack}
	}
}
