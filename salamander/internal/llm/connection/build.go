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
	all, err := store.Notes[Probe](ctx, c.notes, probeNotes)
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

// scoringAPI is the API that scoring a text goes through, or "" if it makes no difference.
func scoringAPI(s endpoint.Server, known []Probe) string {
	// Older versions could score on SGLang only through completions. Their users keep those prompts and scores.
	scoredBefore := slices.ContainsFunc(known, func(p Probe) bool {
		return p.isOf(s) && p.Profile.Build == "" && p.API == endpoint.Completions
	})
	if s.Kind == endpoint.SGLang && scoredBefore {
		return endpoint.Completions
	}
	return s.ScoringAPI()
}

// A sighting is a build that a cache from before there were records has met. Its JSON is part of the stored format.
type sighting struct {
	Build string `json:"build"`
	Heir  bool   `json:"heir,omitempty"` // its replies are stored under no build
}

func (n *names) sightings(ctx context.Context) ([]sighting, error) {
	return store.Notes[sighting](ctx, n.file, fmt.Sprintf("build %s\n%s\n", n.Weights, n.Tag))
}

// formerName is the name of the server's replies, if they have no record.
//
// Older caches, and batches that were written with no server to ask, have replies under no build.
// They were paid for, so one build of their engine may take them over, and no other.
func (n *names) formerName(ctx context.Context) (string, error) {
	if n.Build == "" {
		return n.name(), nil
	}
	plain := n.description
	plain.Build = ""
	seen, err := n.sightings(ctx)
	heir := ""
	if i := slices.IndexFunc(seen, func(s sighting) bool { return s.Heir }); i >= 0 {
		heir = seen[i].Build
	}
	if i := slices.IndexFunc(n.all, func(r record) bool { return r.Name == plain.name() }); i >= 0 {
		heir = n.all[i].Build
	}
	isNew := !slices.ContainsFunc(seen, func(s sighting) bool { return s.Build == n.Build }) &&
		!slices.ContainsFunc(n.all, func(r record) bool { return r.name() == n.name() })
	hadNoBuild := slices.ContainsFunc(n.seen, func(p Probe) bool { return p.Profile.Build == "" })
	if heir == n.Build || heir == "" && isNew && hadNoBuild {
		return plain.name(), err
	}
	return n.name(), err
}

// checkBuild stops a run that would buy everything again because its server has other settings than before.
// At a new address it only says so.
func (c *Connection) checkBuild(ctx context.Context, n *names) error {
	if n.Build == "" || c.Build != "" {
		return nil
	}
	seen, err := n.sightings(ctx)
	if err != nil || slices.ContainsFunc(seen, func(s sighting) bool { return s.Build == n.Build }) {
		return err
	}
	earlier := lists.Filter(n.all, func(r record) bool { return r.Weights == n.Weights && r.Tag == n.Tag })
	if slices.ContainsFunc(earlier, func(r record) bool { return r.Build == n.Build }) {
		return nil
	}
	for _, s := range seen {
		for _, p := range lists.Filter(n.seen, func(p Probe) bool { return p.Profile.Build == s.Build }) {
			r := record{description: n.description, Address: addressOf(p.URL)}
			if r.Build = s.Build; s.Heir {
				r.Build = ""
			}
			r.Name, r.Build = r.name(), s.Build
			earlier = append(earlier, r)
		}
	}
	for _, r := range earlier {
		stored, err := c.notes.Has(ctx, r.Name)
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
