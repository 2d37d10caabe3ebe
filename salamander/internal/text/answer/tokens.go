package answer

import (
	"strings"
	"unicode/utf8"
)

// A Token is a piece of a reply with its log-probability or logit, which is NaN if the server gave no true one.
type Token struct {
	Text  string
	Score float64
}

// Tokens returns those that spell the answer, or none if they cannot be told.
//
// A server's tokens may begin with thinking that the text leaves out, run past a stop
// string, and garble characters outside ASCII. So the answer is located by its rank among
// equal strings after the thinking, and confirmed by the text just before it.
func (a Answer) Tokens(text, thinking string, tokens []Token) []Token {
	var spelled strings.Builder
	for _, t := range tokens {
		spelled.WriteString(t.Text)
	}
	from, _ := Visible(text)
	skipped, _ := Visible(spelled.String())
	if skipped > 0 {
		thinking = ""
	}
	s := search{
		before: text[from:a.Start], answer: text[a.Start:a.End], after: text[a.End:],
		thinking: strings.TrimSpace(thinking), joined: spelled.String()[skipped:],
	}
	at, ok := s.locate()
	if !ok {
		return nil
	}
	return overlapping(tokens, skipped+at.start, skipped+at.end, !IsASCII(s.answer[:1]))
}

// A search is for an answer in the joined text of a reply's tokens.
type search struct {
	before, answer, after string // the reply's text
	thinking              string // which the tokens may start with, with no tag to close it
	joined                string
}

func (s search) locate() (span, bool) {
	if strings.Contains(s.joined, s.before+s.answer) && !strings.Contains(s.joined, string(utf8.RuneError)) {
		return s.byRank()
	}
	at, ok := s.byOutline()
	if !ok && IsASCII(s.answer) { // the server may have left characters out
		return s.byRank()
	}
	return at, ok
}

// byRank steps through the answer's occurrences in the text and in the tokens together, until the text's is the one.
func (s search) byRank() (span, bool) {
	needle := strings.TrimLeft(lead(s.before), " \n") + s.answer
	rest := s.before + s.answer
	at := s.afterThinking()
	for {
		inText := strings.Index(rest, needle)
		inTokens := strings.Index(s.joined[at:], needle)
		if inText < 0 || inTokens < 0 {
			return span{}, false
		}
		at += inTokens
		if inText+len(needle) == len(rest) {
			end := at + len(needle)
			return span{end - len(s.answer), end}, true
		}
		rest = rest[inText+1:]
		at++
	}
}

// afterThinking returns where the reply starts. Thinking is skipped only if that leaves room for the answer.
func (s search) afterThinking() int {
	_, reply, found := strings.Cut(s.joined, s.thinking)
	if !found || len(reply) < len(s.answer) {
		return 0
	}
	return len(s.joined) - len(reply)
}

// lead returns the few ASCII characters that a text ends with.
func lead(text string) string {
	const longest = 12
	start := len(text)
	for start > 0 && len(text)-start < longest && text[start-1] < utf8.RuneSelf {
		start--
	}
	return text[start:]
}

// byOutline searches among garbled tokens. Where the answer is only part of a run outside ASCII,
// the tokens must spell the rest of that run.
func (s search) byOutline() (span, bool) {
	var head, tail string
	if !IsASCII(s.answer[:1]) {
		head = s.before[len(strings.TrimRightFunc(s.before, isOutsideASCII)):]
	}
	if !IsASCII(s.answer[len(s.answer)-1:]) {
		tail = strings.TrimSuffix(s.after, strings.TrimLeftFunc(s.after, isOutsideASCII))
	}
	joined := outline(s.joined)
	at, ok := search{
		before: outline(strings.TrimSuffix(s.before, head)).text, answer: outline(s.answer).text,
		thinking: outline(s.thinking).text, joined: joined.text,
	}.byRank()
	if !ok {
		return at, false
	}
	runs := joined.place(Answer{Start: at.start, End: at.end})
	inner, hasHead := strings.CutPrefix(s.joined[runs.Start:runs.End], head)
	return span{runs.Start + len(head), runs.End - len(tail)}, hasHead && strings.HasSuffix(inner, tail)
}

// outline has one byte for each run of characters outside ASCII, so it is the same however they are garbled.
func outline(text string) rewriting {
	var w rewriter
	for at := 0; at < len(text); {
		end := len(text) - len(strings.TrimLeftFunc(text[at:], isOutsideASCII))
		if end > at {
			w.replace("\x1a", at, end)
		} else {
			end = len(text) - len(strings.TrimLeftFunc(text[at:], func(r rune) bool { return !isOutsideASCII(r) }))
			w.keep(text, at, end)
		}
		at = end
	}
	return w.done()
}

func isOutsideASCII(r rune) bool { return r >= utf8.RuneSelf }

// IsASCII reports whether a text has only characters that no server splits between tokens, or garbles.
func IsASCII(text string) bool { return !strings.ContainsFunc(text, isOutsideASCII) }

// overlapping returns the tokens that hold any of the bytes from start to end of their joined text.
// Some servers give no text for a token that only starts a character. Such tokens at start count if it mayBeSplit.
func overlapping(tokens []Token, start, end int, mayBeSplit bool) []Token {
	var found []Token
	at := 0
	for _, t := range tokens {
		if at < end && (at+len(t.Text) > start || mayBeSplit && at == start) {
			found = append(found, t)
		}
		at += len(t.Text)
	}
	return found
}
