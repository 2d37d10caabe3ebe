package describe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A setting is something that two runs may differ in, apart from their prompts' text.
type setting struct {
	name, value string
	// ofAccuracy is false for what changes only the values, or only which problems are shared.
	ofAccuracy bool
}

func settingsOf(s result.ComparedSide) []setting {
	var roles []string
	for _, m := range s.Demo.Messages {
		roles = append(roles, fmt.Sprint(m.Role, m.Name, m.Lead, "…", m.Trail))
	}
	e, d := s.Endpoint, s.Decoding
	if s.Demo.System != "" { // the diff has its words
		d.System = "the prompt's first paragraph"
	}
	return []setting{
		{"model", e.Model, true},
		{"server", e.Server + " " + e.Version, true},
		{"API", e.API, true},
		{"cache tag", e.CacheTag, true},
		{"system prompt", d.System, true},
		{"chat turns", asJSON(roles), true},
		{"prompt's own settings", asJSON(s.Demo.Settings), true},
		{"shots sent as", d.ShotsAs, true},
		{"temperature", fmt.Sprint(d.Temperature), true},
		{"token cap", fmt.Sprint(d.MaxTokens), true},
		{"reasoning", d.Reasoning, true},
		{"extra body", asJSON(d.ExtraBody), true},
		{"answer field", d.AnswerField, true},
		{"tolerance", fmt.Sprint(d.Tolerance), true},
		{"grader", strings.TrimSpace(d.Grader.Name + " " + d.Grader.Hash), true},
		{"problems", sampleFact(s.Data), false},
		{"problems skipped", fmt.Sprint(s.Data.Skip), false},
		{"seed", fmt.Sprint(s.Seed), false},
		{"players", s.Demo.Players, false},
		{"stand-in for an absent part", cmp.Or(d.Absent, "delete"), false},
		{"reward", s.Reward, false},
		{"method", methodFact(s.Method), false},
	}
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // it is part of a result
	if string(text) == "null" {
		return ""
	}
	return string(text)
}

// A difference is a setting with the other run's value.
type difference struct {
	setting
	second string
}

func differences(first, second result.ComparedSide) []difference {
	ours, theirs := settingsOf(first), settingsOf(second)
	if first.Endpoint.Model == second.Endpoint.Model && first.Endpoint.CacheTag == second.Endpoint.CacheTag {
		// One name may stand for two models.
		ours = append(ours, setting{"model's identity", first.Endpoint.Identity, true})
		theirs = append(theirs, setting{"model's identity", second.Endpoint.Identity, true})
	}
	var found []difference
	for i, s := range ours {
		if s.value != theirs[i].value {
			s.value = cmp.Or(s.value, "none")
			found = append(found, difference{s, cmp.Or(theirs[i].value, "none")})
		}
	}
	return found
}

func (d difference) String() string {
	const longest = 40
	return fmt.Sprintf("%s (%s, then %s)", d.name, view.Shorten(d.value, longest), view.Shorten(d.second, longest))
}

func differencesTable(all []difference, first, second string) *view.Table {
	t := &view.Table{Name: "differences", Title: "Settings that differ.", Header: []string{"setting", first, second}}
	for _, d := range all {
		t.Add(d.name, d.value, d.second)
	}
	return t
}
