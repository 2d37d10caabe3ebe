package connection

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/signature"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// backdated is the [record.Inherited] of a model that has orphans from a merge.
// They are dated before it, and the model's own replies after it.
const backdated = 1

// Merge adds the replies of the cache at path, unless it has a different model under a name that this one uses.
// A model that the two caches met at different addresses keeps the replies of both. Where only one cache has
// a record of a name, the other's replies are orphans that the model has yet to repeat.
func Merge(ctx context.Context, file *store.Store, path string) (tally store.Tally, damaged int, err error) {
	ours, err := store.Notes[record](ctx, file, recordNotes)
	if err != nil {
		return tally, 0, err
	}
	err = store.View(ctx, path, func(other *store.Store) error {
		theirs, _ := store.Notes[record](ctx, other, recordNotes) // the merge reports a cache that is damaged
		ours, theirs := lists.Filter(ours, record.isSigned), lists.Filter(theirs, record.isSigned)
		joined, err := join(ours, theirs)
		if err != nil {
			return err
		}
		heirs := heirsOf(ctx, other, ours, theirs)
		incoming := lists.Map(heirs, func(r record) string { return r.Name })
		for _, r := range heirsOf(ctx, file, theirs, ours) {
			if err := file.Backdate(ctx, r.Name); err != nil {
				return err
			}
			heirs = append(heirs, r)
		}
		tally, damaged, err = file.Merge(ctx, other, incoming...)
		for _, r := range slices.Concat(joined, heirs) {
			err = cmp.Or(err, file.SetNote(ctx, r.key(), r))
		}
		return err
	})
	return tally, damaged, err
}

// heirsOf returns the records under whose names a cache has orphans, marked as having yet to repeat them.
// own are that cache's own records.
func heirsOf(ctx context.Context, file *store.Store, records, own []record) (heirs []record) {
	for _, r := range records {
		if slices.ContainsFunc(own, func(o record) bool { return o.Name == r.Name }) {
			continue
		}
		if r.Proven || r.Inherited == 0 {
			r.Inherited, r.Proven = backdated, false
		}
		if stored, _ := file.Has(ctx, r.Name); stored { // the merge reports a cache that is damaged
			heirs = append(heirs, r)
		}
	}
	return heirs
}

// join returns those of their records that are of a model which we know by another name, under that name.
func join(ours, theirs []record) (joined []record, err error) {
	for _, r := range theirs {
		n := names{records: lists.Filter(ours, func(o record) bool { return o.description == r.description })}
		if n.isTaken(r.Name) {
			if !n.mayShareName(r) {
				return nil, fmt.Errorf("its replies under %q are another model's than those here, "+
					"so keep the two in different SALAMANDER_HOME folders", r.Name)
			}
			continue
		}
		same, found := n.nearest(r.Signature)
		if !found || signature.Between(same.Signature, r.Signature).Differs() {
			continue
		}
		if n.address = r.Address; n.own() != nil { // our own record of that address stands
			r.Address += " " + r.Name
		}
		r.Aliases = append(r.Aliases, r.Name)
		r.Name = same.Name
		joined = append(joined, r)
	}
	return joined, nil
}

// mayShareName reports whether a record of another cache may be of the model that has its name in this one.
func (n *names) mayShareName(theirs record) bool {
	return !slices.ContainsFunc(n.records, func(r record) bool {
		d := signature.Between(r.Signature, theirs.Signature)
		sampled := (r.Sampled || theirs.Sampled) && d.ByText()
		return r.Name == theirs.Name && d.Differs() && !sampled
	})
}
