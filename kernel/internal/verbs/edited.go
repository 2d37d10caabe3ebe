package verbs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// measuredDemo returns the one demo that a result is about, or nil.
func measuredDemo(r salamander.Result) *salamander.Demo {
	switch r := r.(type) {
	case *salamander.Attribution:
		return r.Demo
	case *salamander.Evaluation:
		return r.Demo
	}
	return nil
}

// isEdited reports whether a prompt has changed. A study may have put --system in front of it, which is no edit.
func isEdited(was, is *salamander.Demo) bool {
	text := was.Text
	if is.System == "" && !strings.HasPrefix(is.Text, was.System) {
		text = strings.TrimPrefix(text, was.System)
	}
	return strings.TrimSpace(text) != strings.TrimSpace(is.Text) || was.Before != is.Before || was.After != is.After
}

// savedDemo returns the demo of a name, or nil.
func savedDemo(name string) *salamander.Demo {
	if !isSavedDemo(plainLab, name) {
		return nil
	}
	r, _ := plainLab.Load(savedPath(demosFolder, name))
	demo, _ := r.(*salamander.Demo)
	return demo
}

// showingEdit runs a cell that saves a demo under a name, and then shows how that differs from the one it replaced.
func (c *call) showingEdit(name string, run func() error) error {
	was := savedDemo(name)
	if err := run(); err != nil {
		return err
	}
	if is := savedDemo(name); was != nil && is != nil && isEdited(was, is) {
		return c.screen.result(plots.Edit(was, is), false)
	}
	return nil
}

// sinceEdit compares a notebook's result with the one that it replaces under a name, or with the last, if that was of
// the same prompt before an edit. Otherwise it returns nil.
func (c *call) sinceEdit(name string, r salamander.Result) salamander.Result {
	is := measuredDemo(r)
	if c.session == "" || is == nil {
		return nil
	}
	for _, source := range []string{lastResult, name} {
		old, _ := plainLab.Load(source)
		was := measuredDemo(old)
		if was == nil || was.Name != is.Name {
			continue
		}
		found, err := salamander.Compare(old, r)
		if err != nil || found.Paired == 0 || !isEdited(was, is) {
			continue
		}
		found.Names = [2]string{"the old prompt", "the new prompt"}
		return found
	}
	return nil
}

// markIfEdited keeps a result from passing for that of a prompt whose name or file has held another text since.
// The source is what the result was loaded by.
func (c *call) markIfEdited(r salamander.Result, source string, rename bool) {
	if _, isDemo := r.(*salamander.Demo); isDemo {
		return
	}
	held := result.HeldDemos(r)
	for _, h := range held {
		was := h.Demo
		is := savedDemo(was.Name)
		if file := cmp.Or(was.Source, was.Name); isFile(file) {
			is, _ = plainLab.LoadDemo(c.ctx, file, &salamander.DemoOptions{Labels: was.Labels}) // nil unless it is a prompt
		}
		// A comparison may well hold the old prompt beside the new one.
		if is == nil || slices.ContainsFunc(held, func(other result.HeldDemo) bool { return !isEdited(other.Demo, is) }) {
			continue
		}
		c.screen.note(fmt.Sprintf("Warning: %s has been edited since this result, which is of the old prompt. "+
			"Run %s again for the new one.", was.Name, r.Head().Kind))
		if rename {
			was.Name, was.Source = was.Name+" (before it was edited)", cmp.Or(source, lastResult)
		}
	}
}
