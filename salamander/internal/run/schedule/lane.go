package schedule

// A lane has one request in flight, as a server's slot does. Its jobs are neighbours in prefix order,
// so that the slot has just read most of each prompt.
type lane struct {
	next    chan job // to its goroutine
	jobs    []job
	busy    bool
	running *block // of the job in flight
}

// Taking jobs from another lane costs a fresh reading of the demo, which fewer than this do not repay.
const worthTaking = 2

// refill gives an empty lane the jobs of one that has stopped, or else the most that another can spare,
// or else new ones.
func (l *lane) refill(lanes []*lane, cache PrefixCache, more func() []job) {
	giver, spare := l, 0
	for _, other := range lanes {
		if !other.busy && len(other.jobs) > 0 {
			l.jobs = other.jobs
			other.jobs = nil
			return
		}
		if len(other.jobs) <= spare {
			continue
		}
		if n := cache.spare(other); n > spare {
			giver, spare = other, n
		}
	}
	if spare < worthTaking {
		l.jobs = more()
		if len(l.jobs) > 0 {
			return
		}
	}
	kept := len(giver.jobs) - spare
	giver.jobs, l.jobs = giver.jobs[:kept], giver.jobs[kept:]
}
