package plots_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

var gallery = flag.String("gallery", "", "keep the figures and reports in this folder, to look at them")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attribution runs a demo on a mock, with planted values of both signs that vary by problem.
func attribution(t *testing.T, text string, problems int) *salamander.Attribution {
	t.Helper()
	demo := must(salamander.ParseDemo(text, nil))
	data := must(salamander.Lab{}.LoadProblems(t.Context(), "starter:level1"))
	data.Rows = data.Rows[:problems]
	planted := func(prompt string, p salamander.Problem) float64 {
		strength := 0.5
		for i, e := range demo.Expressions {
			if strings.Contains(prompt, e.Text) {
				value := math.Cos(float64(2*i)) + 1.5*math.Sin(float64(len(p.Question)*(i+3)))
				strength += value / float64(5*len(demo.Expressions))
			}
		}
		return strength
	}
	server := salamandertest.NewServer(salamandertest.Model{Problems: data.Rows, Strength: planted})
	defer server.Close()
	return must(salamander.Lab{URL: server.URL, Home: t.TempDir()}.Attribute(t.Context(), demo, data, &salamander.AttributeOptions{Estimator: "auto", Reward: "auto"}))
}

func demoOf(expressions int) string {
	text := "Question: How many beads are there in the end?\nAnswer:"
	for i := range expressions {
		if n := 100 + i; i%4 == 1 {
			text += fmt.Sprintf(" We get %d red beads per box × 12 boxes on each shelf − 5 lost", n)
			text += fmt.Sprintf(" = <<%d*12-5=%d>>%[2]d beads.\n", n, n*12-5)
		} else {
			text += fmt.Sprintf(" Then there are %d + 7 = %d beads.", n, n+7)
		}
	}
	return text + "\nThe answer is 9."
}

func TestFiguresAreWellFormedAtColumnWidth(t *testing.T) {
	dir := t.TempDir()
	if *gallery != "" {
		dir = *gallery
	}
	for expressions, problems := range map[int]int{1: 1, 7: 30, 16: 8} {
		a := attribution(t, demoOf(expressions), problems)
		if err := plots.WriteReport(filepath.Join(dir, fmt.Sprint(expressions, ".html")), a); err != nil {
			t.Fatal(err)
		}
		for _, chart := range must(plots.Charts(a)) {
			saved := func(extension string) []byte {
				path := filepath.Join(dir, fmt.Sprint(chart.Name, expressions, extension))
				if err := chart.Save(path, nil); err != nil {
					t.Fatal(err)
				}
				return must(os.ReadFile(path))
			}
			if width := must(png.DecodeConfig(bytes.NewReader(saved(".png")))).Width; width != 990 {
				t.Errorf("%s is %d pixels wide, want 3.3 inches at 300 dpi", chart.Name, width)
			}
			pdf := saved(".pdf")
			if !bytes.HasPrefix(pdf, []byte("%PDF")) || !bytes.Contains(pdf, []byte("/MediaBox [0 0 237.60")) {
				t.Errorf("%s is no PDF of 3.3 inches", chart.Name)
			}
			var err error
			for svg := xml.NewDecoder(bytes.NewReader(saved(".svg"))); err == nil; {
				_, err = svg.Token()
			}
			if !errors.Is(err, io.EOF) {
				t.Errorf("%s as SVG: %v", chart.Name, err)
			}
		}
	}
}

const hostile = "Q: \x1b]0;title\a</script><img src=x>?\nA: [[=cmd() & 5% of $x_1 × </script>]]"

func TestTextStaysText(t *testing.T) {
	a, dir := attribution(t, hostile, 2), t.TempDir()
	for _, o := range must(plots.Outputs(a)) {
		closesScript := strings.Count(o.HTML, "</script>") != strings.Count(o.HTML, "<script")
		if strings.Contains(o.HTML, "<img src=x") || closesScript || strings.Contains(o.Text+o.HTML, "\x1b") {
			t.Errorf("an output holds live text: %.2000s", o.HTML)
		}
	}
	if text := must(plots.Plain(a, true)); strings.Count(text, "\x1b") != 2 {
		t.Errorf("the terminal gets %q", text)
	}
	table := must(plots.Tables(a))[0]
	saved := func(name string) []byte {
		if err := table.Save(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
		return must(os.ReadFile(filepath.Join(dir, name)))
	}
	row := must(csv.NewReader(bytes.NewReader(saved("t.csv"))).ReadAll())[1]
	if row[1] != fmt.Sprint(a.Expressions[0].Mean) || row[6] != "'"+a.Expressions[0].Text {
		t.Errorf("the CSV row is %q", row)
	}
	const escaped = ` =cmd() \& 5\% of \$x\_1 $\times$ \textless{}/script\textgreater{} `
	if latex := saved("t.tex"); !bytes.Contains(latex, []byte(escaped)) {
		t.Errorf("the LaTeX is %s", latex)
	}
	other := *a
	other.Endpoint.Model = "=cmd()"
	table = must(plots.Tables(must(salamander.Compare(a, &other))))[1] // the settings that differ
	if header := must(csv.NewReader(bytes.NewReader(saved("t.csv"))).Read()); header[2] != "'=cmd()" {
		t.Errorf("the CSV header is %q", header)
	}
}

func TestACellsRepliesDifferOnlyInItsExpression(t *testing.T) {
	a := attribution(t, demoOf(3), 4)
	for _, p := range a.Problems {
		for i, value := range p.Values {
			cell := must(plots.CellOf(a, p.ID, i))
			without := slices.DeleteFunc(slices.Clone(cell.With.Coalition), func(j int) bool { return j == i })
			if len(without) == len(cell.With.Coalition) || !slices.Equal(without, cell.Without.Coalition) ||
				!(math.Abs(cell.With.Reward-cell.Without.Reward-value) <= 1e-9) || !strings.Contains(cell.With.Text, p.Gold) {
				t.Errorf("got %+v", cell)
			}
		}
	}
	if _, err := plots.CellOf(a, "none", 0); err == nil {
		t.Error("an unknown problem was accepted")
	}
}

func TestReportWithoutEChartsSaysHowToGetIt(t *testing.T) {
	t.Setenv("SALAMANDER_HOME", t.TempDir())
	a, path := attribution(t, demoOf(2), 3), filepath.Join(t.TempDir(), "report.html")
	if err := plots.WriteReport(path, a); err != nil {
		t.Fatal(err)
	}
	html := string(must(os.ReadFile(path)))
	for _, want := range []string{
		"salamander install", "data:image/png", a.Data.Hash, "On 3 problems",
		"salamander attribute prompt.json --reward confidence",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestWhatIsNoResultIsAnError(t *testing.T) {
	for _, r := range []salamander.Result{
		nil, (*salamander.Attribution)(nil), &salamander.Attribution{}, &salamander.Evaluation{}, &plots.Cell{},
		(*plots.Cell)(nil),
	} {
		if plots.Show(r) == nil || plots.WriteReport(filepath.Join(t.TempDir(), "r.html"), r) == nil {
			t.Errorf("%#v was shown", r)
		}
	}
	if new(plots.Chart).Save("x.png", nil) == nil || new(plots.Table).Save("x.csv") == nil {
		t.Error("an empty figure was saved")
	}
}
