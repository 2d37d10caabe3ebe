package salamander

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

type (
	// A NotebookFolder is where the kernel leaves a notebook's settings for each [Lab]. Only the kernel needs it.
	NotebookFolder = notebook.Folder
	// NotebookSettings are what `%salamander use` has set. Only the kernel needs them.
	NotebookSettings = notebook.Settings
)

// withNotebookEndpoint applies the endpoint of `%salamander use`. Its model and headers go only to its own URL.
func (l Lab) withNotebookEndpoint() Lab {
	use := notebook.Current().Use().Endpoint
	if l.hasOtherURL(use.URL) {
		return l
	}
	if len(l.Header) == 0 {
		l.Header = use.Header
	}
	l.URL = use.URL
	l.Model = cmp.Or(l.Model, use.Model)
	return l
}

func (l Lab) hasOtherURL(url string) bool { return l.URL != "" && l.URL != url }

// withUse fills the Lab's zero fields from the other flags of `%salamander use`, for a call on some demos.
func (l Lab) withUse(demos ...*Demo) (Lab, notebook.Summary) {
	if l.IgnoreUse {
		return l, notebook.Summary{}
	}
	use := notebook.Current().Use()
	if l.hasOtherURL(use.Endpoint.URL) {
		maps.DeleteFunc(use.Values, func(flag string, _ json.RawMessage) bool { return use.BelongsToServer(flag) })
	}
	delete(use.Defaults, "scale") // these two are read where they are needed
	delete(use.Defaults, "results")
	if slices.ContainsFunc(demos, holdsSystemOfUse) { // or it would come back when it is absent
		delete(use.Defaults, "system")
	}
	if l.Offline || use.Defaults["offline"] != "" { // stored replies are free
		delete(use.Defaults, "max-requests")
		delete(use.Defaults, "max-cost")
	}
	if l.Grader != "" {
		maps.DeleteFunc(use.Defaults, func(flag, _ string) bool { return strings.HasPrefix(flag, "judge") })
	}
	if l.Judge != "" {
		delete(use.Defaults, "grader")
	}
	summary := use.Fill(&l)
	return l, summary
}

func holdsSystemOfUse(d *Demo) bool {
	own := prompt.Demo{Text: d.System, System: len(d.System)}
	return own.HasSystem(notebook.Default("system"))
}

// checkUse stops a call in a notebook that lacks its settings.
func (l Lab) checkUse() error {
	if l.IgnoreUse {
		return nil
	}
	return notebook.Current().Ready()
}
