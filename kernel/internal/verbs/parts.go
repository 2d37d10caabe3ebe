package verbs

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// parts are the charts and tables that a study's result can have, by its kind. A test holds them to the results.
var parts = map[string]string{
	"attribute": "text calculations removals lengths values heatmap interactions cases decisions expressions metrics run",
	"evaluate":  "accuracy answers run",
	"converge":  "errors run",
	"correlate": "correlations heatmap scatter-cosp0 scatter-cosp1 scatter-ssv scatter-noe " +
		"table1 table2 overall demos run",
	"rank":    "pairs accuracy demos run",
	"perturb": "text gaps alterations radar deletions expressions run",
	"refine":  "edits frontier check values values2 candidates answers run",
	"choose":  "methods candidates answers run",
	"trace":   "text curve changes steps continuations run",
	"traces":  "traces steps run",
}

// partsOf returns what --only can name on a verb's line, or nil if that is known only from the result.
func partsOf(verb string, has func(flag string) bool) []string {
	kind := verb
	switch {
	case verb == "quickstart":
		kind = "attribute"
	case verb == "trace" && !has("problem"):
		kind = "traces"
	}
	if parts[kind] == "" {
		return nil
	}
	return strings.Fields("finding " + parts[kind])
}

// checkParts finds a misspelt --only before anything is paid for.
func checkParts(c *call, line *kong.Context) error {
	verb := line.Selected().Name
	known := partsOf(verb, c.has)
	for _, f := range c.given {
		if f.Name != "only" || known == nil {
			continue
		}
		for _, name := range splitList(flagText(f)) {
			if !slices.Contains(known, name) {
				return usage("--only: this %s gives no part %q; it has: %s", verb, name, strings.Join(known, ", "))
			}
		}
	}
	return nil
}
