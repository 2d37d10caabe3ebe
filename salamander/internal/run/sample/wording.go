package sample

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// factsOf returns for each problem what all its wordings share: its answer, and the set of its numbers.
//
// Numbers that nearly every problem has tell none apart. A problem with no others is known by the set of its words,
// since an answer such as "yes" and a common instruction would else join all that have them.
func factsOf(all []Problem) []string {
	numbers := lists.Map(all, func(p Problem) []string { return numbersIn(p.asked) })
	problemsWith := map[string]int{}
	for _, number := range slices.Concat(numbers...) {
		problemsWith[number]++
	}
	facts := make([]string, len(all))
	for k, p := range all {
		own := slices.DeleteFunc(numbers[k], func(number string) bool { return 10*problemsWith[number] > 9*len(all) })
		if len(own) == 0 {
			own = wordsIn(p.asked + " " + strings.Join(p.Choices, " "))
		}
		if len(own) > 0 {
			facts[k] = p.answerText() + "\n" + strings.Join(own, " ")
		}
	}
	return facts
}

// answerText stays the same when the options are shuffled.
func (p Problem) answerText() string {
	if len(p.Answer) == 1 && int(p.Answer[0]-'A') < len(p.Choices) {
		return fold(p.Choices[p.Answer[0]-'A'])
	}
	return fold(p.Answer)
}

// spelledOut lacks "one", which is as often a pronoun.
var spelledOut = map[string]string{
	"two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7", "eight": "8", "nine": "9",
	"ten": "10", "eleven": "11", "twelve": "12", "fifteen": "15", "twenty": "20",
}

// numbersIn returns the sorted set of a text's numbers, each written in one way.
func numbersIn(text string) (numbers []string) {
	for token := range tokens(text) {
		if token[0] <= '9' {
			token = strings.ReplaceAll(token, ",", "")
			if strings.Contains(token, ".") {
				token = strings.TrimSuffix(strings.TrimRight(token, "0"), ".")
			}
			numbers = append(numbers, token)
		} else if number, ok := spelledOut[token]; ok {
			numbers = append(numbers, number)
		}
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

// wordsIn returns the sorted set of a text's tokens.
func wordsIn(text string) []string { return slices.Compact(slices.Sorted(tokens(text))) }

// tokens yields a text's words in lower case, and its numbers. A script without spaces has a word for each letter.
func tokens(text string) iter.Seq[string] {
	isDigit := func(r rune) bool { return '0' <= r && r <= '9' }
	isSpaced := func(r rune) bool {
		return unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Thai))
	}
	return func(yield func(string) bool) {
		for rest := strings.ToLower(text); rest != ""; {
			first, size := utf8.DecodeRuneInString(rest)
			after := rest[size:]
			if isSpaced(first) {
				after = strings.TrimLeftFunc(after, isSpaced)
			} else if isDigit(first) {
				after = strings.TrimLeftFunc(after, isDigit)
				for len(after) > 1 && (after[0] == '.' || after[0] == ',') && isDigit(rune(after[1])) {
					after = strings.TrimLeftFunc(after[1:], isDigit)
				}
			}
			if (isDigit(first) || unicode.IsLetter(first)) && !yield(rest[:len(rest)-len(after)]) {
				return
			}
			rest = after
		}
	}
}

// A vocabulary is the words of one problem.
type vocabulary struct {
	problem int
	words   []string // sorted
	bytes   int
}

// isLike reports whether a longer vocabulary has half of this one, however much of a lead-in it adds, short of seven
// times as much. Words count by their length, since short ones say little.
func (v vocabulary) isLike(longer vocabulary) bool {
	shared, others := 0, longer.words
	for _, word := range v.words {
		for len(others) > 0 && others[0] < word {
			others = others[1:]
		}
		if len(others) > 0 && others[0] == word {
			shared += len(word)
		}
	}
	return 2*shared >= max(v.bytes, longer.bytes/4)
}

// joinWordings joins those of some problems, all with the same facts, that have nearly the same words.
//
// A group's shortest wording leads it. Each other is like the leader, or like one of the first few that are,
// so no chain of resemblances can run on. Only the latest leaders are tried, which keeps the time linear.
func joinWordings(all []Problem, members []int, groups partition) {
	const mostLeaders, mostFollowers = 32, 8
	wordings := lists.Map(members, func(k int) vocabulary {
		words := slices.DeleteFunc(wordsIn(all[k].asked), func(word string) bool { return word[0] <= '9' })
		return vocabulary{problem: k, words: words, bytes: len(strings.Join(words, ""))}
	})
	slices.SortStableFunc(wordings, func(a, b vocabulary) int { return a.bytes - b.bytes })
	var known [][]vocabulary // a leader, and then its followers
	for _, w := range wordings {
		isLike := func(v vocabulary) bool { return v.isLike(w) }
		i := slices.IndexFunc(known, func(group []vocabulary) bool { return slices.ContainsFunc(group, isLike) })
		if i < 0 {
			known = append(known[max(0, len(known)+1-mostLeaders):], []vocabulary{w})
			continue
		}
		leader := known[i][0]
		groups.join(leader.problem, w.problem)
		if len(known[i]) <= mostFollowers && leader.isLike(w) && !slices.Equal(leader.words, w.words) {
			known[i] = append(known[i], w)
		}
	}
}
