package answer

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var plainSigns = map[rune]string{
	'。': ". ", '।': ". ", '、': ", ", '，': ", ", '،': ", ", '٫': ".", '٬': ",", '⁄': "/", '\u3000': " ", '\u00a0': " ",
}

const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉"
)

// folded returns text[from:] with the digits of every script and full-width signs as ASCII,
// with raised digits and fraction characters as LaTeX, with repeating decimals written out,
// and without a model's special tokens.
func folded(text string, from int) rewriting {
	var w rewriter
	kept := from
	for at := from; at < len(text); {
		plain, size := "", 0
		if at > from && '0' <= text[at-1] && text[at-1] <= '9' {
			plain, size = repeatedDigits(text, at)
		}
		switch {
		case plain != "":
		case text[at] == '<':
			plain, size = foldToken(text[at:])
		case text[at] < utf8.RuneSelf:
			size = 1
		default:
			plain, size = foldFirst(text[at:])
		}
		if plain != "" {
			w.keep(text, kept, at)
			w.replace(plain, at, at+size)
			kept = at + size
		}
		at += size
	}
	if kept == from {
		return excerpt(text, from, len(text))
	}
	w.keep(text, kept, len(text))
	return w.done()
}

var specialToken = regexp.MustCompile(`^<(?:\|\w{1,30}\||/s|eos|end_of_turn|turn\||｜end▁of▁sentence｜)>`)

// foldToken is [foldFirst] for a text that starts with an angle bracket.
func foldToken(text string) (plain string, size int) {
	switch token := specialToken.FindString(text[:min(len(text), 40)]); token {
	case "":
		return "", 1
	case "<|begin_of_box|>":
		return `\boxed{`, len(token)
	case "<|end_of_box|>":
		return "}", len(token)
	default:
		return "\n", len(token)
	}
}

// foldFirst returns the plain form of the first size bytes of a text, or "" if they stay.
func foldFirst(text string) (plain string, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case r == '，' && opensGroup(text[size:]):
		return ",", size
	case plainSigns[r] != "":
		return plainSigns[r], size
	case '！' <= r && r <= '～':
		return string(r - '！' + '!'), size
	case unicode.IsDigit(r):
		return strconv.Itoa(digitValue(r)), size
	case strings.ContainsRune(superscripts, r):
		return script(text, "^", superscripts)
	case strings.ContainsRune(subscripts, r):
		return script(text, "_", subscripts)
	case '¼' <= r && r <= '¾' || '⅐' <= r && r <= '⅞':
		top, bottom, _ := strings.Cut(norm.NFKC.String(string(r)), "⁄")
		return `\frac{` + top + "}{" + bottom + "}", size
	}
	return "", size
}

// opensGroup reports whether a text starts with exactly three full-width digits, as after a thousands comma.
func opensGroup(text string) bool {
	text = text[:min(len(text), 4*len("０"))]
	return len(text)-len(strings.TrimLeft(text, "０１２３４５６７８９")) == 3*len("０")
}

// digitValue relies on Unicode's keeping each script's ten digits together, in order.
func digitValue(r rune) int {
	n := 0
	for unicode.IsDigit(r - rune(n) - 1) {
		n++
	}
	return n % 10
}

// script writes the raised or lowered characters that a text starts with as LaTeX.
func script(text, mark, characters string) (plain string, size int) {
	size = len(text) - len(strings.TrimLeft(text, characters))
	return mark + "{" + strings.ReplaceAll(norm.NFKC.String(text[:size]), "−", "-") + "}", size
}
