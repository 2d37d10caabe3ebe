package connection

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/signature"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/store"
)

// Merge adds the replies of another cache, unless it has a different model under a name that this one uses.
// A model that the two caches met at different addresses keeps the replies of both.
func Merge(ctx context.Context, file *store.Store, path string) (tally store.Tally, damaged int, err error) {
	ours, err := store.Notes[record](ctx, file, recordNotes)
	if err != nil {
		return tally, 0, err
	}
	var joined []record
	for _, theirs := range store.NotesIn[record](ctx, path, recordNotes) {
		n := names{records: lists.Filter(ours, func(r record) bool { return r.description == theirs.description })}
		if n.isTaken(theirs.Name) {
			if !n.mayShareName(theirs) {
				return tally, 0, fmt.Errorf("%s: its replies under %q are another model's than those here, "+
					"so keep the two in different SALAMANDER_HOME folders", path, theirs.Name)
			}
			continue
		}
		if same, found := n.nearest(theirs.Signature); found && !signature.Between(same.Signature, theirs.Signature).Differs() {
			theirs.Aliases = append(theirs.Aliases, theirs.Name)
			theirs.Name = same.Name
			joined = append(joined, theirs)
		}
	}
	tally, damaged, err = file.Merge(ctx, path)
	for _, r := range joined {
		isOurs := slices.ContainsFunc(ours, func(other record) bool { return other.key() == r.key() })
		key := r.key()
		if isOurs { // this cache's own record of the address stands
			r.Address += " " + r.Aliases[len(r.Aliases)-1]
			key = r.key()
		}
		err = cmp.Or(err, file.SetNote(ctx, key, r))
	}
	return tally, damaged, err
}

// mayShareName reports whether a record of another cache may be of the model that has its name in this one.
func (n *names) mayShareName(theirs record) bool {
	return !slices.ContainsFunc(n.records, func(r record) bool {
		d := signature.Between(r.Signature, theirs.Signature)
		sampled := (r.Sampled || theirs.Sampled) && d.ByText()
		return r.Name == theirs.Name && d.Differs() && !sampled
	})
}
