package answer

import (
	"regexp"
	"strings"
)

var tag = regexp.MustCompile(`^<(/?)(\pL[\pL\d_ -]{0,40}?)(?: +\w+=[^<>\n]{0,100})?>`)

// elements returns the XML elements that are closed. A last one may be left open, since its end is often a stop string.
func elements(text string) []field {
	to := len(text)
	var found []field
	opened := map[string]int{}
	var unclosed []field
	for at := 0; ; at++ {
		i := strings.IndexByte(text[at:to], '<')
		if i < 0 {
			return append(found, unclosed...)
		}
		at += i
		m := tag.FindStringSubmatch(text[at:min(to, at+200)])
		if m == nil {
			continue
		}
		name, next := foldName(m[2]), at+len(m[0])
		unclosed = nil
		if m[1] == "" {
			opened[name] = next
			if at == 0 || text[at-1] == '\n' || text[at-1] == '>' { // else a sentence may only mention it
				unclosed = []field{{path: []string{name}, start: next, end: to, after: to, open: true}}
			}
		} else if start, ok := opened[name]; ok {
			found = append(found, field{path: []string{name}, start: start, end: at, after: next})
			delete(opened, name)
		}
	}
}

var dspyMarker = regexp.MustCompile(`\[\[ ?## ?([\pL\d_]+) ?## ?\]\]`)

// dspyFields returns what follows each marker such as "[[ ## answer ## ]]".
func dspyFields(text string) []field {
	to := len(text)
	var found []field
	for _, m := range dspyMarker.FindAllStringSubmatchIndex(text, -1) {
		if n := len(found); n > 0 {
			found[n-1].end = m[0]
			found[n-1].open = false
		}
		name := foldName(text[m[2]:m[3]])
		found = append(found, field{path: []string{name}, start: m[1], end: to, after: to, open: true, unbounded: true})
	}
	return found
}

// labelledLine returns the rest of the last line such as "Total: 12", or the next line if there is no rest.
func labelledLine(text, name string) (f field, found bool) {
	name = foldName(name)
	at := 0
	for line := range strings.Lines(text) {
		label, _, ok := strings.Cut(line, ":")
		if ok && foldName(strings.Trim(label, "\t *#-")) == name {
			f.start, found = at+len(label)+1, true
		}
		at += len(line)
	}
	if !found {
		return f, false
	}
	value := strings.TrimLeft(text[f.start:], " \t\r\n*")
	line, _, closed := strings.Cut(value, "\n")
	f.start = len(text) - len(value)
	f.end = f.start + len(line)
	f.open = !closed
	return f, true
}
