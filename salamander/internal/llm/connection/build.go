package connection

import (
	"context"
	"fmt"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
)

// findBuild returns the build that replies are stored under. One path can be served by two engines or at two
// precisions, whose replies differ.
func (c *Connection) findBuild(ctx context.Context, s endpoint.Server, known []Probe, e effort) (string, error) {
	switch {
	case c.Build != "" && !s.HasBuilds():
		return "", option.Bad("--build is for vLLM and SGLang, whose replies are stored by build; use --cache-tag")
	case c.Build != "":
		return c.Build, nil
	case !s.BuildsInReplies() || c.Offline:
		return s.Build, nil
	case e != lookOnly:
		return c.client.AskBuild(ctx, s)
	}
	// A plan generates nothing, so it takes the build to be that of the last run.
	all, err := store.Notes[Probe](ctx, c.file, probeNotes)
	for _, p := range slices.Concat(known, all) {
		if p.isOf(s) {
			return p.Profile.Build, nil
		}
	}
	return "", err
}

// isOf reports whether a probe saw the same engine and weights, in any build.
func (p Probe) isOf(s endpoint.Server) bool {
	return p.Profile.Kind == s.Kind && p.Profile.Identity == s.Identity
}

// checkBuild stops a run that would buy everything again because its server has other settings than before.
// At a new address it only says so.
func (c *Connection) checkBuild(ctx context.Context, n *names) error {
	if n.Build == "" || c.Build != "" {
		return nil
	}
	earlier := lists.Filter(n.all, func(r record) bool { return r.Weights == n.Weights && r.Tag == n.Tag })
	if slices.ContainsFunc(earlier, func(r record) bool { return r.Build == n.Build }) {
		return nil
	}
	for _, r := range earlier {
		stored, err := c.file.Has(ctx, r.Name)
		switch {
		case err != nil:
			return err
		case stored && r.Address == n.address:
			return fmt.Errorf("%s served this model as the build %s, and now serves it as %s. To go on with the stored "+
				"replies, add --build %[2]s; to start afresh, as after a change of precision, add --build %[3]s",
				c.PublicURL(), r.Build, n.Build)
		case stored:
			c.Progress.Notice("The stored replies are of another build, and --build %s would use them", r.Build)
		}
	}
	return nil
}
