package salamander_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// A world is made-up data in place of the five sets, with mock models whose values and accuracies are planted.
//
// Row r of a pool has expressions such as "r + i = sum", each with a planted value. A problem is answered rightly if the demo's planted
// accuracy is above its difficulty, with a confidence that the expressions add up to. Those that give the values have no difficulty.
type world struct {
	problems   []salamander.Problem
	difficulty map[string]float64 // by question
}

const levels = 20 // of difficulty

func newWorld(t testing.TB, limit, heldOut int) *world {
	dir, w := t.TempDir(), &world{difficulty: map[string]float64{}}
	t.Setenv("SALAMANDER_DATA", dir)
	write := func(path string, rows int, row func(r int) (question, answer string)) {
		var text []byte
		for r := 1; r <= rows; r++ {
			question, answer := row(r)
			text = append(append(text, must(json.Marshal(map[string]string{"question": question, "answer": answer}))...), '\n')
		}
		os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o755)
		os.WriteFile(filepath.Join(dir, path+".modified"), text, 0o644)
	}
	for pool, path := range []string{"gsm8k/train.jsonl", "mathqa/dev.json", "aqua/dev.json"} {
		write(path, 140, func(r int) (string, string) {
			r, answer := r+700*pool, ""
			for i := range 1 + r%7 {
				answer += fmt.Sprintf("Then %d + %d = %d.\n", r, i, r+i)
			}
			return fmt.Sprintf("Shot %d?", r), answer + "#### 1"
		})
	}
	lister, _ := mockLab(t, salamandertest.Model{})
	for name, file := range map[string]struct {
		path string
		rows int
	}{"gsm8k": {"gsm8k/test.jsonl", 1319}, "mathqa": {"mathqa/test.json", 2985}, "aqua": {"aqua/test.json", 254},
		"multiarith": {"multiarith/MultiArith.json", 600}, "svamp": {"svamp/SVAMP.json", 1000}} {
		write(file.path, min(file.rows, limit+heldOut+5), func(r int) (string, string) { return fmt.Sprintf("Problem %d of %s?", r, name), fmt.Sprint(r) })
		data := must(lister.LoadProblems(t.Context(), name))
		w.problems = append(w.problems, data.Rows...)
		for k, p := range must(lister.Evaluate(t.Context(), testDemo(), data, &salamander.EvaluateOptions{Skip: limit, Limit: heldOut})).Problems {
			w.difficulty[data.Rows[must(strconv.Atoi(p.ID))-1].Question] = (float64(k%levels) + 0.5) / levels
		}
	}
	return w
}

func plantedValue(shot, i int) float64 {
	return []float64{0.02, 0.01, -0.015, 0.005, -0.01}[crc32.ChecksumIEEE(fmt.Append(nil, shot, i))%5]
}

// plantedMetrics are CoSP-0, CoSP-1, SSV and NoE.
func plantedMetrics(shots []int) (m [4]float64) {
	for _, shot := range shots {
		for i := range 1 + shot%7 {
			if m[2], m[3] = m[2]+plantedValue(shot, i), m[3]+1; plantedValue(shot, i) > 0 {
				m[0]++
			}
		}
	}
	m[1] = 2*m[0] - m[3]
	return m
}

// Each model's accuracy, in levels, has its own law.
var laws = map[string]func(m [4]float64) float64{
	"follows-cosp":  func(m [4]float64) float64 { return 2 + m[0] },
	"opposes-cosp":  func(m [4]float64) float64 { return 18 - m[0] },
	"follows-count": func(m [4]float64) float64 { return 2 + m[3] },
}

var shotOrSum = regexp.MustCompile(`Shot (\d+)|\+ (\d) =`)

func (w *world) serve(t testing.TB, law string) (salamander.Lab, *salamandertest.Server) {
	return mockLab(t, salamandertest.Model{Name: law, Problems: w.problems, Strength: func(prompt string, p salamander.Problem) float64 {
		var shots []int
		strength := 0.5
		for _, m := range shotOrSum.FindAllStringSubmatch(prompt, -1) {
			if m[1] != "" {
				shots = append(shots, must(strconv.Atoi(m[1])))
			} else {
				strength += plantedValue(shots[len(shots)-1], must(strconv.Atoi(m[2])))
			}
		}
		if laws[law](plantedMetrics(shots))/levels < w.difficulty[p.Question] {
			return 0
		}
		return strength
	}})
}

func shotsOf(name string) (shots []int) {
	pool := slices.Index([]string{"gsm8k", "mathqa", "aqua"}, name[:strings.Index(name, ":")])
	for row := range strings.SplitSeq(name[strings.LastIndex(name, ":")+1:], ",") {
		shots = append(shots, must(strconv.Atoi(row))+700*pool)
	}
	return shots
}

// checkPaperGrid serves one model at a time. tolerance is for an accuracy, where the problems do not fill the levels evenly.
func checkPaperGrid(t testing.TB, w *world, o salamander.ExperimentOptions, tolerance float64) (requests int) {
	o.Scale, o.Results = salamander.Paper, t.TempDir()
	var c *salamander.Correlation
	for law := range laws {
		lab, server := w.serve(t, law)
		lab.MaxRequests = math.MaxInt32
		plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Correlate(t.Context(), salamander.Grid{}, &o)
		}))
		c = must(lab.Correlate(t.Context(), salamander.Grid{}, &o))
		if !(math.Abs(float64(plan.Missing)/float64(server.Requests())-1) <= 0.01) {
			t.Errorf("%d requests were planned, and %d sent", plan.Missing, server.Requests())
		}
		r := must(lab.Rank(t.Context(), nil, salamander.Problems{}, &o))
		for i, d := range r.Demos {
			m := plantedMetrics(shotsOf(d.Name))
			if d.PooledCoSP0 != m[0]*float64(r.Data.Used) || !(math.Abs(d.Accuracy-laws[law](m)/levels) <= tolerance) || i > 0 && d.CoSP0 > r.Demos[i-1].CoSP0 {
				t.Errorf("%s ranks %+v at %d, and %v is planted", law, d, i+1, m)
			}
		}
		if widest := r.Pairs[2]; law == "follows-cosp" && widest.Difference <= 0 || law == "opposes-cosp" && widest.Difference >= 0 {
			t.Errorf("%s: %s", law, r.Finding())
		}
		requests += server.Requests()
		os.RemoveAll(lab.Home)
	}
	if c.Status != result.Complete || len(c.Cells) != 45 || len(c.Published) != 45 || len(c.ByData) != 15 || len(c.ByModel) != 3 {
		t.Fatalf("the grid is %s, with %d cells", c.Status, len(c.Cells))
	}
	for _, cell := range c.Cells {
		var metrics [4][]float64
		var accuracies []float64
		for _, d := range cell.Demos {
			planted := plantedMetrics(shotsOf(d.Name))
			accuracies = append(accuracies, laws[cell.Model](planted)/levels)
			for i, v := range planted {
				if metrics[i] = append(metrics[i], v); !near(d.Values()[i], v) || !(math.Abs(d.Accuracy-accuracies[len(accuracies)-1]) <= tolerance) {
					t.Fatalf("%s has %+v, and %v is planted", cell.Model, d, planted)
				}
			}
		}
		for i, m := range cell.Metrics {
			if want := stat.Correlation(metrics[i], accuracies, nil); !(math.Abs(float64(m.Pearson.Value)-want) <= tolerance) || len(cell.Demos) != map[int]int{1: 35, 2: 14, 4: 13}[cell.Shots] {
				t.Errorf("%s, %s, %d shots: %s has %v over %d demos, and %v is planted", cell.Model, cell.Data.Name, cell.Shots, m.Metric, m.Pearson, len(cell.Demos), want)
			}
		}
	}
	for _, a := range c.ByModel {
		cosp, noe := a.Metrics[0], a.Metrics[3]
		if !map[string]bool{
			"follows-cosp": cosp.Pearson.Low > 0.99 && cosp.Partial.Low > 0.9 && noe.Lead.Low > 0,
			"opposes-cosp": cosp.Pearson.High < -0.99,
			// Here CoSP-0 only borrows from NoE.
			"follows-count": cosp.Pearson.Low > 0.5 && !(cosp.Partial.Low > 0) && noe.Lead.High < 0,
		}[a.Model] {
			t.Errorf("%s has the averages %+v", a.Model, a.Metrics)
		}
	}
	return requests
}

func TestThePaperGridRecoversWhatIsPlanted(t *testing.T) {
	checkPaperGrid(t, newWorld(t, 1, levels), salamander.ExperimentOptions{Limit: 1, Samples: 1, HeldOut: levels}, 1e-9)
}

// BenchmarkPaperGrid is the test above with the paper scale's own estimator, on a tenth of its problems and on all.
func BenchmarkPaperGrid(b *testing.B) {
	b.Run("tenth", func(b *testing.B) {
		b.ReportMetric(float64(checkPaperGrid(b, newWorld(b, 10, 100), salamander.ExperimentOptions{Limit: 10, HeldOut: 100}, 1e-9)), "requests")
	})
	b.Run("whole", func(b *testing.B) {
		b.ReportMetric(float64(checkPaperGrid(b, newWorld(b, 100, 3000), salamander.ExperimentOptions{}, 0.05)), "requests")
	})
}

func TestAGridResumesWithoutTheCache(t *testing.T) {
	w := newWorld(t, 2, levels)
	lab, server := w.serve(t, "follows-cosp")
	grid, o := salamander.Grid{Size: 8}, &salamander.ExperimentOptions{Limit: 2, HeldOut: levels, Estimator: "salama", Results: t.TempDir()}
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Correlate(t.Context(), grid, o)
	}))

	lab.MaxRequests = plan.Requests / 3
	part, err := lab.Correlate(t.Context(), grid, o)
	if n := len(part.Cells[0].Demos); !errors.Is(err, salamander.ErrCapped) || part.Status != result.Capped || n < 3 || n > 6 || !warned(part, "incomplete") || server.Requests() > lab.MaxRequests {
		t.Fatalf("%d demos after %d requests: %v", n, server.Requests(), err)
	}
	drawn := must(salamander.Lab{Home: t.TempDir(), Offline: true}.Correlate(t.Context(), grid, o))
	if drawn.Status != result.Partial || !reflect.DeepEqual(drawn.Cells[0].Demos, part.Cells[0].Demos) {
		t.Errorf("with no server or cache, the grid is %s: %+v", drawn.Status, drawn.Cells)
	}

	lab.Home, lab.MaxRequests = t.TempDir(), 0
	must(lab.Doctor(t.Context()))
	rest, sent := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Correlate(t.Context(), grid, o)
	})), server.Requests()
	whole := must(lab.Correlate(t.Context(), grid, o))
	if server.Requests()-sent != rest.Missing || rest.Saved+rest.Missing != plan.Requests || rest.Saved < part.Models[0].Recorded.Evaluations || whole.Models[0].Recorded.Evaluations != plan.Requests {
		t.Errorf("of %d requests, %d were saved, %d planned and %d sent", plan.Requests, rest.Saved, rest.Missing, server.Requests()-sent)
	}
	if !strings.Contains(whole.Finding(), "+1.00") || warned(whole, "incomplete") {
		t.Error(whole.Finding())
	}

	filepath.WalkDir(o.Results, func(path string, _ os.DirEntry, _ error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "?") || strings.Contains(string(text), "answer is") {
			t.Errorf("%s holds a problem or a reply: %s", path, text)
		}
		return nil
	})

	// Nothing saved under one design may serve another.
	for name, change := range map[string]func(*salamander.Lab, *salamander.ExperimentOptions){
		"system": func(l *salamander.Lab, _ *salamander.ExperimentOptions) { l.System = "Be brief." },
		"tag":    func(l *salamander.Lab, _ *salamander.ExperimentOptions) { l.CacheTag = "b" },
		"tokens": func(l *salamander.Lab, _ *salamander.ExperimentOptions) { l.MaxTokens = 99 },
		"reward": func(_ *salamander.Lab, o *salamander.ExperimentOptions) { o.Reward = "correct" },
		"skip":   func(_ *salamander.Lab, o *salamander.ExperimentOptions) { o.Skip = 1 },
		"m":      func(_ *salamander.Lab, o *salamander.ExperimentOptions) { o.Samples = 2 },
	} {
		lab, o := lab, *o
		if change(&lab, &o); must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
			return lab.Correlate(t.Context(), grid, &o)
		})).Saved > 8*levels {
			t.Errorf("values are reused with another %s", name)
		}
	}

	path := must(filepath.Glob(filepath.Join(o.Results, "*", "*values*")))[0]
	for text, want := range map[string]string{"{": "delete it", `{"format": 99, "kind": "values"}`: "upgrade"} {
		os.WriteFile(path, []byte(text), 0o644)
		if _, err := lab.Correlate(t.Context(), grid, o); err == nil || !strings.Contains(err.Error(), want) || string(must(os.ReadFile(path))) != text {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func TestAConstantColumnIsUndefined(t *testing.T) {
	lab, _ := newWorld(t, 2, levels).serve(t, "follows-cosp")
	c := must(lab.Correlate(t.Context(), salamander.Grid{Size: 6}, &salamander.ExperimentOptions{Limit: 2, SameProblems: true}))
	if r := c.Cells[0].Metrics[0].Pearson; r.Undefined != "accuracy is constant" || !strings.Contains(c.Finding(), r.Undefined) || !warned(c, "same-problems") ||
		!strings.Contains(string(must(salamander.MarshalResult(c))), `"value": null`) {
		t.Errorf("%+v: %s", r, c.Finding())
	}
}

func TestSuites(t *testing.T) {
	suite := func(o salamander.SuiteOptions) []result.SuiteDemo {
		o.Data = testProblems(1)
		return must(salamander.Lab{}.Suite(t.Context(), &o)).Demos
	}
	whole, totals, names := suite(salamander.SuiteOptions{}), map[int]string{}, map[string]bool{}
	for _, d := range whole {
		loaded, sum := must(salamander.Lab{}.LoadDemo(t.Context(), d.Name, nil)), 0
		for _, n := range d.Parts {
			sum += n
		}
		if len(loaded.Expressions) != sum || len(d.Expressions) != sum || len(loaded.Shots) != len(d.Parts) || names[d.Name] {
			t.Errorf("%+v", d)
		}
		totals[len(d.Parts)], names[d.Name] = totals[len(d.Parts)]+fmt.Sprint(sum, " "), true
	}
	if want := map[int]string{1: strings.Repeat("1 2 3 4 5 6 7 ", 5), 2: "2 3 4 4 5 5 6 6 7 7 8 8 9 10 ", 4: "4 5 6 7 8 9 10 11 12 13 14 15 16 "}; !reflect.DeepEqual(totals, want) {
		t.Errorf("got %v", totals)
	}
	if !reflect.DeepEqual(suite(salamander.SuiteOptions{Scale: salamander.Laptop}), whole[:14]) || reflect.DeepEqual(suite(salamander.SuiteOptions{Seed: 1}), whole) {
		t.Error("a suite does not extend a smaller one, or ignores its seed")
	}
	if _, err := (salamander.Lab{}).Suite(t.Context(), &salamander.SuiteOptions{Pool: must(salamander.Lab{}.LoadProblems(t.Context(), "paper:demos"))}); err == nil || !strings.Contains(err.Error(), "0 rows with 1 expression") {
		t.Errorf("a small pool gives %v", err)
	}
}

func TestTheExperimentsFindWhatMatters(t *testing.T) {
	demo, problems := must(salamander.Lab{}.LoadDemo(t.Context(), "paper:demos:2", nil)), testProblems(400)
	needed, idle := demo.Expressions[1].Text, demo.Expressions[3].Text
	glued := regexp.MustCompile(`(?:\d|\.\.\.)[A-Z#]`)
	// One problem in two needs one expression intact, and another costs a little confidence.
	lab, server := mockLab(t, salamandertest.Model{Problems: problems.Rows, Strength: func(prompt string, p salamander.Problem) float64 {
		if glued.MatchString(prompt) {
			t.Errorf("an alteration runs into the next line: %s", prompt)
		}
		if must(strconv.Atoi(p.Answer))%4 == 0 && !strings.Contains(prompt, needed) {
			return 0
		}
		return 0.5 + 0.001*float64(strings.Count(prompt, "<<")) - 0.1*float64(strings.Count(prompt, idle))
	}})
	o := &salamander.ExperimentOptions{Estimator: "exact", HeldOut: 200}
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Perturb(t.Context(), demo, problems, o)
	}))
	p := must(lab.Perturb(t.Context(), demo, problems, o))
	if !(math.Abs(float64(server.Requests()-plan.Requests)) <= 0.05*float64(plan.Requests)) || p.Order[0] != 1 || p.Order[4] != 3 || p.Baseline.Accuracy != 1 || warned(p, "unclear-order") {
		t.Fatalf("%d requests for %d planned; order %v; %v", server.Requests(), plan.Requests, p.Order, p.Warnings)
	}
	lost := 1 - p.Deletions[4].Best.Accuracy
	for i, want := range []string{"", "...", "3/15*600 = <<3/15*600=121>>121", "8+11 = <<8+11=19>>19"} {
		if a := p.Alterations[i]; a.Highest.Text != want || a.Lowest.Accuracy != 1 || !near(a.Highest.Difference, -lost) || a.Gap.Verdict != result.Agrees {
			t.Errorf("got %+v", a)
		}
	}
	for _, d := range p.Deletions[:4] {
		if !near(d.Best.Accuracy, 1-lost) || d.Worst.Accuracy != 1 || !(math.Abs(d.Random.Accuracy-(1-lost*float64(d.K)/5)) <= 0.07) {
			t.Errorf("got %+v", d)
		}
	}
	if text := string(must(salamander.MarshalResult(p))); strings.Contains(text, "twice") || !strings.Contains(p.Finding(), "as the paper claims") {
		t.Errorf("%s: %.3000s", p.Finding(), text)
	}

	steps := must(lab.LoadDemo(t.Context(), "paper:demos:2", &salamander.DemoOptions{Players: "steps"}))
	must(lab.Perturb(t.Context(), steps, problems, &salamander.ExperimentOptions{Scale: salamander.Smoke}))

	weaker := must(salamander.ParseDemo(must(demo.Render([]int{0, 2, 3, 4})), nil))
	r := must(lab.Rank(t.Context(), []*salamander.Demo{weaker, demo}, problems, o))
	if pair := r.Pairs[0]; pair.Higher != demo.Name || !near(pair.Difference, lost) || pair.Verdict != result.Agrees || r.Demos[0].Overall != 1 {
		t.Errorf("%+v: %s", pair, r.Finding())
	}
}

func TestALargePlanIsEstimated(t *testing.T) {
	lab, _ := mockLab(t, salamandertest.Model{})
	demos := []*salamander.Demo{must(lab.LoadDemo(t.Context(), "starter:demos:36", nil)), testDemo()}
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Rank(t.Context(), demos, testProblems(1100), &salamander.ExperimentOptions{Estimator: "exact", Limit: 101, HeldOut: 999})
	}))
	if plan.Missing != 101*(1024+8)+2*999 || plan.Range.Requests.Low >= float64(plan.Missing) {
		t.Errorf("%+v", plan)
	}
}

func TestAGridTakesOnlyModelsThatWereAskedAlike(t *testing.T) {
	w := newWorld(t, 2, levels)
	grid, o := salamander.Grid{Size: 2}, &salamander.ExperimentOptions{Limit: 2, HeldOut: levels, Results: t.TempDir()}
	lab, _ := w.serve(t, "follows-cosp")
	other, _ := w.serve(t, "opposes-cosp")
	must(other.Correlate(t.Context(), grid, o))
	for _, trial := range []salamander.Lab{{System: "Be brief."}, {MaxTokens: 99}} {
		trial.URL, trial.Home = lab.URL, lab.Home
		if c := must(trial.Correlate(t.Context(), grid, o)); len(c.Models) != 1 {
			t.Errorf("%+v", c.Models)
		}
	}
	if c := must(lab.Correlate(t.Context(), grid, o)); len(c.Models) != 2 || c.Models[1].Name != "opposes-cosp" || !warned(c, "other-design") {
		t.Errorf("%+v", c.Models)
	}

	// Copying in a folder with fewer verdicts loses none.
	fewer := &salamander.ExperimentOptions{Limit: 2, HeldOut: 3, Results: t.TempDir()}
	must(lab.Correlate(t.Context(), grid, fewer))
	if err := exec.Command("cp", "-R", fewer.Results+"/.", o.Results).Run(); err != nil {
		t.Fatal(err)
	}
	if lab.Home = t.TempDir(); must(lab.Correlate(t.Context(), grid, o)).Usage.Requests > 0 {
		t.Error("verdicts were lost")
	}
}

func TestTheGPUScaleFitsItsBudgetAndSharesItsPrompts(t *testing.T) {
	w := newWorld(t, 48, 1300)
	lab, _ := w.serve(t, "follows-cosp")
	o := &salamander.ExperimentOptions{Scale: salamander.GPU}
	plan := must(lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
		return lab.Correlate(t.Context(), salamander.Grid{}, o)
	}))
	if len(plan.Parts) != 15 || plan.Requests < 450_000 || plan.Requests > 500_000 || warned(plan, "fewer") {
		t.Errorf("%d cells take %d requests, with %d warnings", len(plan.Parts), plan.Requests, len(plan.Warnings))
	}

	var prompts sync.Map
	problems, demo := testProblems(50), must(lab.LoadDemo(t.Context(), "starter:demos:36", nil))
	lab, _ = mockLab(t, salamandertest.Model{Problems: problems.Rows, Strength: func(prompt string, p salamander.Problem) float64 {
		prompts.Store(strings.Replace(prompt, p.Question, "", 1), true)
		return 0.5
	}})
	o.Results = t.TempDir()
	c := must(lab.Correlate(t.Context(), salamander.Grid{Data: []salamander.Problems{problems}, Demos: []*salamander.Demo{demo}}, o))
	distinct := 0
	for range prompts.Range {
		distinct++
	}
	if evaluations := c.Models[0].Recorded.Evaluations; 4*distinct > evaluations {
		t.Errorf("%d evaluations have %d prompts", evaluations, distinct)
	}
	o.Scale, o.Limit, o.Budget = salamander.Laptop, 48, 24
	if own := must(lab.Correlate(t.Context(), salamander.Grid{Data: []salamander.Problems{problems}, Demos: []*salamander.Demo{demo}}, o)); own.Usage.Requests == 0 {
		t.Error("values from shared draws stood in for those of each problem's own")
	}
}
