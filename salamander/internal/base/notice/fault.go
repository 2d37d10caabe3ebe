package notice

// Mark sorts an error into a kind without changing what it says. It returns one
// that reads as err does, and matches both err and kind.
func Mark(err, kind error) error { return marked{err, kind} }

type marked struct {
	error
	kind error
}

func (m marked) Unwrap() []error { return []error{m.error, m.kind} }
