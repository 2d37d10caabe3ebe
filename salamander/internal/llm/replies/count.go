package replies

import (
	"maps"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A Count adds up the visits of a survey.
type Count struct {
	Cached, Missing int
	// Stored has the replies that tell what the missing ones will take.
	Stored Sample

	fewer, more int // than Missing, at the ends of its range
	// These are of the missing requests.
	bytes, generations, continuations float64
	shared, ownBytes                  float64 // those that start as many others do, and their bytes after that start
	problems                          map[uint32]bool
	mayGrow, mayRescore               bool
	most                              bound
}

// Add counts a visit. It never fails.
func (c *Count) Add(v Visit) error {
	r := v.Request
	if v.Stored != nil {
		c.Cached++
		c.Stored.add(r, *v.Stored)
		return nil
	}
	c.Missing++
	c.bytes += float64(r.Size())
	c.most = c.most.plus(boundOf(r))
	if r.Shared > 0 {
		c.shared, c.ownBytes = c.shared+1, c.ownBytes+float64(r.Size()-r.Shared)
	}
	if r.IsScoring() {
		return nil
	}
	c.generations++
	if r.Given != "" {
		c.continuations++
	}
	_, canGrow := r.Longer()
	c.mayGrow = c.mayGrow || canGrow
	c.mayRescore = c.mayRescore || !r.NoLogprobs
	if c.problems == nil {
		c.problems = map[uint32]bool{}
	}
	c.problems[r.EndChecksum()] = true
	return nil
}

// AddSampled is Add for a survey of some problems only. The others may lack a reply that these have.
func (c *Count) AddSampled(v Visit) error {
	if v.Stored != nil {
		c.most = c.most.plus(boundOf(v.Request))
	}
	return c.Add(v)
}

// Merge adds another count.
func (c *Count) Merge(other Count) {
	c.Cached += other.Cached
	c.Missing += other.Missing
	c.Stored.Merge(other.Stored)
	c.fewer += other.fewer
	c.more += other.more
	c.bytes += other.bytes
	c.shared += other.shared
	c.ownBytes += other.ownBytes
	c.generations += other.generations
	c.continuations += other.continuations
	if c.problems == nil {
		c.problems = map[uint32]bool{}
	}
	maps.Copy(c.problems, other.problems)
	c.mayGrow = c.mayGrow || other.mayGrow
	c.mayRescore = c.mayRescore || other.mayRescore
	c.most = c.most.plus(other.most)
}

// Expect makes the count a forecast of so many missing requests, like those that it has seen. It leaves the bound.
func (c *Count) Expect(low, likely, high int) {
	factor := float64(likely) / float64(max(1, c.Missing))
	c.Missing = likely
	c.fewer, c.more = max(0, likely-low), max(0, high-likely)
	c.bytes *= factor
	c.shared *= factor
	c.ownBytes *= factor
	c.generations *= factor
	c.continuations *= factor
}

// Share says that at least a share of the missing requests start as an earlier one does.
func (c *Count) Share(share float64) {
	if shared := share * float64(c.Missing); c.shared > 0 && shared > c.shared {
		c.shared, c.ownBytes = shared, c.ownBytes*shared/c.shared
	}
}

// Widen lets the range reach further below and above Missing.
func (c *Count) Widen(fewer, more int) {
	c.fewer += fewer
	c.more += more
}

// Limit sets the bound to that of so many evaluations, none of which starts with a dearer request than this one.
func (c *Count) Limit(evaluations int, dearest model.Request) {
	c.most = boundOf(dearest).times(float64(evaluations))
}

// Continue says that the missing requests will go on from parts of replies, though those that were seen do not.
func (c *Count) Continue() { c.continuations = c.generations }

// MayNeed is the top of the range of Missing.
func (c *Count) MayNeed() int { return c.Missing + c.more }
