package schedule

// A lane has one request in flight, as a server's slot does. Its jobs are neighbours in prefix order,
// so that the slot has just read most of each prompt.
type lane struct {
	next chan job // to its goroutine
	jobs []job
	busy bool
}

// Taking jobs from another lane costs a fresh reading of the demo, which fewer than this do not repay.
const worthSharing = 4

// refill gives an empty lane the jobs of one that has stopped, or else the far half of the longest, or else new ones.
func (l *lane) refill(lanes []*lane, more func() []job) {
	longest := l
	for _, other := range lanes {
		if !other.busy && len(other.jobs) > 0 {
			l.jobs = other.jobs
			other.jobs = nil
			return
		}
		if len(other.jobs) > len(longest.jobs) {
			longest = other
		}
	}
	if len(longest.jobs) < worthSharing {
		l.jobs = more()
		if len(l.jobs) > 0 {
			return
		}
	}
	half := len(longest.jobs) / 2
	far := longest.jobs[half:]
	longest.jobs = longest.jobs[:half]
	l.jobs = far
}
