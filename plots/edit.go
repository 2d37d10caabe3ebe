package plots

import (
	"cmp"

	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// Edit returns a result that shows what an edit changed in a demo.
func Edit(before, after *salamander.Demo) salamander.Result { return &edit{after, before} }

type edit struct {
	*salamander.Demo
	before *salamander.Demo
}

func (e *edit) document() (view.Document, error) {
	if err := cmp.Or(e.before.Check(), e.Check()); err != nil {
		return view.Document{}, err
	}
	return describe.Edit(e.before, e.Demo), nil
}
