package plots

import (
	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// An excerpt is a result with less to show.
type excerpt struct {
	salamander.Result
	names []string
}

// Only returns a result that shows just the charts and tables of the given names. The name "finding" stands for
// the finding and the warnings. It is for display: what it writes as JSON is not the result.
func Only(r salamander.Result, names ...string) (salamander.Result, error) {
	e := &excerpt{r, names}
	if _, err := e.document(); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *excerpt) document() (view.Document, error) {
	d, err := documentOf(e.Result)
	if err != nil {
		return view.Document{}, err
	}
	return describe.Excerpt(d, e.names)
}

// whole returns the result that another stands for, or any other result itself.
func whole(r salamander.Result) salamander.Result {
	switch r := r.(type) {
	case *excerpt:
		return whole(r.Result)
	case *saved:
		return whole(r.Result)
	}
	return r
}
