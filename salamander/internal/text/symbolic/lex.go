package symbolic

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind int

const (
	end kind = iota
	numeral
	letter
	word
	symbol // an operator, bracket, function or command
)

type token struct {
	kind   kind
	text   string
	spaced bool // a space comes before it
}

type lexer struct {
	reading
	rest     string
	tokens   []token
	spaced   bool
	braces   []bool // for each open brace, whether it is that of \text or the like
	inText   int    // how many of those are open
	brackets int    // how many are open
}

func (r reading) lex(text string) []token {
	l := lexer{reading: r, rest: text}
	for l.rest != "" {
		l.next()
	}
	for l.last().text == "." {
		l.tokens = l.tokens[:len(l.tokens)-1]
	}
	return withoutOptionLabel(l.tokens)
}

// withoutOptionLabel drops the "(B)" of "(B) 12".
func withoutOptionLabel(t []token) []token {
	if len(t) > 3 && t[0].text == "(" && t[2].text == ")" && t[3].kind == numeral &&
		len(t[1].text) == 1 && strings.Contains("ABCDE", t[1].text) {
		return t[3:]
	}
	return t
}

func (l *lexer) last() token {
	if len(l.tokens) == 0 {
		return token{}
	}
	return l.tokens[len(l.tokens)-1]
}

func (l *lexer) emit(k kind, text string) {
	l.tokens = append(l.tokens, token{k, text, l.spaced})
	l.spaced = false
}

func (l *lexer) cut(n int) string {
	taken := l.rest[:n]
	l.rest = l.rest[n:]
	return taken
}

var degreeSign = regexp.MustCompile(`^\^ ?(?:\\circ|\{ ?(?:\\circ|°) ?\})`)

func (l *lexer) next() {
	r, size := utf8.DecodeRuneInString(l.rest)
	switch {
	case unicode.IsSpace(r) || r == '~':
		l.cut(size)
		l.spaced = true
	case startsWithDigit(l.rest) || r == '.' && plainNumeral.FindString(l.rest) != "":
		l.numeral()
	case r == '\\' && len(l.rest) > 1:
		l.command()
	case unicode.IsLetter(r) && !isGreek(r):
		l.letters()
	case r == '^' && degreeSign.MatchString(l.rest):
		l.cut(len(degreeSign.FindString(l.rest)))
		l.emit(symbol, "°")
	case r == '{':
		l.braces = append(l.braces, false)
		l.sign(l.cut(1))
	case r == '}':
		l.closeBrace()
	case len(l.rest) > 1 && synonyms[l.rest[:2]] != "":
		l.sign(l.cut(2))
	default:
		l.sign(l.cut(size))
	}
}

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

func isGreek(r rune) bool { return unicode.Is(unicode.Greek, r) }

func (l *lexer) closeBrace() {
	l.cut(1)
	n := len(l.braces)
	endsText := n > 0 && l.braces[n-1]
	l.braces = l.braces[:max(0, n-1)]
	if endsText {
		l.inText--
	} else {
		l.sign("}")
	}
}

// sign emits a symbol, or a Greek letter, in its one spelling.
func (l *lexer) sign(text string) {
	if same, ok := synonyms[text]; ok {
		text = same
	}
	r, _ := utf8.DecodeRuneInString(text)
	switch {
	case ignored[text] || unicode.Is(unicode.Sc, r):
		return
	case isGreek(r):
		l.emit(letter, text)
		return
	case slices.Contains([]string{"(", "[", `\{`, "⟨"}, text):
		l.brackets++
	case slices.Contains([]string{")", "]", `\}`, "⟩"}, text):
		l.brackets--
	}
	l.emit(symbol, text)
}

var (
	commandName = regexp.MustCompile(`^\\(?:[a-zA-Z]+|(?s:.))`)
	// These have an argument that is part of their meaning.
	compound = regexp.MustCompile(`^\\(?:(?:begin|end)\{\w+\}|mathbb ?(?:\{\w\}|\w))`)
	columns  = regexp.MustCompile(`^ *\{[lcr| ]*\}`)
)

func (l *lexer) command() {
	if m := compound.FindString(l.rest); m != "" {
		l.sign(l.cut(len(m)))
		if m == `\begin{array}` {
			l.cut(len(columns.FindString(l.rest)))
		}
		return
	}
	name := l.cut(len(commandName.FindString(l.rest)))
	argument, braced := strings.CutPrefix(strings.TrimLeft(l.rest, " "), "{")
	switch {
	case spaces[name]:
		l.spaced = true
	case textStyles[name] && braced:
		l.rest = argument
		l.braces = append(l.braces, true)
		l.inText++
	case name == `\left` || name == `\right`:
		l.rest = strings.TrimPrefix(l.rest, ".")
	case functionNamed(name[1:]) != nil:
		l.emit(symbol, name[1:])
	default:
		l.sign(name)
	}
}

const groupMark = `(?:,\\! ?|\{,\}|\\[,! ]|[ \x{a0}\x{202f}\x{2009}])`

const decimals = `(?:(?:\.|\{,\})(?:\d*\\(?:overline|bar) ?(?:\{\d+\}|\d)|\d+))?(?:[eE][-+]?\d{1,4}\b)?`

var (
	plainNumeral = regexp.MustCompile(`^\d*` + decimals)
	texGrouped   = regexp.MustCompile(`^[1-9]\d{0,2}(?:` + groupMark + `\d{3})+` + decimals)
	commaGrouped = regexp.MustCompile(`^[1-9](?:\d{0,2}(?:,\d{3})+|\d?(?:,\d\d)+,\d{3})` + decimals)
	groupMarks   = strings.NewReplacer(
		"{,}", "", `\,`, "", `\!`, "", `\ `, "", ",", "", " ", "", "\u00a0", "", "\u202f", "", "\u2009", "")
)

func (l *lexer) numeral() {
	before := l.last().text
	if (before == "frac" || before == "binom") && startsWithDigit(l.rest) { // \frac12
		l.emit(numeral, l.cut(1))
		return
	}
	grouped := texGrouped.FindString(l.rest)
	// In "(1,200)" and "1,2,300" a comma parts items.
	inList := l.noThousands || l.brackets > 0 || before == "," && !l.spaced
	if grouped == "" && !inList {
		grouped = commaGrouped.FindString(l.rest)
	}
	after := strings.TrimPrefix(l.rest[len(grouped):], ",")
	if grouped != "" && !startsWithDigit(after) && before != "^" && before != "_" {
		l.emit(numeral, groupMarks.Replace(l.cut(len(grouped))))
		return
	}
	text := l.cut(len(plainNumeral.FindString(l.rest)))
	l.emit(numeral, strings.Replace(text, "{,}", ".", 1))
}

// The rest of "a.m." and "p.m.".
var clockSuffix = regexp.MustCompile(`^\.[mM]\b`)

// letters reads a run of them as a function's name, a word, or a product of variables.
func (l *lexer) letters() {
	n := strings.IndexFunc(l.rest, func(r rune) bool { return isGreek(r) || !unicode.IsLetter(r) && !unicode.IsMark(r) })
	if n < 0 {
		n = len(l.rest)
	}
	run := l.cut(n)
	switch {
	case len(run) == 1 && strings.Contains("aApP", run) && clockSuffix.MatchString(l.rest):
		l.emit(word, run+l.cut(len(".m"))[1:])
	case isName(run):
		l.sign(run)
	case l.isWord(run):
		l.emit(word, run)
	default:
		for i := range len(run) {
			l.emit(letter, run[i:i+1])
		}
	}
}

// spell joins tokens, without the braces around a single one.
func spell(tokens []token) string {
	var b strings.Builder
	for i, t := range tokens {
		opens := t.text == "{" && i+2 < len(tokens) && tokens[i+2].text == "}"
		closes := t.text == "}" && i >= 2 && tokens[i-2].text == "{"
		switch {
		case opens || closes:
		case t.kind == numeral:
			b.WriteString(" " + t.text)
		default:
			b.WriteString(t.text)
		}
	}
	return b.String()
}
