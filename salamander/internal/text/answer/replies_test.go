package answer

import (
	"strings"
	"testing"
)

func TestNumbersInOtherLanguages(t *testing.T) {
	checkAnswers(t, gold(t, "0"), map[string]map[string]string{
		"phrases": {
			"Die Antwort auf die Frage ist also 41, denn 50 - 9 ergibt das.": "41", "A resposta é 17. São 3 caixas.": "17",
			"La respuesta final es 64. Son 8 por 8.": "64", "Réponse : 23\nOn vérifie avec 5.": "23", "La risposta è 6. Ne restano 2.": "6",
			"ОТВЕТ: 19. Осталось 4.": "19", "答案为15，因为3乘5。": "15", "정답은 28입니다. 4명입니다.": "28", "उत्तर 44 है। 4 डिब्बे।": "44",
			"**Antwort:** 6 Äpfel. Probe: 3": "6", "Ответ — 6. Проверка: 3": "6", "答：还剩 9 个。": "9", "Die Antwort ist nicht 5.": "", "Ответ: 7.\n\nВопрос: Сколько будет 2 и 9?": "7",
			"Ответ: У Оли 3 ручки. Она купила 4, стало 7": "7", "答えは8です。\n質問：3個と9個": "8",
		},
		"digits": {
			"कुल ३०७ आम": "307", "۴۲": "42", "٣٫٥": "3.5", "１，２００円": "1200", "－０．５": "-0.5", "温度是-4度": "-4", "Some 1¾ cups": "1.75",
			"⅛": "0.125", "It is 3 × 10⁻²": "0.03", "The area is 14 m².": "14", "有3，4": "4", "It is 2⁵": "32",
		},
		"separators": {
			"Es sind 0,125 Liter": "0.125", "Cela fait 7,25 €.": "7.25", "Итого 12 500,5": "12500.5", "Total: 6 000 000": "6000000",
			"Son 2.750.300": "2750300", "Die Antwort lautet 4.800.": "4800", "The answer is 4.800.": "4.8", "CHF 12'400": "12400",
			"Das ist 0.5 mal 2.25, also ist es 1.125": "1.125", "Die Antwort lautet 70,000.": "70000", "It is 12,34,567": "1234567",
			`\boxed{3{,}5}`: "3.5", `\boxed{4,5 \text{ kg}}`: "4.5", `\boxed{1\,250{,}5}`: "1250.5", "In 2019 300 came": "300",
			"Die Antwort ist 0,375 kg.": "0.375", "Die Antwort ist 7.400 €.": "7400", `\boxed{(3,8)}`: notPlain,
		},
		"scales": {
			"4.1 Million": "4100000", "3 lakh": "300000", "1,5 Millionen": "1500000", "2亿": "200000000", "3万5000人": "35000",
			"1億2000万": "120000000", "长5千米": "5", `\boxed{8\text{ billion}}`: "8000000000", "6 millionaires": "6",
		},
	})
	checkAnswers(t, gold(t, "A"), map[string]map[string]string{"options": {
		"答案是A因为B太大": "A", "La respuesta correcta es la C, no (B).": "C", "Ответ: D": "D", "答案：（Ｃ）": "C",
	}})
}

func TestOnlyAWholeAndFirmAnswerCounts(t *testing.T) {
	checkAnswers(t, gold(t, "0"), map[string]map[string]string{
		"part of a formula": {
			`\boxed{7 - t}`: notPlain, `\boxed{3y}`: notPlain, "The answer is 3y.": notPlain, "So it is n + 8": notPlain, `\boxed{y \le 2}`: notPlain,
			`\boxed{(3, 8)}`: notPlain, `\boxed{2, 6}`: notPlain, "The answer is 1 + 4i.": notPlain, `\boxed{4!}`: "24", `\boxed{\sqrt{49}}`: "7",
			"The answer is 5 + 6.": "11", `\boxed{- 2}`: "-2", `\boxed{\frac 18}`: "0.125", "<answer>7 - t</answer>": notPlain,
		},
		"stated formula": {
			"The answer is 9/y.": notPlain, "The answer is y-9.": notPlain, "The answer is 9p + 2.": notPlain, "The answer is $3!$.": "6",
			`The answer is $\frac{y}{9}$.`: notPlain, "The answer is (9, 2).": notPlain, "The answer is ±9.": notPlain,
			"The answer is 7, 8, or 9.": notPlain, "The answer is more than 9.": notPlain, "The answer is - 9.": "-9",
			"The answer is negative 9.": "-9", "The answer is:\n- 9": "9", "The answer is 9 t.": "9", "The answer is 9:00 PM.": "9",
			"The answer is 9 (4 + 5).": "9", "The answer is $1.5M.": "1500000", "The answer is 9%.": "9", "The answer is 9 km/h.": "9",
		},
		"no formula": {
			`\boxed{t = 7}`: "7", `\boxed{7 m}`: "7", "The answer is 7m.": "7", `\boxed{7 \text{ pens in all}}`: "7", `\boxed{7^\circ}`: "7",
			"The answer is 7!": "7", "The answer is 7 a day.": "7", "It is 3x as many": "3", `\boxed{3 \times 4 = 12}`: "12", `\boxed{\$7.50}`: "7.5",
			`\boxed{\textbf{(C) } 7}`: "7", "He came 2nd": "2", "So x = 7": "7", `\boxed{3 x 4 = 12}`: "12", `\boxed{7 \text{ km/h}}`: "7",
		},
		"denied": {"I don't think the answer is 3.": "", "The answer is certainly not 3.": "", "It isn't 3": "", "She has 4, not 3.": "4", "It is not five.": ""},
		"hedged": {
			"The answer is 3 or 4.": "", "So 3 pens or maybe 4 pens": "", `\boxed{3} or \boxed{4}`: "", "The answer is between 3 and 4.": "",
			"答案是3或4": "", "The answer is 0.2 or 20%.": "0.2", "The answer is 90 minutes or 1.5 hours.": "90", "The answer is 1/2 or 0.5.": "0.5",
			`First \boxed{3}. No: \boxed{4}`: "4", "The answer is 3 or so, for 4 people.": "3",
		},
	})
	checkAnswers(t, gold(t, "A"), map[string]map[string]string{"options": {
		"The answer is (B) or (D).": "", "It is (A) or (C)": "", `\boxed{B, C}`: "", "It is not (B).": "", "The answer is B, not (C).": "B",
		"The answer is B, C is too small.": "B",
	}})
}

func TestStructuredReplies(t *testing.T) {
	checkAnswers(t, gold(t, "0"), map[string]map[string]string{
		"JSON": {
			`{"Answer": 4, "checks": [{"answer": 9}]}`: "4", `{"steps": [{"result": 2}], "final_answer": "5 pens", "n": 1}`: "5",
			`{'answer': 6, 'why': 'the answer is 7'}`: "6", `{"answer": "n/a", "seen": 3}`: "", `{"answer": "\\frac{1}{4}"}`: "0.25",
			"{\"why\": \"a \"big\" 3\nor 8\", \"answer\": 2, \"p\": 1}": "2", `{"data": {"answer": -1.5e2}, "n": 1}`: "-150",
			`{"result": 3} was the tool's reply. The answer is 8.`: "8", `{"answer": "She had 3. She got 4, so 7."}`: "7",
			`{"answer": 1} Sorry: {"answer": 2}`: "2", `{"answer": [3, 4]}`: notPlain, `{"answer": [3]}`: "3", `{"answer": 1,200}`: "1200",
			`{"answer": {"value": 4, "sure": 0.8}}`: "4", `{"output": 4, "sure": 0.8}`: "4", `{"solution": "Add the 2 to the 3", "n": 5}`: "5",
			`{"reasoning": "so the answer is 3, unless`: "",
		},
		"XML": {
			"<answer>\n8\n</answer><why>The answer is 9 without tax</why>": "8", `<result unit="kg">2</result> of 5`: "2",
			"Use <answer>...</answer>. The answer is 4.": "4", "<answer></answer> 4": "", "<reasoning>2 and 3</reasoning>\n<answer>5": "5",
			"<reasoning>So the answer is 5, but": "", `<answer>It is \boxed{6} of 9</answer>`: "6",
		},
		"DSPy":     {"[[ ## answer ## ]]\n3\n[[ ## note ## ]]\nThe answer is 4 if not.": "3", "[[ ## answer ## ]]\nnone\n[[ ## n ## ]] 4": ""},
		"thinking": {"◁think▷The answer is 3": "", "<seed:think>3</seed:think>4": "4", "<|START_THINKING|>It is 3": ""},
	})
}

func TestANamedFieldIsAllThatIsRead(t *testing.T) {
	for field, cases := range map[string]map[string]string{
		"sum_total": {
			`{"sumTotal": 4, "answer": 5}`: "4", "<sum_total>4</sum_total> 5": "4", "[[ ## sum_total ## ]] 4 [[ ## answer ## ]] 5": "4",
			"**Sum total:** 4\nAnswer: 5": "4", "The answer is 5.": "", `{"answer": 5}`: "",
		},
		"b.n": {`{"a": {"n": 1}, "b": {"n": 2}, "n": 3}`: "2"},
	} {
		g := gold(t, "0")
		g.Field = field
		checkAnswers(t, g, map[string]map[string]string{field: cases})
	}
}

func TestACutOffAnswerIsNone(t *testing.T) {
	for text, cases := range map[string]map[string]bool{
		"12": {
			`{"answer": 12`: false, `{"answer": 12, "why": "as`: true, "<answer>12": false, "[[ ## answer ## ]]\n12": false,
			"[[ ## reasoning ## ]]\nThe answer is 12, unless": false,
		},
		"x + 1": {`\boxed{x + 1`: false, `\boxed{x + 1} since`: true, "The answer is x + 1": false, "The answer is x + 1. To": true},
	} {
		for reply, want := range cases {
			g := gold(t, text)
			if a, _ := g.Find(reply, Ending{Truncated: true}); g.Accepts(a) != want {
				t.Errorf("%q gives %q", reply, a.Text)
			}
		}
	}
}

func TestFormulasAndWordsInReplies(t *testing.T) {
	for text, verdicts := range map[string]map[bool][]string{
		`\frac{\sqrt5}{2}`: {
			true: {
				`The answer is $\frac12\sqrt5$, as 2 checks show.`, "Final answer:\n\\[\n\\sqrt{5/4}\n\\]\nBy step 3.", "#### √5/2", `{"answer": "\\sqrt{5}/2"}`,
				`So the side is \(\sqrt{5}/2\), which is the value of $x$.`, "The answer is sqrt(5)/2 (about 1.118).", `\fbox{$\sqrt5/2$}`,
				`\boxed{\sqrt5/2}. Our answer is consistent with $x > 1$.`, "A: Let x be 2. Then it halves.\nWe get **√5/2**.", "答案是 √5/2。验算 3",
			},
			false: {`\boxed{\sqrt5/2}. No, the answer is 3.`, `The answer is not $\sqrt5/2$.`, `\boxed{1} or \boxed{\sqrt5/2}`, `<think>\boxed{\sqrt5/2}`, ""},
		},
		"ab + 2": {true: {"The answer is 2 + ab.", "It is a*b + 2 in all"}, false: {"The answer is 2.", "The answer is ab + 2 or 3."}},
		"2, 6": {
			true:  {`$x = \boxed{6}$ and $x = \boxed{2}$`, "The answers are 6 and 2.", "So x = 2 or x = 6.", `One is \boxed{2}, while the other is \boxed{6}.`},
			false: {`\boxed{6}`, "The answer is 2.6.", "The answer is 2, 6 and 7."},
		},
		`8 \text{ cm}`: {true: {"It is 8 cm long.", "The answer is 8."}, false: {"The answer is 8 inches."}},
		"north": {
			true:  {"North.", "After 3 turns she faces north.", "The answer is north, because 450 is 90.", "It points **north** now.", `{"answer": "North"}`},
			false: {"She does not face north.", "The answer is south or north.", "The answer is north or south.", "It is north. No, south.", `\boxed{\text{north east}}`},
		},
		"St. Ives": {true: {"The answer is St. Ives."}, false: {"The answer is St. Just."}},
	} {
		g := gold(t, text)
		for want, replies := range verdicts {
			for _, reply := range replies {
				if a, _ := g.Find(reply, Ending{}); g.Accepts(a) != want {
					t.Errorf("gold %s: %q gives %q", text, reply, a.Text)
				}
			}
		}
	}
}

// hostileReplies repeat each kind of opening n times.
func hostileReplies(n int) []string {
	replies := []string{`\boxed{` + strings.Repeat("{", n) + "2" + strings.Repeat("}", n+1)}
	for _, opening := range []string{
		"{", `\boxed{`, `\boxed{2}, `, `{"a":`, `{"a":[`, `{"answer":"`, "<a>", "<answer>", "[[ ## answer ## ]]", "$", `\[ `, "2,", "2 or ",
		"The answer is ", "答案是", "\nAnswer: x", "²", "not 2 ", `\begin{`, "x \n\n", "1.250 ", `{"result":2}`, "2万", `{"answer":1}`,
	} {
		replies = append(replies, strings.Repeat(opening, n))
	}
	return replies
}

func TestHostileRepliesAreWrong(t *testing.T) {
	const n = 10000
	for _, reply := range hostileReplies(n) {
		for _, g := range []Gold{gold(t, "7"), gold(t, "B"), gold(t, "7y"), gold(t, "7, 8"), gold(t, "east")} {
			if a, _ := g.Find(reply, Ending{}); g.Accepts(a) {
				t.Errorf("%.30q is %s", reply, g.Text)
			}
		}
		if g, err := ParseGold(reply, "", nil); err == nil && g.Text == "" {
			t.Errorf("%.30q is an empty gold", reply)
		}
	}
}
