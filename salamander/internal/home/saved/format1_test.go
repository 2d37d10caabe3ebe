package saved

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// stored returns a result of a home that format 1 wrote, after any edit of its JSON.
func stored[R result.Result](t *testing.T, name string, edit func(object)) R {
	t.Helper()
	home, name, _ := strings.Cut(name, "/")
	data, err := os.ReadFile("../../../../kernel/internal/verbs/testdata/" + home + "/results/" + name + ".json")
	if err != nil || !LooksUnedited(data) {
		t.Fatalf("%s looks edited, or %v", name, err)
	}
	var fields object
	json.Unmarshal(data, &fields)
	if edit != nil {
		edit(fields)
	}
	data, _ = json.Marshal(fields)
	r, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	// What was migrated is read back as it is.
	first, _ := Marshal(r)
	again, err := Parse(first)
	if second, _ := Marshal(again); err != nil || !bytes.Equal(first, second) || r.Head().Format != result.Format {
		t.Fatalf("%s changes when it is saved: %v", name, err)
	}
	return r.(R)
}

func TestAVerdictGivesWayToTheDecision(t *testing.T) {
	a := stored[*result.Attribution](t, "format1-decisions/placeholder", func(r object) {
		maps.Copy(objects(r["expressions"])[0], object{
			"mean": -0.1, "low": -0.19, "high": -0.01, "verdict": "harmful",
			"decision": "open", "decision_interval": object{"low": -0.3, "high": 0.1},
		})
		r["cosp0_range"] = object{"low": 0, "high": 1}
	})
	want := result.Effect{Mean: -0.1, Interval: result.Interval{Low: -0.3, High: 0.1}, Decision: result.Open}
	if a.Expressions[0].Effect != want || int(a.CoSP0Range.High) != a.NoE {
		t.Errorf("%+v, and CoSP-0 in %v", a.Expressions[0], a.CoSP0Range)
	}
}

func TestDecisionsBecomeAnAttribution(t *testing.T) {
	for name, hasValues := range map[string]bool{"pooled": false, "enumerated": true} {
		a := stored[*result.Attribution](t, "format1-decisions/"+name, nil)
		if a.Kind != "attribute" || a.HasValues() != hasValues || a.PooledCoSP0.IsNaN() == hasValues ||
			math.Abs(a.SSV-(a.Full-a.Empty)) > 1e-9 || a.NoE != len(a.Expressions) || a.Problems[0].Gold == "" {
			t.Errorf("%s: %+v", name, a)
		}
	}
}

func TestAPrecisionBecomesTheLimitThatItReached(t *testing.T) {
	a := stored[*result.Attribution](t, "format1/attribute", func(r object) {
		r["precision"], objects(r["data"])[0]["limit"] = 0.1, 100
	})
	if a.Data.Limit != a.Data.Used {
		t.Errorf("%+v", a.Data)
	}
}

func TestPlainIntervalsOfDifferencesAreCorrected(t *testing.T) {
	plain := object{"value": 0.1, "low": 0.005, "high": 0.195}
	c := stored[*result.Comparison](t, "format1/compare", func(r object) {
		r["paired"], objects(r["rows"])[0]["difference"] = 100, plain
		objects(r["accuracy"])[0]["difference"] = object{"value": -0.25, "low": -1.239, "high": 0.739}
	})
	if d := c.Rows[0].Difference; d.Decision != result.Open || d.Value != 0.1 || c.Accuracy.Difference.Low != -1 {
		t.Errorf("%+v and %+v", d, c.Accuracy)
	}
	r := stored[*result.Ranking](t, "format1/rank", func(r object) {
		for _, d := range objects(r["demos"]) {
			d["pooled_cosp0"] = 3
		}
		objects(r["pairs"])[0]["verdict"] = result.Agrees
	})
	if r.Pairs[0].Verdict != result.Tied || r.Needed.Decided || r.Decision != result.Open {
		t.Errorf("%+v and %+v", r.Pairs, r.Needed)
	}
}
