package salamander

import (
	"cmp"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// withNotebookEndpoint applies the endpoint of `%salamander use`. Its model and headers go only to its own URL.
func (l Lab) withNotebookEndpoint() Lab {
	use, ok := notebook.CurrentEndpoint()
	if !ok || l.hasOtherURL() {
		return l
	}
	if len(l.Header) == 0 {
		l.Header = use.Header
	}
	l.URL = use.URL
	l.Model = cmp.Or(l.Model, use.Model)
	return l
}

func (l Lab) hasOtherURL() bool {
	use, _ := notebook.CurrentEndpoint()
	return l.URL != "" && l.URL != use.URL
}

// withUse fills the Lab's zero fields from the other flags of `%salamander use`, for a call on some demos.
func (l Lab) withUse(demos ...*Demo) (Lab, *notebook.Use) {
	if l.IgnoreUse {
		return l, new(notebook.Use)
	}
	u := notebook.NewUse()
	notebook.Fill(u, "api", &l.API)
	notebook.Fill(u, "cache-tag", &l.CacheTag)
	notebook.Fill(u, "build", &l.Build)
	notebook.Fill(u, "offline", &l.Offline)
	notebook.Fill(u, "shots-as", &l.ShotsAs)
	notebook.Fill(u, "absent", &l.Absent)
	notebook.Fill(u, "temperature", &l.Temperature)
	notebook.Fill(u, "max-tokens", &l.MaxTokens)
	notebook.Fill(u, "reasoning", &l.Reasoning)
	notebook.Fill(u, "answer-field", &l.AnswerField)
	notebook.Fill(u, "tolerance", &l.Tolerance)
	notebook.Fill(u, "concurrency", &l.Concurrency)
	notebook.Fill(u, "timeout", &l.Timeout)
	notebook.Fill(u, "max-time", &l.MaxTime)
	u.FillRetries(&l.Retries)

	u.Pass("system", "max-requests", "max-cost")
	if !slices.ContainsFunc(demos, holdsSystemOfUse) { // or it would come back when it is absent
		notebook.Fill(u, "system", &l.System)
	}
	if use, _ := notebook.CurrentEndpoint(); use.URL == "" || !l.hasOtherURL() { // another has other keys and prices
		u.FillBody(&l.ExtraBody)
		u.FillPrice(&l.Price.Prompt, &l.Price.Completion, &l.Price.CachedPrompt)
	}
	if !l.Offline { // stored replies are free
		notebook.Fill(u, "max-requests", &l.MaxRequests)
		notebook.Fill(u, "max-cost", &l.MaxCost)
	}
	return l, u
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
	return notebook.Ready()
}
