package describe

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A fact is a phrase for a table that lists names and values, such as the table "run" of every study.

func modelFact(e result.Endpoint) string {
	fact := cmp.Or(e.Model, "the default")
	if e.AnswersAs != "" {
		fact += " as " + e.AnswersAs
	}
	if e.URL != "" {
		fact += " on " + strings.TrimSpace(e.URL+" "+e.Device)
	}
	return fmt.Sprintf("%s (%s, %s)", fact, e.Server, e.API)
}

func sampleFact(s result.Sample) string {
	fact := fmt.Sprintf("%d of %d in %s", s.Used, s.Total, s.Name) + inGroups(s)
	if s.Where != "" {
		fact += " where " + s.Where
	}
	if s.Shard != "" {
		fact += ", shard " + s.Shard
	}
	return fact
}

func splitFact(d result.Design, values, heldOut result.Sample, seed int64) string {
	accuracy := fmt.Sprint(heldOut.Used, " others", inGroups(heldOut))
	if d.SameProblems {
		accuracy = "the same"
	}
	return fmt.Sprintf("%s for values, and %s for accuracy, seed %d", sampleFact(values), accuracy, seed)
}

func designFact(d result.Design) string {
	if d.Within > 0 {
		return fmt.Sprintf("decisions within ±%g", d.Within)
	}
	fact := d.Estimator + " estimator"
	if d.Scale != "" {
		fact = d.Scale + " scale, " + fact
	}
	if d.Samples > 0 {
		fact += fmt.Sprintf(" (m = %d)", d.Samples)
	} else if d.Budget > 0 {
		fact += fmt.Sprintf(" (budget %d)", d.Budget)
	}
	return fact
}

func recordedFact(r result.Recorded) string {
	took := time.Duration(r.Seconds) * time.Second
	return fmt.Sprintf("%d evaluations; their %d requests took %v", r.Evaluations, r.Requests, took)
}

func tokensFact(prompt, completion, reasoning int) string {
	fact := fmt.Sprintf("%d prompt and %d completion", prompt, completion)
	if reasoning > 0 {
		fact += fmt.Sprintf(" (%d reasoning)", reasoning)
	}
	return fact
}

func costFact(r result.Run) string {
	u := r.Usage
	tokens := tokensFact(u.PromptTokens, u.CompletionTokens, u.ReasoningTokens)
	fact := fmt.Sprintf("%d requests and %d cache hits; %s tokens; %.1f s", u.Requests, u.CacheHits, tokens, r.Seconds)
	if r.Price != (result.Price{}) {
		fact += "; " + money(float64(u.Cost))
	}
	if u.Estimated > 0 {
		fact += fmt.Sprintf("; the tokens of %d requests are estimates", u.Estimated)
	}
	if u.MaxCost > 0 {
		fact += ", so the bill may reach " + money(u.MaxCost)
	}
	return fact
}

// settingsFact lists the settings that change what is measured. It is empty for the paper's way.
func settingsFact(r result.Run) string {
	fact := ""
	if r.Decoding.Absent != "" {
		fact += "; --absent " + r.Decoding.Absent
	}
	if r.Decoding.AnswerField != "" {
		fact += "; --answer-field " + r.Decoding.AnswerField
	}
	if name := r.Decoding.Grader.Name; name != "" {
		fact += "; " + name
	}
	if r.Decoding.Tolerance != 0 {
		fact += fmt.Sprint("; --tolerance ", r.Decoding.Tolerance)
	}
	return fact
}

func runTable(r result.Run, problems, method string) *view.Table {
	t := &view.Table{Name: "run"}
	t.Add("Model", modelFact(r.Endpoint))
	t.Add("Problems", problems)
	t.Add("Method", method+settingsFact(r))
	t.Add("Cost", costFact(r))
	t.Add("Status", r.Status)
	return t
}

// studyTable is the table "run" of a study on one sample of problems.
func studyTable(r result.Run, method string) *view.Table {
	return runTable(r, fmt.Sprintf("%s, seed %d", sampleFact(r.Data), r.Seed), method)
}

// A setup is how an experiment was run: one that works on some problems, and measures accuracy on others.
type setup struct {
	run     result.Run
	design  result.Design
	reward  string
	heldOut result.Sample
}

func (s setup) method() string { return designFact(s.design) + ", " + s.reward + " reward" }

// selectionTable is the table "run" of an experiment that chooses a prompt.
func (s setup) selectionTable(search result.Search) *view.Table {
	problems := fmt.Sprintf("%s to choose on, and %d others to check on, seed %d",
		sampleFact(s.run.Data), s.heldOut.Used, s.run.Seed)
	method := fmt.Sprintf("a search of %d evaluations", search.Evaluations)
	if search.Reused > 0 {
		method += fmt.Sprintf(", and %d that attribute had stored", search.Reused)
	}
	if search == (result.Search{}) {
		method = s.method()
	}
	return runTable(s.run, problems, method)
}

// resumedTable is the table "run" of an experiment whose parts may come from earlier runs.
func (s setup) resumedTable(recorded result.Recorded) *view.Table {
	t := &view.Table{Name: "run"}
	t.Add("Model", modelFact(s.run.Endpoint))
	t.Add("Problems", splitFact(s.design, s.run.Data, s.heldOut, s.run.Seed))
	t.Add("Method", s.method()+settingsFact(s.run))
	t.Add("Recorded", recordedFact(recorded))
	t.Add("This run", costFact(s.run))
	t.Add("Status", s.run.Status)
	return t
}

func provenance(r result.Run) *view.Table {
	t := new(view.Table)
	t.Add("SalaMAnder", r.Version)
	t.Add("Started", r.Started.Format(time.RFC3339))
	t.Add("Server", r.Endpoint.Server+" "+r.Endpoint.Version)
	t.Add("Model identity", r.Endpoint.Identity)
	t.Add("Data SHA-256", r.Data.Hash)
	return t
}
