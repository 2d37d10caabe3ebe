// Package notice carries what a run has to tell its user: warnings, progress, and errors sorted into kinds.
package notice

// A Warn adds a warning to a result. The code is stable, and docs/reference.md lists it.
type Warn func(code, format string, args ...any)

// Ignore is the [Warn] for work whose warnings concern nobody.
func Ignore(string, string, ...any) {}
