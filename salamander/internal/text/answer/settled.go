package answer

// Settled reports whether a reply that starts with text has its answer, whatever follows:
// it has given one, and gone on to a new question.
func (g Gold) Settled(text, stop string) bool {
	from, ok := Visible(text)
	if !ok {
		return false
	}
	text = folded(text, from).text
	starts := questionStarts(text, stop)
	if len(starts) == 0 {
		return false
	}
	_, answered := g.findIn(text[:starts[0]], false)
	return answered
}

// IsStatedIn reports whether a sentence announces an answer, as "The answer is 7." and a box do.
func (g Gold) IsStatedIn(sentence string) bool {
	_, stated := g.Find(sentence+"\n", Ending{Truncated: true})
	return stated
}
