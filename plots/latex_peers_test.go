//go:build peers

package plots_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/plots"
	"github.com/salamander-cot/gonb-salamander/plots/internal/tabular"
	"github.com/salamander-cot/gonb-salamander/plots/internal/view"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// unpackTeX needs no root. It does what Debian's scripts would: it lists the languages and the fonts, and makes the format.
const unpackTeX = `set -e
mkdir -p apt/lists/partial apt/archives/partial made
printf '#clear APT::Update; #clear DPkg; Debug::NoLocking "true"; Dir::State::lists "%s/apt/lists"; Dir::Cache "%s/apt"; Dir::Log "%s/apt";\n' "$PWD" "$PWD" "$PWD" >apt/conf
apt-get -c apt/conf update || true # another source may be down
apt-get -c apt/conf install --yes --download-only --reinstall --no-install-recommends texlive-binaries texlive-base texlive-latex-base texlive-latex-recommended
for package in apt/archives/*.deb; do dpkg-deb --extract "$package" .; done
cd made
echo 'english hyphen.tex' >language.dat
cat "$TEXMFDIST"/fonts/map/dvips/amsfonts/*.map >pdftex.map
pdftex -ini -etex -interaction=nonstopmode -progname=pdflatex pdflatex.ini
cd ..
rm -r apt
touch unpacked`

// pdflatex runs the one on PATH. If there is none, it is Debian's, kept in the user's cache.
func pdflatex(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	if path, err := exec.LookPath("pdflatex"); err == nil {
		return exec.Command(path, args...)
	}
	dir := filepath.Join(must(os.UserCacheDir()), "salamander-ci", "tex")
	made, tree := filepath.Join(dir, "made"), filepath.Join(dir, "usr/share/texlive/texmf-dist")
	env := func() []string {
		return append(os.Environ(), "PATH="+filepath.Join(dir, "usr/bin")+":"+os.Getenv("PATH"),
			"LD_LIBRARY_PATH="+filepath.Join(dir, "usr/lib/x86_64-linux-gnu")+":"+filepath.Join(dir, "usr/lib/aarch64-linux-gnu"),
			"TEXMFCNF="+filepath.Join(tree, "web2c"), "TEXMFDIST="+tree, "TEXMF="+tree,
			"TEXINPUTS=.:"+made+":", "TEXFORMATS="+made, "TEXFONTMAPS="+made+":")
	}
	if _, err := os.Stat(filepath.Join(dir, "unpacked")); err != nil {
		os.MkdirAll(dir, 0o755)
		cmd := exec.Command("sh", "-c", unpackTeX)
		cmd.Dir, cmd.Env = dir, env()
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("unpacking Debian's TeX Live: %v: %s\nInstall pdflatex and booktabs, and put it on PATH.", err, output)
		}
	}
	cmd := exec.Command(filepath.Join(dir, "usr/bin/pdflatex"), args...)
	cmd.Env = env()
	return cmd
}

var awkward = []string{
	"🍎 + 👩‍👩‍👧 = 🇫🇷", "小明有三个苹果，他吃了一个。", "αβγ Δέλτα Ωμέγα ΑΒΓ", "Привет שלום مرحبا", "a\x00b\x1b[1m\x7f\u202e\u200b\ufeff\r\n\tc\xff",
	"[1] first", "*starred", "[", `\end{tabular}\input{nowhere} $x^2_{i}$ 5% #1 & ~ ^^M \\ }{`, "naïve Åsa ǖ ą đ þ «ß» e\u0301\u0302 \u0301", "½ × 3² ≤ √2 → 5 € … “so” -- ``x'' !` ?`",
	"", " ", strings.Repeat("W", 500), strings.Repeat("long words go on ", 20_000), strings.Repeat("漢", 3000), strings.Repeat("1234567890", 40),
}

// awkwardTables have each text in every kind of place, and then every character of the first blocks, and random mixes.
func awkwardTables() (tables []*view.Table) {
	number := view.Number{Value: -0.12345, Format: "%+.4f"}
	for _, text := range awkward {
		facts, wide := new(view.Table), &view.Table{Header: []string{text, "n", text, "a", "b", "c", "d", text}}
		facts.Add(text, text)
		facts.Add(text, "short")
		for i := range 2 {
			wide.Add(text, i, number, number, number, number, view.Estimate{Low: 0, High: 1, Text: "+0.50 (-0.10 to +1.00)"}, view.Numeral(text))
		}
		wide.Add(text, text, text, text, text, text, text, text)
		tables = append(tables, facts, wide)
	}
	characters := &view.Table{Header: []string{"code", "character"}}
	for r := rune(0); r < 0x2300; r++ {
		characters.Add(int(r), string(r))
		if r < 0x400 || r >= 0x2000 { // a run that only just fits tries the width that the character is taken to have
			for _, n := range []int{24, 32, 45, 50, 63} {
				if one := (&view.Table{Rows: [][]any{{strings.Repeat(string(r), n)}}}); !strings.Contains(string(tabular.LaTeX(one)), "allowbreak") {
					tables = append(tables, one)
				}
			}
		}
	}
	random, letters := rand.New(rand.NewPCG(1, 1)), []rune("aeimwWM019 +=<>.,     é×中")
	for range 100 {
		t := &view.Table{Rows: make([][]any, 3)}
		for range 1 + random.IntN(12) {
			longest := 1 + random.IntN(1+random.IntN(80))
			for i := range t.Rows {
				var text []rune
				for range random.IntN(longest) {
					text = append(text, letters[random.IntN(len(letters))])
				}
				t.Rows[i] = append(t.Rows[i], string(text))
			}
		}
		tables = append(tables, t)
	}
	return append(tables, characters)
}

func TestPeerLaTeXCompilesAndFits(t *testing.T) {
	dir := t.TempDir()
	var body strings.Builder
	for _, path := range must(filepath.Glob("../kernel/internal/verbs/testdata/format1*/results/*.json")) {
		for _, table := range must(plots.Tables(must(salamander.ReadResult(path)))) {
			if name := filepath.Join(dir, "table.tex"); table.Save(name) == nil { // one without rows is refused
				code := must(os.ReadFile(name))
				if width := neededWidth(code); width > 6*72 {
					t.Errorf("%s of %s needs %dpt, which is more than a page", table.Name, path, width)
				}
				fmt.Fprintf(&body, "\\begin{table}\\centering\n%s\\caption{%s}\\end{table}\\clearpage\n", inItsWidth(code), table.Name)
			}
		}
	}
	if n := strings.Count(body.String(), `\caption`); n < 50 {
		t.Fatalf("there are only %d tables", n)
	}
	for _, table := range awkwardTables() {
		body.WriteString(inItsWidth(tabular.LaTeX(table)))
	}
	// The first has the width of ACL's columns. Draft mode sets every box, and needs no font's outlines.
	for _, preamble := range []string{`\documentclass[11pt]{article}\textwidth=7.7cm`, `\documentclass[twocolumn]{article}\usepackage[T1]{fontenc}`} {
		text := preamble + "\\usepackage{booktabs}\\begin{document}\n" + body.String() + "\\end{document}\n"
		os.WriteFile(filepath.Join(dir, "paper.tex"), []byte(text), 0o644)
		cmd := pdflatex(t, "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "paper.tex")
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output[max(0, len(output)-1500):])
		}
		log := must(os.ReadFile(filepath.Join(dir, "paper.log")))
		for _, fault := range regexp.MustCompile(`Overfull \\hbox.*?(\d+)\n|Missing character.*`).FindAllStringSubmatch(string(log), 20) {
			last, _ := strconv.Atoi(fault[1]) // the line that ends the tabular
			t.Errorf("%s: %s%.300s", preamble, fault[0], strings.Split(text, "\n")[max(0, last-3)])
		}
	}
}

// neededWidth is the points that a table's comment asks for, or 0 if it has none.
func neededWidth(code []byte) (points int) {
	fmt.Sscanf(string(code), "%% This table needs %dpt", &points)
	return points
}

// inItsWidth leaves a table to fit the column, unless it asks for more. It then gets just that.
func inItsWidth(code []byte) string {
	if width := neededWidth(code); width > 0 {
		return fmt.Sprintf("\\begingroup\\hsize=%dpt\\linewidth=\\hsize\n%s\\endgroup\n", width, code)
	}
	return string(code)
}
