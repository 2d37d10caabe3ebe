package demofile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

const (
	shot  = "Q: Two?\nA: 1 + 1 = 2."
	plain = `{"question": "Six?", "answer": 6}`
)

func parse(text, players string) (*prompt.Demo, error) {
	format := dataset.FormatOf("", text)
	if strings.HasPrefix(text, "name:") {
		format = dataset.YAML
	}
	return Reader{Players: players}.Parse(text, format)
}

// ask returns what a prompt's file sends for the first row of a file of problems. Each turn follows its role in brackets.
func ask(t *testing.T, text, rows string) (string, error) {
	t.Helper()
	d, err := parse(text, "")
	if err != nil {
		return "", err
	}
	path := filepath.Join(t.TempDir(), "rows")
	must(0, os.WriteFile(path, []byte(rows), 0o600))
	problems, err := dataset.Load(path, dataset.Reading{}, nil)
	if err != nil {
		return "", err
	}
	template := d.Template("")
	if err := template.Check(true); err != nil {
		return "", err
	}
	f, sent := problems[0].Fill(template), ""
	if d.Messages == nil {
		return f.Prompt(prompt.Everyone, f.Question), problems[0].Check(template)
	}
	for _, turn := range f.Chat(prompt.Everyone, f.Question) {
		sent += "(" + turn.Role + ")" + turn.Content
	}
	return sent, problems[0].Check(template)
}

func TestFieldsFillTheirPlaces(t *testing.T) {
	const passage = `{"passage": "Ann has 6.", "question": "How many?", "answer": 6, "to": "Bo"}`
	const options = `{"question": "Even?", "choices": ["3", "8"], "answer": "B"}`
	for _, c := range [][3]string{
		{"For {to}, {{to}}, {{ To }}, {{$to}}, {{ doc.to }}.\n{question}", passage, "For Bo, Bo, Bo, Bo, Bo.\nAnn has 6. How many?"},
		{"For ${to}: ${question}", passage, "For Bo: Ann has 6. How many?"},
		{"For %(to)s: %(question)s", passage, "For Bo: Ann has 6. How many?"},
		{"It costs ${price}. {question}", `{"price": 3, "question": "Two?", "answer": 6}`, "It costs $3. Two?"},
		{shot + "\n\nText: {context}\nQ: {question}\nA:", passage, shot + "\n\nText: Ann has 6.\nQ: How many?\nA:"},
		{shot + "\n\nQ: {question}\nText: {passage}\nA:", passage, shot + "\n\nQ: How many?\nText: Ann has 6.\nA:"},
		{shot + "\n\nQ: {passage}\n{question}", passage, shot + "\n\nQ: Ann has 6.\nHow many?"},
		{"Write to {to}.\n\n" + shot, passage, "Write to Bo.\n\n" + shot + "\n\nQ: Ann has 6. How many?\nA:"},
		{"- Write to {to}.\n- Be brief.\n", passage, "- Write to Bo.\n- Be brief.\n\nAnn has 6. How many?"},
		{shot + "\n\nQ: {question}\nAgain: {question}\nA:", plain, shot + "\n\nQ: Six?\nAgain: Six?\nA:"},
		{shot + "\n\nQ: {sum}\nA:", plain, shot + "\n\nQ: Six?\nA:"},
		{"Solve {question} as here.\n\n" + shot, plain, "Solve Six? as here.\n\n" + shot},

		// No column is a question.
		{"What is {a} plus {b}?\n", "a,b,expected\n2,3,5\n", "What is 2 plus 3?"},
		{shot + "\n\nQ: {sum}\nA:", "sum,label\n2 + 4,6\n", shot + "\n\nQ: 2 + 4\nA:"},
		{shot + "\n\nQ: Add {x} and {y}.\nA:", "x,y,answer\n2,3,5\n", shot + "\n\nQ: Add 2 and 3.\nA:"},
		{shot + "\n\nTitle: {title}\n\nBody: {body}\nKind:", "title,body,expected_kind\nT,B,spam\n", shot + "\n\nTitle: T\n\nBody: B\nKind:"},
		{"Hi {Full Name} of {shop.town}", `{"Full Name": "Al B", "shop": {"town": "Ulm"}, "gold": 1}`, "Hi Al B of Ulm"},
		{"{{ note }}|{{ more }}", `{"note": "{more} {{more}}", "more": null, "gold": 1}`, "{more} {{more}}|"},

		{"{question}\nA. {A}\nB. {B}", options, "Even?\nA. 3\nB. 8"},
		{"{question}\n1st {choices[0]}, 2nd {choices[1]}", options, "Even?\n1st 3, 2nd 8"},
		{"{question}\nPick from:\n{options}", options, "Even?\nPick from:\n(A) 3\n(B) 8"},
		{"{question}", "question,A,B,C,answer\nEven?,3,8,nan,B\n", "Even?\nAnswer Choices: (A) 3 (B) 8"},
		{"{question}", "question,A,B,C,answer\nEven?,3,8,<NA>,B\n", "Even?\nAnswer Choices: (A) 3 (B) 8"},
		{"{question}\nA. {A}\nB. {B}\nC. {C}\nD. {D}\nPick.", options, "Even?\nA. 3\nB. 8\nPick."},
		{"{question} (a) {option_a} (b) {option_b} (c) {option_c}", "question,option_a,option_b,option_c,answer\nEven?,3,8,,B\n", "Even? (a) 3 (b) 8"},
		{"{question} Let b be {b}.", `{"question": "Twice b?", "b": 3, "answer": 6}`, "Twice b? Let b be 3."},

		// Braces that are text.
		{`\boxed{answer}, x^{to}, \frac{to}{to}, {"to": {"a": 1}}, {number}, {answer}. {question}`, plain,
			`\boxed{answer}, x^{to}, \frac{to}{to}, {"to": {"a": 1}}, {number}, {answer}. Six?`},
		{"Use the format 'City: {city}'.\n{question}", plain, "Use the format 'City: {city}'.\nSix?"},
		{"Question: {question}\nAnswer: {answer}\n\nQuestion: {question}\nAnswer:", plain,
			"Question: {question}\nAnswer: {answer}\n\nQuestion: Six?\nAnswer:"},
		{"Q: Sets?\nA: {a}, {B} and print(f\"{to}\"): 1 + 1 = 2", options,
			"Q: Sets?\nA: {a}, {B} and print(f\"{to}\"): 1 + 1 = 2\n\nQ: Even?\nAnswer Choices: (A) 3 (B) 8\nA:"},
		{`Say \boxed{{\frac{{1}}{{2}}}}, {{"n": {{town}}}} to {to}. {question}`, passage,
			`Say \boxed{\frac{1}{2}}, {"n": {town}} to Bo. Ann has 6. How many?`},
		{`Say \boxed{x^{{2}}}. {question}`, plain, `Say \boxed{x^{{2}}}. Six?`},
		{`Halve \frac{{{a}}}{{{b}}}, {to}.`, "a,b,to,answer\n1,2,Bo,0.25\n", `Halve \frac{1}{2}, Bo.`},

		// Any message.
		{`[{"role": "system", "content": "To {{to}}: {{passage}}"}, {"role": "user", "content": "{{message}}"}]`,
			`{"to": "Bo", "passage": "P.", "message": "M?", "answer": 1}`, "(system)To Bo: P.(user)M?"},
		{`[{"role": "system", "content": "Solve {question}"}, {"role": "user", "content": "Go."}]`, plain, "(system)Solve Six?(user)Go."},
		{`[{"role": "user", "content": "Two?"}, {"role": "assistant", "content": "2"}, {"role": "user", "content": "{x1} + {x2}"}]`,
			"x1,x2,answer\n2,3,5\n", "(user)Two?(assistant)2(user)2 + 3"},
		{`[{"role": "user", "content": "Two?"}, {"role": "assistant", "content": "2"}, {"role": "user", "content": "{question}"},
		   {"role": "user", "content": "Think."}]`, plain, "(user)Two?(assistant)2(user)Six?(user)Think."},
		{"# system:\nBe {to}.\n# user:\nTwo?\n# assistant:\n2\n# user:\n{{question}}\n", passage,
			"(system)Be Bo.(user)Two?(assistant)2(user)Ann has 6. How many?"},
		{"# A licence\n---\nmodel: m\n---\n{{role \"system\"}}\nBe brief.\n{{role \"user\"}}\n{{question}}", plain, "(system)Be brief.(user)Six?"},
		{"System: Be brief.\nUser: {question}\n", plain, "(system)Be brief.(user)Six?"},
		{"System: Be brief.\nUser: {question}\nAssistant:", plain, "System: Be brief.\nUser: Six?\nAssistant:"},
		{"---\ntitle: Sums\n---\n" + shot, plain, shot + "\n\nQ: Six?\nA:"},
		{"---\n" + shot + "\n---\n\nQ: {question}\nA:", plain, "---\n" + shot + "\n---\n\nQ: Six?\nA:"},
		{"### System:\nBe brief.\n### User:\n{question}\n### Assistant:", plain, "### System:\nBe brief.\n### User:\nSix?\n### Assistant:"},
	} {
		if got, err := ask(t, c[0], c[1]); got != c[2] || err != nil {
			t.Errorf("%q with %s\nsends %q, %v\n want %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestWhatCannotBeSentAsMeantIsAnError(t *testing.T) {
	for _, c := range [][3]string{
		{"For {{ name }}: {{question}}", plain, "{{ name }}, and no field has that name, among answer, question"},
		{"For {{name}}: {question}", plain, "{{name}}"},
		{"Reply in {language}.\n\n" + shot, plain, "{language}"},
		{"{title} by {author}\nIs it good?", `{"title": "T", "question": "Six?", "answer": 6}`, "{author}"},
		{"It is {expected}. {question}", `{"question": "Six?", "expected": 6}`, "give the answer away"},
		{"See {qa}. {question}", `{"qa": {"question": "Six?", "answer": 6}}`, "give the answer away"},
		{"Question: {question}\nAnswer: {answer}", plain, "the answer is never sent"},
		{shot, `{"setup": "A pen costs 2.", "question": "Three?", "answer": 6}`, `--columns context=setup`},
		{shot, `{"lead": "Pens cost 2 each", "question": "Three?", "answer": 6}`, `"lead"`},
		{shot, `{"image": "a.png", "question": "Three?", "answer": 6}`, `--where image=`},
		{shot, "ticket,label\nHelp,urgent\n", "--columns question=FIELD"},
		{shot + "\n\nQ: {topic}\nA:", `{"topic": "sums", "question": "Six?", "answer": 6}`, "no place for the question"},
		{"{question}\n{A}\n{B}", `{"question": "Even?", "choices": ["3", "5", "8"], "answer": "C"}`, "2 of the 3 options"},
		{"Text: {}\nQuestion: {}\nAnswer:", plain, "names no field"},
		{"- Know {$} well.\n- Be brief.", plain, "names no field"},
		{"{% if hint %}{{hint}}{% endif %}{{question}}", plain, "{% if hint %}"},
		{"{{#each shots}}x{{/each}} {{question}}", plain, "{{#each shots}}"},
		{"Solve {{ question | trim }}", plain, "only plain fields"},
		{"End like [[7]].\n\n" + shot, plain, "--players expressions"},
		{"Q: q?\nA: [[let a]] [[let b]] [[let c]]", plain, "--players marked"},
		{"<|im_start|>user\nQ: Two?<|im_end|>\n<|im_start|>assistant\n1 + 1 = 2", plain, "chat template's tokens"},
		{"[INST] {question} [/INST]", plain, "--api completions"},
		{"```text\n" + shot + "\n```\n", plain, "Markdown code fence"},
		{shot, "```json\n" + plain + "\n```\n", "Markdown code fence"},
		{`{"prefix": "Be brief.", "examples": [{"question": "Two?", "answer": "2"}]}`, plain, "save its template as a text file"},
		{"name: n\ntemplate: 'Q: {question}'", plain, "save its template as a text file"},
		{"import os\n\nPROMPT = \"\"\"Solve.\n{question}\"\"\"\n", plain, "save its template as a text file"},
		{"title = \"Sums\"\ntext = \"\"\"\n{question}\n\"\"\"\n", plain, "save its template as a text file"},
		{"+++\ntitle = \"Sums\"\n+++\n{question}", plain, "save its template as a text file"},
		{`[["system", "Be brief."], ["human", "{question}"]]`, plain, "JSON list of messages"},
		{`[{"role": "user", "content": "If $x \neq y$: {question}"}]`, plain, "must be doubled"},
		{`[{"role": "user", "content": "Find $\nabla f$: {question}"}]`, plain, "must be doubled"},
		{"Review: {review}\nTone:", "review,Its tone\nFine.,warm\n", `no answer: want an "answer" field with text or a number, among Its tone, review`},
		{shot, `{"Lead In": "A pen costs 2.", "question": "Three?", "answer": 6}`, `write {Lead In}`},
		{"name: n\nteam: maths\nmessages: [{role: user, content: '{question}'}]", plain, "the file has team"},
		{`[{"role": "user", "content": "2 \times 3? {question}"}]`, plain, "must be doubled"},
		{"[{\"role\": \"user\",\n\"content\": \"\\sqrt 4? {question}\"}]", plain, "line 2: bad JSON"},
		{shot, `{"question": "Halve \frac{1}{2}", "answer": 0.25}`, "must be doubled"},
		{shot, "[\n{\"question\": \"Six?\",\n\"answer\" 6}]", "line 3: bad JSON"},
		{shot, "question,answer\n,6\n", `"question" is empty`},
	} {
		if got, err := ask(t, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q with %s\nsends %q, %v\n want %q", c[0], c[1], got, err, c[2])
		}
	}
}

func TestStructureIsNoShotAndDataIsNoRule(t *testing.T) {
	for text, want := range map[string][]string{
		"## Input\nA sum for grade 5.\n\n## Output\n- Be brief.\n- Be right.\n":           {"- Be brief.\n", "- Be right.\n"},
		"# Input\nA sum.\n# Output\n- Be brief.\n- Use {lang}.\n# Shots\n\n" + shot:       {"- Be brief.\n", "- Use {lang}.\n", shot},
		"### Problem\nTwo?\n### Solution\n1 + 1 = 2":                                      {"### Problem\nTwo?\n### Solution\n1 + 1 = 2"},
		"## Shots\n\n" + shot + "\n\n## Task\n\nQ: The order is this: {order}\n\n{q}\nA:": {shot + "\n\n"},
		"Be brief.\nThe order is this: {order}\n{question}":                               {"Be brief.\n"},
	} {
		if d, err := parse(text, "shots,rules"); err != nil || !slices.Equal(d.PlayerTexts(), want) {
			t.Errorf("%q has %+v, %v", text, d, err)
		}
	}
}

func TestSettingsOfOtherToolsBecomeARequests(t *testing.T) {
	for _, text := range []string{
		"---\nname: n\nmodel:\n  api: chat\n  parameters: {max_tokens: 9, top_p: 0.5}\n---\nuser:\n{{question}}",
		"---\nslug: sums\nmetadata: {team: maths}\nmax_tokens: 9\ntop_p: 0.5\n---\n{{question}}",
		"name: n\nmodel: {provider: p, params: {max_tokens: 9, top_p: 0.5}}\nmessages: [{role: user, content: '{x}'}]",
		"---\nmodel: m\nconfig: {maxOutputTokens: 9, topP: 0.5}\n---\n{{question}}",
		"name: n\nmodelParameters: {maxTokens: 9, topP: 0.5}\nevaluators: []\nmessages: [{role: user, content: '{{input}}'}]",
	} {
		if got := encode("", must(parse(text, "")).Settings); got != `{"max_tokens":9,"body":{"top_p":0.5}}`+"\n" {
			t.Errorf("%q has the settings %s", text, got)
		}
	}
}

func TestNoStopStringCutsAnAnswer(t *testing.T) {
	for text, want := range map[string]string{
		"###\nQ: Two?\nA: 2\n#### 2\n\n###\nQ: One?\nA: 1\n#### 1":     "\n###\nQ:",
		"###\nQ: Two?\nA: 2\n\n###\nQ: One?\nA: 1":                     "\n###",
		"--\nQ: Two?\nA: 1 + 1\n-- so 2\n\n--\nQ: One?\nA: 1\n-- so 1": "\n--\nQ:",
		shot + "\n\nQ: {context} {question}\nA:":                       "\nQ:",
	} {
		if got := must(parse(text, "")).Stop(); got != want {
			t.Errorf("%q stops at %q", text, got)
		}
	}
}

func TestATemplateIsWrittenAsItWasRead(t *testing.T) {
	for _, text := range []string{
		shot + "\n\nQ: {{ review }}\nA:",
		`Say \boxed{{}} and {{town}} to {name}.` + "\n\n" + shot + "\n\nQ: {question}\nA:",
		"What is {a} plus {b}?",
	} {
		d := must(parse(text, ""))
		if got := d.PlainText(); got != text {
			t.Errorf("%q is written as %q", text, got)
		}
		if got := Chat(must(parse(Chat(d), ""))); got != Chat(d) {
			t.Errorf("%s is written again as %s", Chat(d), got)
		}
	}
}
