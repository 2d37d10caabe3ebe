package answer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/symbolic"
)

var (
	bareLetter  = regexp.MustCompile(`^\(? ?([A-Ja-j]) ?[).]?$`)
	plainDigits = regexp.MustCompile(`^-?\d{1,15}(?:\.\d{1,20})?$`)
	// An option as a solution in LaTeX names it: "C" or "\text{(C)}".
	texLetter = regexp.MustCompile(`^(?:\\(?:text|textbf|mathrm|mathbf) ?\{ ?)?\(?([A-H])\)? ?\}?$`)
	// What a spreadsheet or a data frame puts where it has no value.
	missing = regexp.MustCompile(`(?i)^(?:#[a-z/0]+[!?]?|err:\d+|n/a|nan|null|<na>|tbd|todo|[^\pL\pN∞∅]*)$`)
)

// ParseGold reads a bare answer or a whole solution. An empty kind is inferred: an option if there are choices or
// the text is a letter, a number if it is a plain one, and else math. [Gold.Written] is its inverse.
func ParseGold(text, kind string, choices []string) (Gold, error) {
	text = strings.TrimSpace(text)
	switch {
	case kind == Choice || kind == "" && (len(choices) > 0 || bareLetter.MatchString(text)):
		return choiceGold(text, choices)
	case plainDigits.MatchString(text) && (kind == "" || kind == Number): // most golds, which need no search
		return Gold{Answer: Answer{End: len(text)}.worth(parse(text), true), Kind: Number}, nil
	case kind != Math && kind != Number && kind != "":
		return Gold{}, fmt.Errorf("unknown kind %q: use number, choice or math", kind)
	}
	if g, ok := measureGold(text); ok && kind != Math {
		return g, nil
	}
	if kind == Number {
		return numberGold(text)
	}
	if g, ok := dateGold(text); ok {
		return g, nil
	}
	g, err := inferGold(text, kind)
	if err != nil || g.Kind != Math || kind == Math {
		return g, err
	}
	// Outside a box, a text may be taken for something else, as "e" would be for an option.
	for _, stored := range []string{g.Text, `\boxed{` + g.Text + "}"} {
		if (stored == text || g.isReadFrom(stored)) && g.isStatedBy(stored) {
			g.Text = stored
			return g, nil
		}
	}
	return Gold{}, fmt.Errorf("the answer in %.60q cannot be told from the text around it; give it alone", text)
}

func (g Gold) isReadFrom(text string) bool {
	again, err := inferGold(text, "")
	return err == nil && again.Kind == Math && again.Text == g.Text && !bareLetter.MatchString(text)
}

// isStatedBy reports whether a text would be right as a reply's answer.
func (g Gold) isStatedBy(text string) bool {
	stated, _ := g.Find("The answer is "+text+".", Ending{})
	return g.Accepts(stated)
}

// choiceGold takes a text as an option's letter, else as an option's own text, else as it would a reply.
func choiceGold(text string, choices []string) (Gold, error) {
	g := Gold{Kind: Choice, choices: choices}
	var found bool
	if m := bareLetter.FindStringSubmatch(text); m != nil {
		g.Text = strings.ToUpper(m[1])
		found = g.offers(g.Answer)
	} else if i := slices.Index(choices, text); i >= 0 {
		g.Text, found = optionLetter(i), true
	} else {
		g.Answer, found = g.Find(text, Ending{})
	}
	if !found {
		return g, fmt.Errorf("no choice found in the answer %.60q", text)
	}
	return g, nil
}

func numberGold(text string) (Gold, error) {
	g := Gold{Kind: Number}
	var found bool
	g.Answer, found = g.Find(text, Ending{})
	if whole := folded(text, 0); found && !hasProse(whole.text) && !strings.ContainsAny(text, "=#\n") {
		a, _ := boxedNumber(whole.text, 0, len(whole.text))
		g.Answer, found = whole.place(a), a.Text != ""
	}
	plain := folded(text, 0)
	g.unit = unitOf(plain.text, Gold{Kind: Number}.findBeforeQuestion(plain.text, Ending{}))
	if g.Text == notPlain {
		return g, fmt.Errorf("the answer in %.60q is symbolic; give it the kind math, or none", text)
	}
	if !found {
		return g, fmt.Errorf("no number found in the answer %.60q", text)
	}
	return g, nil
}

// inferGold finds the answer in a text, and unless kind is Math, chooses its kind.
func inferGold(text, kind string) (Gold, error) {
	from, _ := Visible(text)
	plain := folded(text, from)
	final, place := finalPart(plain.text)
	value := symbolic.Parse(final.Text)
	if m := texLetter.FindStringSubmatch(final.Text); m != nil && (kind == "" || final.Text != m[1]) {
		return choiceGold(m[1], nil)
	}
	source := plain.place(final)
	isFormula := place == alone && value.IsMath() && math.IsNaN(value.Real()) && !strings.Contains(final.Text, "=")
	if kind == "" && !isFormula && !texMath.MatchString(text[source.Start:source.End]) {
		number, err := numberGold(text)
		if err == nil && place.meansNumber(final.Text, value, number.Answer) {
			return number, nil
		}
	}
	switch {
	case missing.MatchString(final.Text), value.IsWords() && len(strings.Fields(final.Text)) > mostWords:
		return Gold{}, fmt.Errorf("no number, formula or short phrase found in the answer %.60q", text)
	case len(final.Text) > symbolic.MaxBytes-len(`\boxed{}`):
		return Gold{}, fmt.Errorf("the answer %.60q is too long for a formula", final.Text)
	case closingBrace(final.Text+"}") != len(final.Text) || closingBrace(final.Text+" ") != len(final.Text)+1:
		return Gold{}, fmt.Errorf("the braces of the answer %.60q do not match", final.Text)
	}
	source.value, source.unscaled = value.Real(), value.Real()
	if value.IsMath() && !value.HasVariables() {
		source.unit = unitOf(final.Text, Answer{End: len(final.Text)})
	}
	return Gold{Answer: source, Kind: Math, math: value}, nil
}
