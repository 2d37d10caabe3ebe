package latex

import (
	"regexp"
	"strings"
)

// spellings are those of commands without arguments. The signs are all in the charts' font.
var spellings = map[string]string{
	"times": "×", "cdot": "·", "div": "÷", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠",
	"approx": "≈", "infty": "∞", "sum": "∑", "int": "∫", "to": "→", "Rightarrow": "→", "circ": "°",
	"dots": "…", "ldots": "…", "cdots": "…", "alpha": "α", "beta": "β", "theta": "θ", "pi": "π",
	"sin": "sin", "cos": "cos", "tan": "tan", "log": "log", "ln": "ln",
	"left": "", "right": "", "displaystyle": "", "quad": " ", "qquad": " ",
	",": " ", ";": " ", "!": "", "%": "%", "$": "$",
}

var (
	command = regexp.MustCompile(`\\([A-Za-z]+|[,;!%$\\])`)
	// innermost matches a command, a power or an index whose arguments hold no braces.
	innermost = regexp.MustCompile(`\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}|` +
		`\\(?:text|textbf|mathrm|mathbf|boxed)\{([^{}]*)\}|` +
		`(\\sqrt|\^|_)\{([^{}]*)\}|\\(?:begin|end)\{[a-z]+\*?\}`)
	oneTerm = regexp.MustCompile(`^(?:[\d.]+|\pL|°)$`)
)

// Plain spells the usual LaTeX of a text in plain characters, for where it cannot be typeset: $\frac{x+1}{2}$ becomes
// (x+1)/2. A part of a formula needs no delimiters. Commands that it does not know stay as they are.
func Plain(text string) string {
	var bare strings.Builder
	at := 0
	for _, f := range Formulas(text) {
		bare.WriteString(text[at:f.Start] + text[f.BodyStart:f.BodyEnd])
		at = f.End
	}
	text = command.ReplaceAllStringFunc(bare.String()+text[at:], func(c string) string {
		if spelling, known := spellings[c[1:]]; known {
			return spelling
		}
		return c
	})
	const mostCommands = 200
	for range mostCommands {
		m := innermost.FindStringSubmatchIndex(text)
		if m == nil {
			break
		}
		text = text[:m[0]] + spell(text, m) + text[m[1]:]
	}
	return strings.ReplaceAll(text, "^°", "°")
}

// spell returns the plain form of a match of innermost.
func spell(text string, m []int) string {
	group := func(i int) string { return text[m[2*i]:m[2*i+1]] }
	has := func(i int) bool { return m[2*i] >= 0 }
	switch {
	case has(1):
		fraction := bracketed(group(1)) + "/" + bracketed(group(2))
		if touches(text[:m[0]], text[m[1]:]) {
			return "(" + fraction + ")"
		}
		return fraction
	case has(3):
		return group(3)
	case has(4) && group(4) == `\sqrt` && bindsLast.MatchString(text[m[1]:]): // or the root would seem to go on
		return "√(" + group(5) + ")"
	case has(4):
		return strings.Replace(group(4), `\sqrt`, "√", 1) + bracketed(group(5))
	}
	return ""
}

var (
	bindsNext = regexp.MustCompile(`(?:[\d\pL)]|[/÷^] *)$`)
	bindsLast = regexp.MustCompile(`^[\d\pL(\\^]`)
)

// touches reports whether a slash between these texts would be misread, as in 2\frac{1}{2} or 6 \div \frac{1}{2}.
func touches(before, after string) bool {
	return bindsNext.MatchString(before) || bindsLast.MatchString(after)
}

func bracketed(term string) string {
	if term = strings.TrimSpace(term); oneTerm.MatchString(term) {
		return term
	}
	return "(" + term + ")"
}
