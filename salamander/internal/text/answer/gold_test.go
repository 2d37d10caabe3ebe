package answer

import (
	"strings"
	"testing"
)

func TestAGoldChoosesItsKind(t *testing.T) {
	// An empty value stands for the text as it was written.
	for kind, golds := range map[string]map[string]string{
		Number: {
			"$27.00": "27", "4,750": "4750", "5/8": "0.625", "14 pears": "14", "-0.25": "", "35%": "35", `35\%`: "35",
			"7 kg": "7", "80 km/h": "80", "9.5 m/s": "9.5", "6 cm^2": "6", "6 cm²": "6", "Rs. 640": "640", "2 1/4": "2.25",
			`\$7,\!400`: "7400", "$19$": "19", "3.1e4": "31000", `2.5 \times 10^{3}`: "2500", "2^6": "64", "4 million": "4000000",
			"eleven": "11", "3½": "3.5", "１２": "12", "7 200": "7200", "3,40,000": "340000", "$8 per hour": "8", "about 40": "40",
			"4 * 7 = 28": "28", "She has 4 x 7 = 28 figs.": "28", "Ann has 4 figs and buys 3, so she has 7 figs.": "7",
			"Add x + 2 = <<5+2=7>>7.\n#### 7": "7", `So it is $\boxed{16}$ of the 20.`: "16", "The answer is 9.": "9",
			"The answer is 8 (that is, 5 + 3).": "8", "Each gets 12 (3 + 9)": "9", "45°": "45", "4 x 7 = 28": "28",
			"So she pays 2 * 7 = $14 a year": "14", "He walks 3 * 4m = 12m in all.": "12", "The answer is 12 m.": "12",
			"6.5e22": "65000000000000000000000", "90 km/hr": "90", "Tom has 13 pens in all": "13", "It is 5 + 6.\nSo 11 are left.": "11", "0": "", "12.": "12", "+5": "5", "5!": "120",
		},
		Math: {
			"7 - t": "", `\frac52`: "", "[1,6)": "", "$4 m$": "4 m", "4m": "", "3 e^{-b x}": "", "4, 9": "", "$4,9$": "4,9", "6y": "",
			`5\pi`: "", "√7": "", "x = 4": "", "y = 3x - 1": "", "x > 2": "", "2 + 3i": "", "31_4": "", "2:3": "",
			`60^\circ`: "", `8 \text{ cm}`: "", "2 abc": "", "3 mgh": "", "2 or 7": "", "2 hours 10 minutes": "", "at least 6": "",
			"north": "", "see the table": "", "yes": "", "No": "", "one half": "", "no one": "", `\text{Mara}`: "", "x": "",
			"123456789012345678901": "", "2^{80}": "", `\int_0^1 g(x)\,dx`: "", "(2, 3, 4)": "", "1,2,3": "", "10-15": "",
			`Halve 8, so $\boxed{4 - q}$ remain.`: "4 - q", `Thus $\boxed{\text{odd}}$, by 3.`: `\text{odd}`,
			`So $x = \boxed{2}$ or $x = \boxed{6}$.`: "2, 6", "There are 3 towns.\n#### Lyon": "Lyon", `So \boxed{e}`: `\boxed{e}`,
			`Add 2 and 3. The answer is $\frac{5}{7}$.`: `\frac{5}{7}`, "Take 4 away. The answer is n - 4.": "n - 4",
			"\\begin{pmatrix} 1 \\\\\n 2 \\end{pmatrix}": `\begin{pmatrix} 1 \\ 2 \end{pmatrix}`, "$1$, $2$": "", "x²": "x^{2}",
			`Adding the terms gives $2x + 1$.`: "2x + 1", "Then the perimeter is P = 2x + 6.": "P = 2x + 6", `So the area comes to $9\pi$ in all.`: `9\pi`,
			"the line through both of the points": "",
		},
		Choice: {"b": "B", "(D)": "D", `\text{(A)}`: "A", `Only 2 fit, so $\boxed{\textbf{(D)}}$.`: "D"},
	} {
		for text, want := range golds {
			if want == "" {
				want = text
			}
			g, err := ParseGold(text, "", nil)
			if err != nil || g.Kind != kind || g.Text != want {
				t.Errorf("%q is the %s %q, %v; want the %s %q", text, g.Kind, g.Text, err, kind, want)
			}
			if again, err := ParseGold(g.Written(), "", nil); err != nil || again.Kind != g.Kind || again.Text != g.Text {
				t.Errorf("%q is read again as the %s %q, %v", g.Text, again.Kind, again.Text, err)
			}
		}
	}
}

func TestAGoldThatSaysNothingIsAnError(t *testing.T) {
	for _, text := range []string{"", "?", "N/A", "#REF!", "NaN", "-", `\frac{1}{2`, strings.Repeat("and so on ", 9)} {
		if g, err := ParseGold(text, "", nil); err == nil {
			t.Errorf("%q is the %s %q", text, g.Kind, g.Text)
		}
	}
}

func TestASymbolicGoldIsNoNumber(t *testing.T) {
	for _, text := range []string{"7 - t", "[1,6)", "4, 9", "6y", `5\pi`} {
		if g, err := ParseGold(text, Number, nil); err == nil {
			t.Errorf("%q is the number %s", text, g.Text)
		}
	}
}

// A problem stores only its gold's text, and a written solution states it.
func FuzzGold(f *testing.F) {
	for _, text := range []string{`So $\boxed{\frac{x}{2}}$.`, "$1,200.50", "#### north", "(1, 2]", "The answer is 3 m.", "２万"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := ParseGold(text, "", nil)
		if err != nil {
			return
		}
		if again, err := ParseGold(g.Written(), "", nil); err != nil || again.Kind != g.Kind || again.Text != g.Text {
			t.Fatalf("the %s %q is read again as the %s %q, %v", g.Kind, g.Text, again.Kind, again.Text, err)
		}
		if a, _ := g.Find("The answer is "+g.Text+".", Ending{}); !g.Accepts(a) {
			t.Fatalf("the gold %q is not its own answer, %q", g.Text, a.Text)
		}
	})
}
