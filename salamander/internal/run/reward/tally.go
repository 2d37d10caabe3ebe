package reward

// A Tally counts what graded replies showed. Its JSON is part of the stored format.
type Tally struct {
	Graded     int `json:"graded"`
	Truncated  int `json:"truncated"`
	Looping    int `json:"looping"`
	Unanswered int `json:"unanswered"`
	// Of those, Whole had a demo with all its players, and Partial had one without some.
	Whole   Answering `json:"whole,omitzero"`
	Partial Answering `json:"partial,omitzero"`
}

// Answering counts replies, and those of them that had no answer.
type Answering struct {
	Replies    int `json:"replies"`
	Unanswered int `json:"unanswered"`
}

// Count adds one reply.
func (a *Answering) Count(v Verdict) {
	a.Replies++
	if v.Answer == "" && !v.Unfinished() {
		a.Unanswered++
	}
}

func (a *Answering) add(other Answering) {
	a.Replies += other.Replies
	a.Unanswered += other.Unanswered
}

// Count adds one reply, but neither to Whole nor to Partial.
func (t *Tally) Count(v Verdict) {
	t.Graded++
	if v.Answer == "" && !v.Unfinished() {
		t.Unanswered++
	}
	if v.Looping {
		t.Looping++
	} else if v.Truncated {
		t.Truncated++
	}
}

// Add adds the replies of another tally.
func (t *Tally) Add(other Tally) {
	t.Graded += other.Graded
	t.Truncated += other.Truncated
	t.Looping += other.Looping
	t.Unanswered += other.Unanswered
	t.Whole.add(other.Whole)
	t.Partial.add(other.Partial)
}
