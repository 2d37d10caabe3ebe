package experiment

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// framing1 is the [framer] of format 1.
func framing1(d *prompt.Demo) any {
	switch {
	case d.HoldsSlot() || d.Messages != nil || !d.Settings.IsZero():
		return framing(d)
	case d.System > 0:
		return []any{d.Layout, d.System}
	}
	return d.Layout
}

// read returns the part of a key, or nil if there is none. One of format 1 is found under its former key,
// and is rewritten if its model is being asked.
func (e *Experiment) read(sub *subject, kind string, key func(framer) string) (*archive.Part, error) {
	if sub.asked && !e.model.CacheOnly && e.model.Decoding().Grader.Name != "" {
		return nil, nil // a grader can change in ways that its hash does not show, so the stored replies are graded again
	}
	sub.folder.Rekey(key(framing1), key(framing))
	part, err := sub.folder.Read(key(framing), kind)
	if part != nil && part.Format == 1 && sub.asked && !e.model.Planning {
		_ = sub.folder.Write(key(framing), part) // a folder that cannot be written is migrated each time
	}
	return part, err
}

// rekeyAuto finds values that format 1 kept under the reward "auto", whatever that stood for.
func (sub *subject) rekeyAuto(r *attribute.Rules, s sample.Sample) error {
	former := valuesKey(r, s, option.Auto)(framing1)
	part, err := sub.folder.Read(former, archive.Values)
	if part != nil && part.Reward == r.Reward.Name {
		sub.folder.Rekey(former, valuesKey(r, s, r.Reward.Name)(framing))
	}
	return err
}
