package describe

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// These are the results of the tools round the studies: a sentence or a table each.

func oneTable(title string, t *view.Table) view.Document {
	return view.Document{Title: title, Section: view.Section{Tables: []*view.Table{t}}}
}

func exported(e *result.Exported) view.Document {
	d := view.Document{Title: "Export"}
	d.Finding = "Wrote " + cmp.Or(strings.Join(e.Files, " and "), "no file")
	if e.Data != "" {
		d.Finding += ", with the problems of " + e.Data
	}
	return d
}

func transfer(r *result.Transfer) view.Document {
	t := &view.Table{Name: "transfer"}
	t.Add("Files", cmp.Or(strings.Join(r.Files, ", "), "none"))
	t.Add("Replies", fmt.Sprintf("%d copied, %d stored already, %d failed", r.Added, r.Known, r.Failed))
	return oneTable("Transfer", t)
}

func grades(g *result.Grades) view.Document {
	t := &view.Table{Name: "grades", Header: []string{"row", "answer", "gold", "correct"}}
	scored := 0
	for i, v := range g.Rows {
		verdict := yesNo(v.Correct)
		switch {
		case v.Score.IsNaN():
			verdict = "not judged"
			scored--
		case v.Score > 0 && v.Score < 1:
			verdict = fmt.Sprintf("%.3g", float64(v.Score))
		}
		scored++
		t.Add(i+1, cmp.Or(v.Answer, "none"), v.Gold, verdict)
	}
	d := oneTable("Grades", t)
	d.Finding = fmt.Sprintf("Accuracy: %.1f%% of %d.", 100*g.Accuracy, scored)
	return d
}

func cache(c *result.Cache) view.Document {
	t := &view.Table{Name: "cache", Header: []string{"replies", "MB", "model"}}
	for _, m := range c.Models {
		t.Add(m.Replies, number(float64(m.Bytes)/1e6, "%.1f"), m.Identity)
	}
	d := oneTable("Cache", t)
	d.Finding = fmt.Sprintf("%d replies in %s", c.Replies, c.Path)
	return d
}

func diagnosis(d *result.Diagnosis) view.Document {
	t := &view.Table{Name: "doctor"}
	t.Add("SalaMAnder", d.Version)
	t.Add("Home", d.Home)
	t.Add("URL", d.Endpoint.URL)
	if d.Ready {
		t.Add("Server", d.Endpoint.Server+" "+d.Endpoint.Version)
		t.Add("Model", d.Endpoint.Model)
		if d.Endpoint.Device != "" {
			t.Add("Device", d.Endpoint.Device)
		}
		t.Add("Stored as", d.Endpoint.Identity)
		t.Add("APIs", strings.Join(d.APIs, ", "))
		t.Add("Log-probabilities", yesNo(d.Logprobs))
		t.Add("Rewards", strings.Join(d.Rewards, ", "))
		t.Add("Thinks", yesNo(d.Thinks))
		t.Add("Refuses", cmp.Or(strings.Join(d.Refused, ", "), "nothing"))
		t.Add("Concurrency", concurrencyFact(d))
	}
	if d.Context > 0 {
		t.Add("Context", fmt.Sprint(d.Context, " tokens"))
	}
	return oneTable("Doctor", t)
}

func concurrencyFact(d *result.Diagnosis) string {
	if d.MaxConcurrency > d.Concurrency {
		return fmt.Sprintf("from %d, and up to %d while that is faster", d.Concurrency, d.MaxConcurrency)
	}
	return fmt.Sprint(d.Concurrency)
}
