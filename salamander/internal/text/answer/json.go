package answer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A jsonScanner finds the fields of JSON as models write it, which encoding/json would refuse: among other text,
// cut off, with line breaks, LaTeX and bare quotes in its strings, or with Python's quotes.
type jsonScanner struct {
	text   string
	at     int
	fields []field
}

const deepestJSON = 16

var objectStart = regexp.MustCompile(`\{\s*["'][^"'\n]{1,80}["']\s*:`)

// jsonFields returns the fields of every object in a text.
func jsonFields(text string) []field {
	if !strings.ContainsAny(text, `"'`) { // far quicker than the pattern, in LaTeX
		return nil
	}
	s := jsonScanner{text: text}
	for s.at < len(text) {
		m := objectStart.FindStringIndex(s.text[s.at:])
		if m == nil {
			break
		}
		s.at += m[0]
		known := len(s.fields)
		s.object(nil, 0)
		for i := known; i < len(s.fields); i++ {
			s.fields[i].after = s.at
		}
	}
	return s.fields
}

// next skips spaces and commas, and returns the byte that follows, or 0 at the end.
func (s *jsonScanner) next() byte {
	s.at = len(s.text) - len(strings.TrimLeft(s.text[s.at:], " \t\r\n,"))
	if s.at == len(s.text) {
		return 0
	}
	return s.text[s.at]
}

// object reads from an opening brace to its end, or to the first thing that is no field.
func (s *jsonScanner) object(path []string, depth int) (closed bool) {
	s.at++
	for s.next() == '"' || s.next() == '\'' {
		key := s.quoted()
		if s.next() != ':' {
			return false
		}
		s.at++
		inner := append(slices.Clip(path), foldName(unescaped(s.text, key.start, key.end).text))
		f := s.value(inner, depth+1)
		f.path = inner
		s.fields = append(s.fields, f)
	}
	return s.closes('}')
}

func (s *jsonScanner) closes(bracket byte) bool {
	if s.next() != bracket {
		return false
	}
	s.at++
	return true
}

func (s *jsonScanner) array(path []string, depth int) (closed bool) {
	s.at++
	for s.next() != ']' {
		before := s.at
		if s.value(path, depth+1); s.at == before {
			return false
		}
	}
	return s.closes(']')
}

// A value without quotes runs to its line's end, a bracket, or a comma that is not inside a number.
var bareValue = regexp.MustCompile(`^(?:\{[^{}\n]*\}|\d,\d|[^,}\]\n])*`)

func (s *jsonScanner) value(path []string, depth int) field {
	opening := s.next()
	f := field{start: s.at}
	switch {
	case opening == '"' || opening == '\'':
		return s.quoted()
	case opening == '{' && depth < deepestJSON:
		f.open = !s.object(path, depth)
	case opening == '[' && depth < deepestJSON:
		f.open = !s.array(path, depth)
	default:
		s.at += len(bareValue.FindString(s.text[s.at:]))
		f.open = s.at == len(s.text)
	}
	f.end = s.at
	return f
}

// What may follow a string. Any other quote is taken to be inside it.
var afterString = regexp.MustCompile(`^[ \t]*(?:[:}\]\r\n]|$|,\s*(?:["'{}\[\d-]|$))`)

func (s *jsonScanner) quoted() field {
	quote := s.text[s.at]
	f := field{start: s.at + 1, end: len(s.text), quoted: true, open: true}
	s.at = len(s.text)
	for i := f.start; i < len(s.text); i++ {
		if s.text[i] == '\\' {
			i++
		} else if s.text[i] == quote && afterString.MatchString(s.text[i+1:min(i+100, len(s.text))]) {
			f.end, f.open = i, false
			s.at = i + 1
			break
		}
	}
	return f
}

// The first branch is LaTeX whose backslash was not doubled. So are \f, \b, \r and \t, which no answer needs.
var escape = regexp.MustCompile(`\\(?:n(?:eq?|ot|u)\b|u[[:xdigit:]]{4}|[\\"'/n])`)

// unescaped returns the text of a JSON string.
func unescaped(text string, from, to int) rewriting {
	var w rewriter
	at := from
	for _, m := range escape.FindAllStringIndex(text[from:to], -1) {
		start, end := from+m[0], from+m[1]
		w.keep(text, at, start)
		switch code := text[start+1 : end]; {
		case code == "n":
			w.replace("\n", start, end)
		case len(code) == 1:
			w.replace(code, start, end)
		case code[0] == 'u':
			r, _ := strconv.ParseInt(code[1:], 16, 32) // the pattern has checked it
			w.replace(string(rune(r)), start, end)
		default:
			w.keep(text, start, end)
		}
		at = end
	}
	w.keep(text, at, to)
	return w.done()
}
