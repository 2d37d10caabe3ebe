package schedule

import "sort"

// A PrefixCache is the way in which a server reuses the start of a prompt.
type PrefixCache int

const (
	// AfterReply is that of a hosted API, which has a start for all requests once one of them is answered.
	AfterReply PrefixCache = iota
	// AtOnce is that of an engine which computes a start once for requests that arrive together.
	AtOnce
	// BySlot is that of a server whose every slot computes a start for itself.
	BySlot
)

// A block is the jobs of a window that have one prefix.
type block struct {
	number   int  // in the window
	answered bool // one of them has been
}

// markBlocks takes jobs in prefix order.
func markBlocks(jobs []job) []job {
	for i := range jobs {
		switch {
		case i == 0:
			jobs[i].block = new(block)
		case jobs[i].prefix() == jobs[i-1].prefix():
			jobs[i].block = jobs[i-1].block
		default:
			jobs[i].block = &block{number: jobs[i-1].block.number + 1}
		}
	}
	return jobs
}

// Another slot must compute the prefix again, which fewer jobs than this do not repay.
const worthSlot = 8

// spare returns how many jobs at the end of a busy lane another may take. That is about half,
// but a block is only split where the server will not compute its prefix twice, or not for little.
func (c PrefixCache) spare(l *lane) int {
	half := len(l.jobs) / 2
	if len(l.jobs) == 0 || l.jobs[half].block == nil {
		return len(l.jobs) - half
	}
	b := l.jobs[half].block
	start := sort.Search(half, func(i int) bool { return l.jobs[i].block == b })
	end := sort.Search(len(l.jobs), func(i int) bool { return l.jobs[i].block.number > b.number })
	switch {
	case b != l.running:
		return len(l.jobs) - start
	case end < len(l.jobs):
		return len(l.jobs) - end
	case c == AtOnce, c == AfterReply && b.answered, c == BySlot && half >= worthSlot:
		return len(l.jobs) - half
	}
	return 0
}
