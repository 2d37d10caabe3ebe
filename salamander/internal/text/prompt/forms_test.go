package prompt

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func only(players ...int) func(int) bool {
	return func(i int) bool { return slices.Contains(players, i) }
}

func but(player int) func(int) bool { return func(i int) bool { return i != player } }

func read(t *testing.T, text, players string) *Demo {
	t.Helper()
	d, err := Parse(text, players)
	if err == nil {
		d, err = d.WithSystem("", players)
	}
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestATemplateIsSentAsItIs(t *testing.T) {
	const shot = "Q: Two?\nA: 1 + 1 = 2."
	for text, shots := range map[string]int{
		shot + "\nQ: {question}\nA:":                                                                            1,
		shot + "\n\n\n\nQ: Now: {question}\nA:":                                                                 1,
		shot + "\n\nYour turn.\nQ: {question}\nA:":                                                              1,
		shot + "\n\nSolve this one:\n\n{question}":                                                              1,
		shot + "\n\nSolve \"{question}\" in the same way.":                                                      1,
		"Problem:\n{question}\n\nPut it in \\boxed{}, \\text{input}.":                                           0,
		"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n":                                       0,
		"Be exact.\n{question}":                                                                                 0,
		"<shot id=\"1\">\n" + shot + "\n</shot>\n<task>{question}</task>":                                       1,
		"<problem>Two?</problem>\n<work>1 + 1 = 2.</work>\n<result>2</result>\n\n<problem>{question}</problem>": 1,
	} {
		d := read(t, text, Auto)
		if got := d.Prompt(all, Slot); got != text || len(d.Shots) != shots || len(d.Players) != shots {
			t.Errorf("%q has %d shots and %q, and is sent as %q", text, len(d.Shots), d.PlayerTexts(), got)
		}
		if back := read(t, d.PlainText(), Auto); back.Prompt(all, Slot) != text {
			t.Errorf("%q is written as %q", text, d.PlainText())
		}
	}
}

// Each text is sent without its second shot, and with no shot.
func TestWhatBelongsToAShot(t *testing.T) {
	const one, two = "Q: One?\nA: 1 + 0 = 1. The answer is 1.\n", "Q: Two?\nA: 1 + 1 = 2. The answer is 2.\n"
	const ask = "Q: NEW\nA:"
	tagged := func(q string) string {
		return "<example>\n<input>" + q + "</input>\n<output>1 + 1 = 2</output>\n</example>\n"
	}
	for name, c := range map[string]struct{ top, first, second, end, asked string }{
		"context":   {"Read.\n\n", "Passage: a\n\n" + one + "\n", "Passage: 3 * 3 = 9\n\n" + two, "", ask},
		"any name":  {"", "Kontext: a\n" + one + "\n", "Kontext: 3 * 3 = 9\nb\n" + two, "", ask},
		"table":     {"Read.\n\n", "| a | b |\n| 1 | 2 |\n\n" + one + "\n", "| c | d |\n| 3 | 4 |\n\n" + two, "", ask},
		"passage":   {"Read.\n\n", "Ann has a fig.\n" + one + "\n", "Bo has 3 * 3 = 9.\n" + two, "", ask},
		"headers":   {"", "Example 1:\n" + one + "\n", "Example 2:\n" + two + "\n", "Now you:\nQ: {input}\nA:", "Now you:\n" + ask},
		"afterword": {"", one + "\n", two + "\n", "Guess.\n\nQ: {input}\nA:", "Guess.\n\n" + ask},
		"no slot":   {"", "Q: One?\nA: 1 + 0 = 1\n\n", "Q: Two?\nA: 1 + 1 = 2\n\n", "Rules:\n- Guess.\n", "Rules:\n- Guess.\n\n" + ask},
		"wrappers":  {"<examples>\n", "<example>\n" + one + "</example>\n", "<example>\n" + two + "</example>\n", "</examples>\n", "</examples>\n\n" + ask},
		"tags":      {"<examples>\n", tagged("One?"), tagged("Two?"), "</examples>\n", "</examples>\n\n<input>NEW</input>\n<output>"},
	} {
		text := c.top + c.first + c.second + c.end
		if got := read(t, text, Auto).PlayerTexts(); len(got) != 2 || got[1] != "1 + 1 = 2" {
			t.Errorf("%s: the players are %q", name, got)
		}
		d := read(t, text, Shots)
		if got := d.Prompt(only(0), "NEW"); got != c.top+c.first+c.asked {
			t.Errorf("%s: the first shot alone is %q", name, got)
		}
		if got := d.WithoutShots().Prompt(all, "NEW"); got != c.top+c.asked {
			t.Errorf("%s: no shots is %q", name, got)
		}
	}
}

func TestLabelsInAnyLanguage(t *testing.T) {
	for _, l := range []Layout{
		{"Вопрос: ", "\nПошаговый ответ: "}, {"問題：", "\n答え："}, {"Question : ", "\nRéponse étape par étape : "},
		{"**Pregunta:** ", "\n**Respuesta:** "}, {"### Soru\n", "\n### Cevap\n"}, {"প্রশ্ন: ", "\nউত্তর: "},
		{"Q: ", "\nA: Denken wir nach. "}, {"Swali: ", "\nJibu: Let's think step by step.\n"},
	} {
		text := "Hinweis: kurz.\n\n" + l.Before + "1?" + l.After + "1 + 0 = 1\nSchritt 2: gut\n\n" + l.Before + "2?" + l.After + "1 + 1 = 2\n"
		if d := read(t, text, Auto); d.Layout != l || len(d.Shots) != 2 || d.Slice(d.Shots[1].Answer) != "1 + 1 = 2" {
			t.Errorf("%q is read with %q and %d shots", l, d.Layout, len(d.Shots))
		}
	}
	if d := read(t, "Domanda: Due?\nRisposta: 1 + 1 = 2", Auto); d.Layout.After != "\nRisposta: " {
		t.Errorf("one shot has %q", d.Layout)
	}

	const rest = "\nVraag: Twee?\nUitwerking: 1 + 1 = 2\n\n"
	const three = "Tekst: a" + rest + "Tekst: b" + rest
	if _, err := Parse(three, Auto); err == nil || !strings.Contains(err.Error(), "--labels 'Vraag,Uitwerking'") {
		t.Errorf("three labels give %v", err)
	}
	d, err := ParseLabelled(three, Shots, "Vraag,Uitwerking")
	if err != nil || d.Slice(d.Players[1]) != "Tekst: b"+rest || d.Layout.Before != "Vraag: " {
		t.Errorf("with --labels: %+v, %v", d, err)
	}
	for _, labels := range []string{"Vraag", "Vraag,Antwoord", "Vraag,vraag"} {
		if _, err := ParseLabelled(three, Auto, labels); err == nil || !strings.Contains(err.Error(), "--labels") {
			t.Errorf("%q gives %v", labels, err)
		}
	}
}

func TestAQuestionIsNotTakenForItsWorking(t *testing.T) {
	for _, first := range []string{"Aufgabe 1) ", "Aufgabe 1. ", "1. "} {
		const rest = "Doppelt 4?\nWeg: 2 * 4 = 8\nErgebnis: 8\n\n"
		_, err := Parse(first+rest+strings.Replace(first, "1", "2", 1)+rest, Auto)
		if err == nil || !strings.Contains(err.Error(), "--labels") || first != "1. " && !strings.Contains(err.Error(), "'Aufgabe,Weg'") {
			t.Errorf("%q gives %v", first, err)
		}
	}
}

func TestRules(t *testing.T) {
	const shot = "Q: Two?\nA: 1 + 1 = 2\n\n"
	for text, want := range map[string][]string{
		"Do this:\n* Be brief,\n  and exact.\n* Then:\n  -\u00a0Check.\n\nThanks a lot.": {"* Be brief,\n  and exact.\n", "  -\u00a0Check.\n"},
		"# Task\nBe brief. Show your\nwork, e.g. sums.\n\nExamples:\n" + shot:            {"Be brief. ", "Show your\nwork, e.g. sums.\n"},
		"<rules>Be brief. Say the answer is N.</rules>":                                  {"Be brief. ", "Say the answer is N."},
		"请逐步思考。最后写出答案。\n":                                                                {"请逐步思考。", "最后写出答案。\n"},
		shot + "Q: {question}\nUse no words.\nA: Think hard.":                            {"Use no words.\n", "Think hard."},
		"Solve this {question} Be brief.":                                                {"Be brief."},
	} {
		d := read(t, text, Rules)
		if got := d.PlayerTexts(); !slices.Equal(got, want) {
			t.Errorf("%q has the rules %q", text, got)
		}
		for i, rule := range want {
			if got := d.Prompt(but(i), "NEW"); strings.Contains(got, strings.TrimSpace(rule)) || !strings.Contains(got, "NEW") {
				t.Errorf("without %q: %q", rule, got)
			}
		}
	}

	d := read(t, "Be brief. Be exact.\n\n"+shot, "rules,expressions")
	d, err := d.WithSystem("1. Be kind.\n2. Be quick.", "rules,expressions")
	if err != nil || len(d.Players) != 5 || d.SystemPrompt(but(0)) != "2. Be quick." || d.Prompt(only(2), "") != "Be brief. \n\nQ: Two?\nA: \n\nQ: \nA:" {
		t.Errorf("%q, %q: %v", d.PlayerTexts(), d.Prompt(only(2), ""), err)
	}
	d, _ = Parse(shot, Rules)
	if _, err := d.WithSystem("", Rules); err == nil || !strings.Contains(err.Error(), "no rule") {
		t.Errorf("no rules give %v", err)
	}
	if _, err := Parse("- Be brief.", Auto); err == nil || !strings.Contains(err.Error(), "--players rules") {
		t.Errorf("rules alone give %v", err)
	}
}

func TestExpressionsAsTheWorldWritesThem(t *testing.T) {
	for answer, want := range map[string][]string{
		"Das sind 4 · 1,25 = 5 Euro, also 1.250,50 - 0,5 = 1.250.":                                 {"4 · 1,25 = 5", "1.250,50 - 0,5 = 1.250"},
		"Also 18 : 6 = 3 und (2 + 4) : 3 = 2.":                                                     {"18 : 6 = 3", "(2 + 4) : 3 = 2"},
		"Étape 1 : 5 + 3 = 8":                                                                      {"5 + 3 = 8"},
		"On a 1 200 - 350 = 850. Puis 850 + 1\u202f000,5 = 1 850,5.":                               {"1 200 - 350 = 850", "850 + 1\u202f000,5 = 1 850,5"},
		"3 × 2,50 € = 7,50 €, 2 * 4 = **8** und ٢ × ٤ = ٨":                                         {"3 × 2,50 € = 7,50", "2 * 4 = **8**", "٢ × ٤ = ٨"},
		"def f():\n  a = (b * 4\n       + 2)\n  if a:\n    a -= 1\n  else:\n    a = 0\n  return a": {"  a = (b * 4\n       + 2)\n", "  if a:\n    a -= 1\n  else:\n    a = 0\n"},
		"1+2=3,3+4=7": {"1+2=3", "3+4=7"},
		"共有（３＋４）×２＝１４个，剩14－5＝9个。":                                                                          {"（３＋４）×２＝１４", "14－5＝9"},
		`{"why": "So:\n2 * 3 = 6\nand 6 + 1 = 7", "x = 1": 7}`:                                             {"2 * 3 = 6", "6 + 1 = 7"},
		"```python\nn = 4\nm = n * 2  # twice\nm += 1\nprint(m)\n```\n```output\n9\n```":                   {"m = n * 2  # twice\n", "m += 1\n"},
		"eggs = 16\nleft = eggs - 3\nans = left":                                                           {"left = eggs - 3\n"},
		"x = 3 + 4\ny = x * 2":                                                                             {"x = 3 + 4", "y = x * 2"},
		"\\begin{alignat}{2}\na &= \\begin{pmatrix}1\\\\2\\end{pmatrix} \\\\[2pt]\nb &= 3\n\\end{alignat}": {"a &= \\begin{pmatrix}1\\\\2\\end{pmatrix}", "b &= 3"},
	} {
		if got := read(t, "Q: q?\nA:\n"+answer, Auto).PlayerTexts(); !slices.Equal(got, want) {
			t.Errorf("%q has %q", answer, got)
		}
	}
}

func TestAbsenceKeepsTheForm(t *testing.T) {
	for _, c := range []struct{ players, answer, want string }{
		{Auto, "\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}", "\\begin{align}\n \\\\\n\\end{align}"},
		{Steps, `{"work": "Add them. It is 2.", "answer": "2"}`, `{"work": "", "answer": "2"}`},
		{Steps, "<work>Add them up.</work>\n<answer>2</answer>", "<work></work>\n<answer>2</answer>"},
		{Steps, "def f():\n    n = 0\n    for i in x:\n        n += i\n    return n", "def f():\n    return n"},
	} {
		if got := read(t, "Q: q?\nA:\n"+c.answer, c.players).Render(none); got != "Q: q?\nA:\n"+c.want {
			t.Errorf("%q leaves %q", c.answer, got)
		}
	}
	code := read(t, "Q: q?\nA:\ndef f():\n    n = 2 * 3\n    return n", Auto)
	if marked, _ := code.WithStandIns(Placeholder); !code.HasCode() || code.PlaysExpressions() || !strings.Contains(marked.Render(none), ":\n    …\n    return") {
		t.Errorf("code gives %q", marked.Render(none))
	}
}

func turnsOf(texts ...string) (turns []Turn) {
	roles := map[byte]string{'s': System, 'u': User, 'a': Assistant, 'd': "developer"}
	for _, text := range texts {
		turns = append(turns, Turn{Role: roles[text[0]], Content: text[2:]})
	}
	return turns
}

func TestAChatIsSentAsItIs(t *testing.T) {
	const q, a = "u Two?", "a 1 + 1 = 2"
	for name, c := range map[string]struct {
		turns []string
		added string
	}{
		"bare":       {[]string{"s  Be brief.\n", "u Two? \r\n", "a \n1 + 1 = 2\n\n"}, "{question}"},
		"alike":      {[]string{"u Ann has 1.\nHow many?", "a 1", "u Bo has 2.\nHow many?", a}, "{question}"},
		"labelled":   {[]string{"u Be brief.\n\nQ: Two?\nA:", a}, "Q: {question}\nA:"},
		"framed":     {[]string{"u Frage: Eins?\nKurz!", "a 1", "u Frage: Zwei?\nKurz!", a}, "Frage: {question}\nKurz!"},
		"slot":       {[]string{"d Be brief.", q, a, "u  Now {question}\n"}, ""},
		"extra":      {[]string{"s One.", "s Two.", "u Hello.", q, a, "s Go on.", "u {question}"}, ""},
		"in system":  {[]string{"s Like this:\nQ: Two?\nA: 1 + 1 = 2", "u {question}"}, ""},
		"in the one": {[]string{"s Be brief.", "u Q: Two?\nA: 1 + 1 = 2\n\nQ: {question}\nA: "}, ""},
	} {
		turns := turnsOf(c.turns...)
		d, err := ParseChat(turns, Auto, "")
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if c.added != "" {
			turns = append(turns, Turn{Role: User, Content: c.added})
		}
		if got := d.Chat(all, Slot); !reflect.DeepEqual(got, turns) || !slices.Equal(d.PlayerTexts(), []string{"1 + 1 = 2"}) {
			t.Errorf("%s has %q, and is sent as %q", name, d.PlayerTexts(), got)
		}
		if got := d.Chat(none, Slot); len(got) != len(turns) {
			t.Errorf("%s loses a turn with its expression: %q", name, got)
		}
	}
}

func TestPlayersOfAChat(t *testing.T) {
	turns := turnsOf("s Be [[very ]]brief.", "u One?", "a 1 + 0 = 1", "u Two?", "a 1 + 1 = 2", "u {question}\n[[Use no words.]]")
	for _, c := range []struct {
		players string
		present func(int) bool
		want    []Turn
	}{
		{Auto, none, turnsOf("s Be brief.", "u One?", "a 1 + 0 = 1", "u Two?", "a 1 + 1 = 2", "u NEW\n")},
		{Shots, only(1), turnsOf("s Be very brief.", "u Two?", "a 1 + 1 = 2", "u NEW\nUse no words.")},
		{"rules,shots", only(1, 3), turnsOf("u One?", "a 1 + 0 = 1", "u NEW\nUse no words.")},
	} {
		d, err := ParseChat(turns, c.players, "")
		if err != nil {
			t.Fatal(err)
		}
		if got := d.Chat(c.present, "NEW"); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %q", c.players, got)
		}
		if got := d.WithoutShots().Chat(all, "NEW"); !reflect.DeepEqual(got, turnsOf("s Be very brief.", "u NEW\nUse no words.")) {
			t.Errorf("%s without shots: %q", c.players, got)
		}
	}
	for want, turns := range map[string][]Turn{
		"no answer":     turnsOf("u Two?", "a 2", "u What is \\frac{ab}{2}?"),
		"follows":       turnsOf("u {question}", "a Sure"),
		"holds the pla": turnsOf("u Two?", "a 2", "u [[Do {question}]]"),
	} {
		if _, err := ParseChat(turns, Auto, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", turns, err)
		}
	}
}

func FuzzChat(f *testing.F) {
	f.Add("Be [[kind]].", "Q: Two?\nA:", "1 + 1 = 2", "Q: {question}\n- Be brief.", uint8(0))
	f.Add("<question>a</question><answer>1+1=2</answer>", "a", "def f():\n  x = a*b", "{x}", uint8(9))
	f.Fuzz(func(t *testing.T, system, question, answer, last string, how uint8) {
		turns := turnsOf("s "+system, "u "+question, "a "+answer, "u "+last)
		if how&8 != 0 {
			turns = slices.Delete(turns, 1, 3)
		}
		players := []string{Auto, Expressions, "rules,steps", Shots}[how&3]
		for _, parse := range []func() (*Demo, error){
			func() (*Demo, error) { return ParseChat(turns, players, "") },
			func() (*Demo, error) { return Parse(system+"\n"+question+"\n"+answer+"\n"+last, players) },
		} {
			d, err := parse()
			if err != nil {
				continue
			}
			d.Prompt(none, "")
			d.Turns(none, "")
			d.Chat(none, "")
			d.WithoutShots().Prompt(all, "")
			got := d.Chat(all, "")
			if players == Expressions && got != nil && !reflect.DeepEqual(got[:len(got)-1], turns[:len(turns)-1]) {
				t.Errorf("%q is sent as %q", turns, got)
			}
		}
	})
}
