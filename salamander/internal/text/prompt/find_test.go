package prompt

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var wanted = regexp.MustCompile(`(?s)«(.*?)»`)

// Each case shows its expressions between « and ».
func TestFindExpressions(t *testing.T) {
	for name, c := range map[string]string{
		"annotated":            "Ida has «4+2*10=<<4+2*10=24>>24» cups.\nHalf is «1/2*24= <<1/2*24=12>>12».\n#### 12",
		"plain":                "Ravi receives «1/2*120 = 60» beads.",
		"units inside":         "Count them: «5 eggs/nest * 6 nests = <<5*6=30>>30» eggs",
		"long units":           "There were «40 bread rolls - 16 that got eaten = <<40-16=24>>24» rolls",
		"wordy side":           "The door is «3 ft. wide * 7 ft. that is tall = <<3*7=21>>21» sq. ft.",
		"rates":                "He earns «$18/hour * 2 hours a day = $36» daily, at «60 km/h x 2 h = 120» km.",
		"aside as unit":        "That is «5 (for Tom) + 3 (for Ann) = 8» pens.",
		"money":                "She makes «$720 + $270 = $<<720+270=990.00>>990.00» and then «$5+$3=$8».",
		"percent":              "Rent is «15% * $1000=$<<15*.01*1000=150>>150»",
		"share of":             "We know «20% of 50 = 10» and «3/4 of 8 is 6».",
		"x as times":           "She read «12 x 2 = <<12*2=24>>24» pages, or «12x2=24».",
		"unicode":              "That is «20 − 13 = <<20-13=7>>7», «6 × 4 ÷ 2 = 12».",
		"chain":                "So «S + 143 = 200 - 16 = 184».",
		"annotation in a sum":  "It cost «S + 30 + 46 = S + <<+30+46=76>>76».",
		"two on a line":        "We know that «p + m = 27» and «p = 8m».",
		"solved variable":      "Dividing both sides by 9, we get «m = 3»",
		"mixed number":         "8 people eat 1 1/2 pies each, «8 x 1 1/2 = 12» pies.",
		"clock":                "From 8:00 to 11:00, he works «11:00-8:00 = 3» hours",
		"words":                "It is 30 because «150 divided by 5 equals <<150/5=30>>30». Also «2 plus 3 equals 5».",
		"is":                   "Then 20 were added. «9 + 20 is 29». The answer is 29.",
		"fraction stated":      "Her share is 3/15, which is equal to «3/15*600 = <<3/15*600=120>>120» beads.",
		"label colon":          "2 years ago: «86(2)=172»",
		"label equals":         "Speed in miles/minute = «60 * 540 = 32400»\nThe cost of 5 pens = «5 * 2 = 10»\ntotal = «3 + 4»",
		"result stated before": "He eats 32 from the big pie because «2 x 16 = <<2*16=32>>32»",
		"arrows":               "=> «1555 + X = 2460»\n= > «x = 905» - - > «y = 2 x» .",
		"lost powers":          "«15/(x2 - 4) – 2/(x - 2) = 1».\n«[11 - 2x]/[(x + 2)(x - 2)] = 1».",
		"mojibake":             "then price = «100 ã — ( 100 + 31.1 ) / ( 100 â ˆ ’ 5 ) = 138» hence , gain = «138 â € “ 100 = 38 %» answer a",
		"no line breaks":       "time 1 : 4 «6 x 1 x x = 10 x 4 x 360» «x = ( 10 x 4 x 360 ) / ( 6 )» «x = 2400» . answer : c",
		"bullets":              "- «3 + 4 = 7»\n1. «2 - 9 = -7»\n* «-2 * 3 = <<-2*3=-6>>-6»",
		"thousands":            "«1,200 + 3,400 = 4,600», 5 more than before",
		"spaced thousands":     "He pays «$80 000 x 20/100 = $16 000» in tax.",
		"aside":                "He has 12 («3 * 4 = 12») pens and «2 + 2 = 4» (2 each).",
		"bold":                 "**«3 + 4 = 7»** pens",
		"lone annotation":      "He has «<<5=5>>5» pens.",
		"inline latex":         `So «$\frac{1}{2} \cdot 8 = 4$» and «\(x + 1 = 5\)», for $x$ pens.`,
		"display latex":        "Then\n«\\[\n10 \\cdot 6 = 60\n\\]»\nand «$$y = 2$$».",
		"aligned latex":        "\\begin{align*}\n«x &= 2 + 3» \\\\\n«y &= 2x»\n\\end{align*}",
		"bare latex":           `So «\frac{1}{2} \times 8 = 4» pens.`,
		"money is not latex":   "Pay $5 and $10, so «5 + 10 = $15».",
		"factorial":            "There are «2*3!*3!=72» ways, and «1+1=2»!",
		"final line":           "«x + 1 = 6».\nThe final answer is $x = 5$.",
		"no calculation":       "On 3-4 days of an 8-hour week, 1/2 is 5, x >= 3 and total = 5.",
	} {
		t.Run(name, func(t *testing.T) {
			var got, want []string
			for _, m := range wanted.FindAllStringSubmatch(c, -1) {
				want = append(want, m[1])
			}
			text := wanted.ReplaceAllString(c, "$1")
			for _, s := range Calculations(text) {
				got = append(got, text[s.Start:s.End])
			}
			if !slices.Equal(got, want) {
				t.Errorf("in %q\ngot  %q\nwant %q", text, got, want)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Q: How many?\nA: [[2 + 3 = 5]], $x=1$ and (4 x 2) = <<4*2=8>>8.\n\nQ: {question}\nA:")
	f.Add("Intro\nProblem 1: a\nLet's think step by step\n\\[a=b\\\\c=d\\]\nIntro\nProblem 2: b\n1+1=2")
	f.Add("Q: a\nA: " + strings.Repeat("(", 200) + "1=1")
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Parse(text, Auto)
		if err != nil {
			return
		}
		if err := d.Check(); err != nil {
			t.Fatal(err)
		}
		if got := d.Render(all); got != d.Text {
			t.Fatalf("the full coalition is %q, want %q", got, d.Text)
		}
		if len(d.Players) > 0 && len(d.Render(none)) >= len(d.Text) {
			t.Fatal("the whiteboard is no shorter than the demo")
		}
		d.Turns(none, "q")
	})
}
