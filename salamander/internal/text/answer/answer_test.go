package answer

import (
	"slices"
	"strings"
	"testing"
)

func gold(t *testing.T, text string, choices ...string) Gold {
	t.Helper()
	g, err := ParseGold(text, "", choices)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func checkAnswers(t *testing.T, g Gold, kinds map[string]map[string]string) {
	t.Helper()
	for kind, cases := range kinds {
		for output, want := range cases {
			if a, _ := g.Find(output, Ending{}); a.Text != want {
				t.Errorf("%s: %q gives %q, want %q", kind, output, a.Text, want)
			}
		}
	}
}

func TestFindNumber(t *testing.T) {
	checkAnswers(t, gold(t, "0"), map[string]map[string]string{
		"money": {
			"It costs $72.00.": "72", "That is €1,250.50 in all": "1250.5", `So \$1{,}000.`: "1000", "A loss: -$5": "-5",
			"He pays Rs.60": "60", "The answer is Rs. 560.": "560", "It is $-4": "-4", "About $2.5 million.": "2500000",
		},
		"punctuation": {
			"He keeps 8 pears, which, sadly, rot.": "8", "So...5": "5", "It is 7 - , .": "7", "Take 1,2,3": "3", "Pages 10-30": "30",
			"The area is 12 cm^2.": "12", "The area is 12 m2": "12", `It is $12 \text{ cm}^{2}$`: "12", "It is .5": "0.5",
		},
		"run-on": {
			"2*4=8\n#### 8\n\nQuestion: And 5?\nAnswer: 5\n#### 5":         "8",
			"So 8. The answer is 8.\nQ: Next 3?\nA: The answer is 3.":      "8",
			"It is 8\n\n**Problem 2:** What of 9?":                         "8",
			"Sure!\nQuestion: What is 2*4?\nAnswer: 2*4 = 8":               "8",
			"We have 2 bags.\nQuestion asks for the total, which is 2*4=8": "8",
		},
		"thinking": {
			"<think>#### 3</think>It is 9.": "9", "The demo said #### 3\n</think>\nIt is 9.": "9", "<think>The answer is 3": "",
			"<think>\nQuestion: 3?</think>#### 9": "9", "[THINK]The answer is 3[/THINK]9": "9", "<think>3</think>I give up.": "",
		},
		"percent": {"The share is 12.5%.": "12.5", `\boxed{40\%}`: "40", "The answer is 35 percent of 200.": "35"},
		"emphasis": {
			"**Final Answer:** 19 (from 3 tries)": "19", "The answer is *19*, as 19+1=20.": "19", "She has **19** left after 3 days.": "19",
			"### Final answer\n\n$$19$$\nCheck with 4.": "19", "The answer is `19`.": "19", "**Step 2:** add to get 19": "19",
			"#### Step 1\nAdd 2.\n#### 2. Finish\nWe get 19": "19",
		},
		"stated": {
			"The answer is 5 + 3 = 8.": "8", "The answer is 8 (5 + 3 = 8 - 0).": "8", "The answer is 4. No, the answer is 6.": "6",
			"The answer is not 4. We get 6": "6", `{"reasoning": "2 and 3", "answer": "5", "confidence": 1}`: "5",
			"Answer: Tom has 3 pens. He buys 4, so 7": "7", "Answer: 7\nbecause of the 3 and the 4": "7", "3+4=7\nA: 7": "7",
			"The answer is twenty-one.": "21", "She has twelve.": "12", "The answer is two hundred.": "",
		},
		"sentence": {
			"### Final Answer\nThe cost for 12 months is **$840** at 2 shops.": "840", "Answer: The 4 friends each pay $15.": "15",
			"Final answer: In 5 years she is 20 (15 + 5).": "20", "The answer is about 18 for 3 days.": "18", "The answer is 20% of 50 = 10.": "10",
			"The answer is 18.\nI hope this answer is useful to your 2 kids!": "18",
		},
		"symbols": {
			"The answer is 2^5 = 32.": "32", `\boxed{2^{10}}`: "1024", `\boxed{1.2 \times 10^3}`: "1200",
			`\boxed{2\sqrt{3}}`: notPlain, `\boxed{3\pi}`: notPlain, `\boxed{\frac{\pi}{2}}`: notPlain, "It is √2": notPlain, "2^5000": notPlain,
		},
		"fractions": {`\boxed{\frac{3}{4}} of 8`: "0.75", "The answer is 1 1/2.": "1.5", `$-\dfrac{1}{2}$`: "-0.5", "#### −7": "-7", "1/0": ""},
		"nothing":   {"": "", "I cannot tell.": ""},
	})
}

func TestFindChoice(t *testing.T) {
	checkAnswers(t, gold(t, "A", "10 m", "20 m", "30 m", "40 m", "none"), map[string]map[string]string{
		"article": {
			"The answer is (C), as a cube has six faces.": "C", "The answer is a multiple of ten, so option B.": "B",
			"A train is long. I think so.": "", "The answer is A because it is least.": "A", "The answer is A train of 30 m": "C",
			"so the answer is a .": "A", "Take option a little later": "",
		},
		"forms": {
			"Answer: **B**": "B", `\boxed{\text{D}}`: "D", "answer : option c": "C", "B) 20 m": "B", "Thus 40.\nD": "D",
			"(A) is too small, (B) too. The correct option is E.": "E", "so d is the answer .": "D", "The answer is 20 m (B).": "B",
		},
		"value":       {"The answer is 30.": "C", "It comes to 25.": ""},
		"explained":   {"C. 30 m\n\nIt is 3 * 10, unlike (B) 20.": "C", "A) too small\nB) too small\nSo (C)": "C"},
		"not offered": {"The answer is (G).": ""},
	})
}

func TestAccepts(t *testing.T) {
	for _, c := range []struct {
		gold    Gold
		output  string
		correct bool
	}{
		{gold(t, "1,250"), "1250.00", true},
		{gold(t, "So 3*6=18\n#### 18"), "$18", true},
		{gold(t, "6290000"), "6290001", false},
		{gold(t, "1/3"), "0.33333", true},
		{gold(t, "1234.56"), "1234.57", false},
		{gold(t, "-3"), "3", false},
		{gold(t, "0"), "no idea", false},
		{gold(t, "2.5"), "2.5 million", false},
		{gold(t, "a", "5", "6", "5"), "(C)", true},
		{gold(t, "a", "5", "6", "5"), "(B)", false},
		{gold(t, "6", "5", "6"), "(B)", true},
		{gold(t, "A"), "(B)", false}, // unknown options are not all alike
		{gold(t, "0.00012"), "0.00019", false},
		{gold(t, "-1/3"), "-0.33333", true},
		{gold(t, "7"), "7.00005", false},
		{gold(t, "7.00005"), "7", false},
		{gold(t, "3"), `\boxed{3\pi}`, false},
		{gold(t, "2,500,000,000"), "2.5 billion", true},
		{gold(t, "2,500"), "2.5 thousand", true},
		{gold(t, "-4"), `\boxed{-2^2}`, true},
		{gold(t, "B", "5 m", "5 km"), "The answer is 5.", false}, // it could be either
		{gold(t, "A", "5 m", "5 km"), "The answer is 5.", false},
	} {
		if a, _ := c.gold.Find(c.output, Ending{}); c.gold.Accepts(a) != c.correct {
			t.Errorf("gold %s, output %q: want correct = %v", c.gold.Text, c.output, c.correct)
		}
	}
}

func TestTruncatedReplyNeedsAStatedAnswer(t *testing.T) {
	for output, want := range map[string]string{
		"First 3 * 4 = 12 and": "", "The answer is 12": "", "The answer is 12.\nTo check, 3": "12", "So 12\nInput: What of 3 and": "12",
	} {
		if a, _ := gold(t, "12").Find(output, Ending{Truncated: true, Stop: "\nInput:"}); a.Text != want {
			t.Errorf("%q gives %q, want %q", output, a.Text, want)
		}
	}
}

func TestAnswerTokens(t *testing.T) {
	// Tokens are split at |, and those that spell the answer start with !.
	for _, c := range []struct{ text, thinking, tokens string }{
		{"12 is it. The answer is 12.", "", "12| is it. The answer is| |!1|!2|."},
		{"It is 12", "", "It is|! 12|\n|Question|: It is| 12"},
		{"It is 12", "It is 12", "<think>It is| 12|</think>|\n|It is|! 12"},
		{"It is 12", "It is 12", "It is| 12|It is|! 12"},
		{"It is 12", "Hmm 12", "It is|! 12"},
		{"3 × 4 = 12", "", "3| \uFFFD|\uFFFD| 4 =|! 12"},
		{"12 12 12 12 12 12 12", "", "12| 12| 12| 12| 12| 12|! 12| 12"},
		{"It is 12", "", "It is| 1"},
		{"It is 12", "3 × 4. It is 12", "3| \uFFFD|\uFFFD| 4. It is| 12|It is|! 12"},
		{`{"answer": "12", "why": "12"}`, "", `{"answer": "|!12|", "why": "|12|"}`},
		{`{"why": "\u0031 12", "answer": "\u00312"}`, "", `{"why": "\u0031| 12|", "answer": "|!\u|!0031|!2|"}`},
		{"答案是 12。验算 12", "", "\uFFFD|\uFFFD|是|! 12|。|\uFFFD| 12"},
		{"答案是１２。", "", "答案|是|!１|!２|。"},
		{"答案是１２。", "", "答案|是|!|!１|!|!２||。"},
		{"答案是１２。", "", "答案|是|!\uFFFD|!\uFFFD|!２|。"},
		{"মোট ১২ টি", "", "\uFFFD|\uFFFD|! \uFFFD|!\uFFFD|!\uFFFD| \uFFFD"},
		{"মোট ১২টি", "", "\uFFFD| \uFFFD|\uFFFD|\uFFFD"}, // the digits cannot be told from the word
	} {
		var tokens []Token
		want := 0
		for text := range strings.SplitSeq(c.tokens, "|") {
			text, spells := strings.CutPrefix(text, "!")
			tokens = append(tokens, Token{text, -9})
			if spells {
				tokens[len(tokens)-1].Score = -1
				want++
			}
		}
		a, _ := gold(t, "12").Find(c.text, Ending{})
		got := a.Tokens(c.text, c.thinking, tokens)
		if len(got) != want || slices.ContainsFunc(got, func(token Token) bool { return token.Score != -1 }) {
			t.Errorf("%q: got %v", c.tokens, got)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("<think>a</think> The answer is (B) -$1,200.5 \\boxed{\\frac{1}{2}}\nQ: twenty-one **3**")
	f.Add("{\"answer\": \"\\\\frac{１}{2}\"} <answer>x or $y$</answer> [[ ## answer ## ]] 答案是 3万5 1.250,5")
	f.Fuzz(func(t *testing.T, text string) {
		for _, g := range []Gold{gold(t, "1"), gold(t, "A", "1", "2"), gold(t, "x + 1"), gold(t, "east")} {
			if a, ok := g.Find(text, Ending{}); ok && len(a.Tokens(text, "", []Token{{text, 0}})) != 1 {
				t.Errorf("the answer %+v is not in its own text", a)
			}
		}
	})
}

func TestSettledAndLoops(t *testing.T) {
	g, _ := ParseGold("5", "", nil)
	for text, want := range map[string]bool{
		"The answer is 5.\n\n**Problem 2:": true, "So 2 + 3 = 5.\nQ:": true,
		"The answer is 5.\nWait": false, "Sure.\nQuestion:": false, "<think>It is 5.\nQuestion:": false,
	} {
		if g.Settled(text, "") != want {
			t.Errorf("Settled(%q) is not %v", text, want)
		}
	}
	const sentence = "So she has 3 pens left, and gives away one more of them to her friend next door. "
	for text, want := range map[string]bool{
		"Well. " + strings.Repeat(sentence, 4): true, strings.Repeat("1 + ", 60): true,
		strings.Repeat(sentence, 3): false, strings.Repeat(sentence, 4) + "Done": false, "0." + strings.Repeat("3", 100): false,
	} {
		if Loops(text) != want {
			t.Errorf("Loops(%q) is not %v", text, want)
		}
	}
}
