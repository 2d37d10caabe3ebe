package plots

import (
	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// A saved result knows what commands can call it.
type saved struct {
	salamander.Result
	name string
}

// SavedAs returns a result whose next command refers to it by a name or a file, and so runs as it is printed.
// It is for display: what it writes as JSON is not the result.
func SavedAs(r salamander.Result, name string) salamander.Result { return &saved{r, name} }

func (s *saved) document() (view.Document, error) {
	d, err := documentOf(s.Result)
	d.Next = describe.Naming(d.Next, s.name)
	return d, err
}
