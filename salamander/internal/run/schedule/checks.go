package schedule

// FirstCheck is the number of problems at which [Work.Needs] is first asked. Fewer say too little of the spread.
const FirstCheck = 16

// checks ask the work whether it has enough. They come at fixed numbers of problems, so that where
// a run ends does not depend on timing, and far enough apart to take time in proportion to the run.
type checks struct {
	nextCheck int
	checking  bool
	horizon   int // problems from here on may not be needed, so they wait
}

func (r *run) startChecks() {
	r.nextCheck = FirstCheck
	r.horizon = r.end
	if r.work.Needs != nil {
		r.horizon = FirstCheck
		r.meter.expect(FirstCheck)
	}
}

// check starts the next check if it is due. It runs beside the requests, since it may take a while.
func (r *run) check() {
	n := r.nextCheck
	if r.work.Needs == nil || r.checking || n > min(r.finished, r.end) {
		return
	}
	r.checking = true
	r.pending++
	go func() {
		needed := r.work.Needs(r.faults[:n])
		r.events <- func() { r.checked(n, needed) }
	}()
}

func (r *run) checked(n, needed int) {
	r.pending--
	if needed <= n {
		r.endAt(n, nil)
		return
	}
	r.checking = false
	r.nextCheck = n + 1 + n/20
	r.horizon = max(r.nextCheck, min(needed, 2*n))
	r.meter.expect(max(needed, r.nextCheck, r.opened))
	r.check()
}
