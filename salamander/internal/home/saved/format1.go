package saved

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// migrate reads a result of format 1 as one of format 2. Every measurement stays. An interval that was not corrected
// for the number of comparisons gives way to one that is, and figures that format 1 could lack are derived.
func migrate(data []byte) (result.Result, error) {
	kind, data, err := reshape(data)
	if err != nil {
		return nil, err
	}
	r, err := decode(kind, data)
	if err == nil {
		derive(r)
	}
	return r, err
}

// An object is JSON's.
type object = map[string]any

// reshape gives a result's JSON the fields of format 2.
func reshape(data []byte) (kind string, _ []byte, err error) {
	var r object
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // a seed may have more digits than a float
	if err := decoder.Decode(&r); err != nil {
		return "", nil, err
	}
	reshapeResult(r)
	kind, _ = r["kind"].(string)
	data, err = json.Marshal(r)
	return kind, data, err
}

// objects returns those in a field, which may hold one or a list.
func objects(field any) (all []object) {
	items, isList := field.([]any)
	if !isList {
		items = []any{field}
	}
	for _, item := range items {
		if o, ok := item.(object); ok {
			all = append(all, o)
		}
	}
	return all
}

func reshapeResult(r object) {
	if _, has := r["decisions"]; has { // a refinement's, in place of its attributions
		r["attributions"] = r["decisions"]
		delete(r, "decisions")
	}
	for _, field := range strings.Fields("demo original candidate recommended given plan attribution attributions sides") {
		for _, part := range objects(r[field]) {
			reshapeResult(part)
		}
	}
	if _, has := r["format"]; has {
		r["format"] = result.Format
	}
	if r["of"] == "decide" {
		r["of"] = "attribute"
	}
	if r["kind"] == "decide" {
		reshapeDecisions(r)
	}
	if _, had := r["precision"]; had { // it took the start of its window
		for _, data := range objects(r["data"]) {
			data["limit"] = data["used"]
		}
		delete(r, "precision")
	}
	for _, e := range slices.Concat(objects(r["expressions"]), objects(r["interactions"])) {
		for _, corrected := range objects(e["decision_interval"]) {
			maps.Copy(e, corrected)
		}
		delete(e, "decision_interval")
		delete(e, "verdict")
	}
}

// reshapeDecisions makes an attribution of the kind "decide", which may have held one with values by problem.
func reshapeDecisions(r object) {
	r["kind"] = "attribute"
	for former, field := range map[string]string{"gain": "ssv", "accuracy": "accuracy"} {
		for _, estimate := range objects(r[former]) {
			delete(r, former)
			r[field], r[field+"_interval"] = estimate["value"], object{"low": estimate["low"], "high": estimate["high"]}
		}
	}
	for _, p := range objects(r["problems"]) {
		for former, field := range map[string]string{"answers": "answer", "correct": "correct"} {
			if one, _ := p[former].([]any); len(one) == 1 {
				delete(p, former)
				p[field] = one[0]
			}
		}
		if p["unfinished"] != nil {
			p["unfinished"] = result.Unfinished{Accuracy: result.Slack{Above: 1}}
		}
	}
	for _, inner := range objects(r["attribution"]) {
		r["problems"], r["interactions"], r["estimator"] = inner["problems"], inner["interactions"], inner["estimator"]
		own, counted := objects(r["expressions"]), objects(inner["expressions"])
		for i := range min(len(own), len(counted)) {
			own[i]["positives"] = counted[i]["positives"]
		}
	}
	delete(r, "attribution")
}

// derive fills in the decisions, and what else format 1 could lack.
func derive(r result.Result) {
	switch r := r.(type) {
	case *result.Attribution:
		deriveAttribution(r)
	case *result.Evaluation:
		correct(len(r.Problems), &r.Conditions[1], &r.Conditions[2])
		r.Next = accuracy.Forecast(r)
	case *result.Choice:
		correct(len(r.Problems), &r.Methods[1].Condition, &r.Methods[2].Condition)
		r.Design.Results = ""
	case *result.Refinement:
		for _, a := range r.Attributions {
			deriveAttribution(a)
		}
		r.Design.Results = ""
	case *result.Comparison:
		deriveComparison(r)
	case *result.Ranking:
		deriveRanking(r)
	case *result.Perturbation:
		derivePerturbation(r)
	case *result.Correlation:
		for i := range r.Cells {
			r.Cells[i].Needed = orUnknown(r.Cells[i].Needed)
		}
	case *result.Plan:
		derivePlan(r)
	case *result.Batch:
		derivePlan(r.Plan)
	}
}

func deriveAttribution(a *result.Attribution) {
	demo, _ := result.PromptOf(a.Demo) // it has been checked
	for i, part := range result.PartsOf(demo) {
		e := &a.Expressions[i]
		e.Kind, e.Shot, e.Start, e.End = part.Kind, part.Shot, part.Start, part.End
	}
	if a.Within == 0 && a.Expressions[0].Decision == "" {
		attribute.Decide(a)
		a.Next = attribute.Forecast(a)
	} else if a.HasValues() {
		a.Responded = len(lists.Filter(a.Problems, func(p result.ProblemValues) bool { return p.Varied }))
	}
	attribute.CountSigns(a)
	for i, pair := range a.Interactions {
		e := stats.Bonferroni(pair.Estimate(), len(a.Problems), len(a.Interactions))
		a.Interactions[i].Interval = e.Interval
		a.Interactions[i].Decision = e.Side(result.Complementary, result.Redundant, result.Open)
	}
}

// corrected takes the plain interval of a difference in accuracy on n problems.
func corrected(e result.Estimate, n, comparisons int) result.Estimate {
	return stats.Bonferroni(e, n, comparisons).Clip(-1, 1)
}

func correct(n int, conditions ...*result.Condition) {
	for _, c := range conditions {
		c.SetChange(corrected(c.Change().Estimate, n, len(conditions)).Change())
	}
}

func correctGaps(n int, gaps ...*result.Gap) {
	for _, g := range gaps {
		*g = corrected(g.Around(g.Difference), n, len(gaps)).Gap()
	}
}

func deriveComparison(c *result.Comparison) {
	c.Accuracy.Difference = c.Accuracy.Difference.Clip(-1, 1).Change()
	rows := c.Rows
	if c.Of == "evaluate" { // its first row is the accuracy
		rows[0].Difference, rows = c.Accuracy.Difference, rows[1:]
	}
	for i, row := range rows {
		rows[i].Difference = stats.Bonferroni(row.Difference.Estimate, c.Paired, len(rows)).Change()
	}
}

func deriveRanking(r *result.Ranking) {
	scores := map[string]float64{}
	for _, d := range r.Demos {
		scores[d.Name] = d.PooledCoSP0
	}
	isOrdered := func(p result.RankedPair) bool { return scores[p.Higher] != scores[p.Lower] }
	ordered := len(lists.Filter(r.Pairs, isOrdered))
	var lead result.Estimate // the mean of the pairs' intervals is at least as wide as the interval of their mean
	for i, p := range r.Pairs {
		gap := corrected(p.Around(p.Difference), r.HeldOut.Used, ordered).Gap()
		if n := result.Float(ordered); isOrdered(p) {
			lead.Value, lead.Low, lead.High = lead.Value+result.Float(p.Difference)/n, lead.Low+p.Low/n, lead.High+p.High/n
		} else {
			gap.Verdict = result.Tied
		}
		r.Pairs[i].Gap = gap
	}
	if ordered == 0 {
		lead = result.Undefined()
	}
	if r.SetLead(lead); r.Needed.Decided && !lead.Above() && !(float64(lead.High) < r.Needed.Effect) {
		r.Needed = result.Needed{}
	}
	r.Needed = orUnknown(r.Needed)
}

func derivePerturbation(p *result.Perturbation) {
	deriveAttribution(p.Attribution)
	var altered, deleted []*result.Condition
	var alterationGaps, deletionGaps []*result.Gap
	for i := range p.Alterations {
		a := &p.Alterations[i]
		altered, alterationGaps = append(altered, &a.Highest.Condition, &a.Lowest.Condition), append(alterationGaps, &a.Gap)
	}
	for i := range p.Deletions {
		d := &p.Deletions[i]
		if deleted = append(deleted, &d.Best, &d.Worst, &d.Random); d.K < len(p.Order) {
			deletionGaps = append(deletionGaps, &d.Gap)
		}
	}
	correct(p.HeldOut.Used, altered...)
	correct(p.HeldOut.Used, deleted...)
	correctGaps(p.HeldOut.Used, alterationGaps...)
	correctGaps(p.HeldOut.Used, deletionGaps...)
	p.Needed = orUnknown(p.Needed)
}

func orUnknown(n result.Needed) result.Needed {
	if n == (result.Needed{}) {
		n.Unknown = "its result lacks the answers by problem"
	}
	return n
}

// derivePlan gives a plan without ranges those of its estimates.
func derivePlan(p *result.Plan) {
	if p.Range.Requests != (result.Range{}) {
		return
	}
	point := func(n int) result.Range { return result.Range{Low: float64(n), High: float64(n)} }
	p.Range = result.PlanRange{
		Requests:         point(p.Missing),
		PromptTokens:     point(p.PromptTokens),
		CompletionTokens: point(p.CompletionTokens),
		Forecasts:        lists.Map(p.Forecasts, func(f result.Forecast) result.Range { return point(f.Evaluations) }),
	}
	p.MostRequests = max(p.MostRequests, p.Missing)
	if !p.Cost.IsNaN() {
		p.Range.Cost = result.Range{Low: float64(p.Cost), High: float64(p.Cost)}
	}
}
