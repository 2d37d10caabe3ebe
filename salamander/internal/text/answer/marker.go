package answer

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// The word for "answer" in other languages, and the verbs that join it to one.
var (
	answerWords = strings.Fields(`antwort antwoord respuesta réponse resposta risposta odpowiedź cevap jawaban jibu
		ответ відповідь উত্তর उत्तर సమాధానం జవాబు คำตอบ الجواب الإجابة 答案 答え 정답 답은`)
	copulas = strings.Fields(`lautet ist is es sería est é è to adalah ni равен будет হল হলো হচ্ছে है هو هي`)
	// These follow without a space.
	particles = strings.Fields(`应该是 就是 是 为 為 选 は 은 คือ`)

	// A line without any of a pattern's cues cannot match it, and looking for them is far quicker.
	englishCues = []string{"answer", "####", "correct "}
	foreignCues = append([]string{"答:", "đáp án"}, answerWords...)
)

var (
	// A marker announces an answer.
	englishMarker = regexp.MustCompile(`(?i)` + anyOf(
		`####`,
		`"(?:final_)?answer" *:`,
		`\bfinal answer\b(?: to [^\n:.]*? is\b| is\b)?`,
		`\b(?:answer|correct (?:option|choice)) (?:is|would be|will be|must be)\b`,
		`\banswers are\b`,
		`\banswer[* ]*[:=]`,
		`^A:`,
		`<answer>`,
	))
	// Where the word stands alone, the answer must follow at once. That last character is no part of the marker.
	foreignMarker = regexp.MustCompile(`(?i)答:|(?:` + anyOf(answerWords...) + `|đáp án)(?:` + anyOf(
		`(?:nya)?(?: [\pL\pM]+){0,4}? (?:`+anyOf(copulas...)+`|là)(?:[ :*]|$)`,
		`(?:สุดท้าย)? ?(?:`+anyOf(particles...)+`)`,
		`(?: finale?| correct[ae]?)?[* ]*[:=—]`,
		`( [-\d$\\(*])`,
	) + `)`)

	newQuestion = regexp.MustCompile(`\n[ \t#*]*(?i:` + anyOf(strings.Fields(`question problem q frage aufgabe vraag
		pregunta problema problème pergunta domanda pytanie soru pertanyaan swali вопрос задача প্রশ্ন प्रश्न ప్రశ్న
		โจทย์ คำถาม سؤال السؤال 问题 問題 题目 质问 質問 问 문제 질문`)...) + `) ?\d*\**:`)
)

// anyOf joins patterns as alternatives, of which an earlier one is preferred.
func anyOf(patterns ...string) string { return strings.Join(patterns, "|") }

// A marker is the bytes from at to end, in lower case.
type marker struct {
	word    string
	at, end int
}

func (m marker) isBox() bool { return strings.HasSuffix(m.word, "{") }

// isLabel reports whether the marker is one that a demo may put above a whole solution.
func (m marker) isLabel() bool {
	return strings.HasSuffix(m.word, ":") && !strings.HasPrefix(m.word, `"`)
}

// mostMarkers bounds the work on a reply that announces answers over and over, and gives none.
const mostMarkers = 64

// markers yields those of text[from:to], the last first. It goes line by line, since most replies end in theirs.
func markers(text string, from, to int) iter.Seq[marker] {
	return func(yield func(marker) bool) {
		count := 0
		for end := to; end > from; {
			start := from + strings.LastIndexByte(text[from:end], '\n') + 1
			for _, m := range slices.Backward(lineMarkers(text[start:end], start)) {
				if count++; count > mostMarkers || !yield(m) {
					return
				}
			}
			end = start - 1
		}
	}
}

func lineMarkers(line string, offset int) []marker {
	lower := strings.ToLower(line)
	hasCue := func(cue string) bool { return strings.Contains(lower, cue) }
	matches := boxes(line)
	if slices.ContainsFunc(englishCues, hasCue) || strings.HasPrefix(lower, "a:") {
		matches = append(matches, englishMarker.FindAllStringIndex(line, -1)...)
	}
	if slices.ContainsFunc(foreignCues, hasCue) {
		for _, m := range foreignMarker.FindAllStringSubmatchIndex(line, -1) {
			if m[2] >= 0 {
				m[1] = m[2]
			}
			matches = append(matches, m)
		}
	}
	slices.SortFunc(matches, func(a, b []int) int { return a[0] - b[0] })
	found := make([]marker, len(matches))
	for i, m := range matches {
		found[i] = marker{strings.ToLower(line[m[0]:m[1]]), offset + m[0], offset + m[1]}
	}
	return found
}
