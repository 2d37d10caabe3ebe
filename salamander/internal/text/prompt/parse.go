package prompt

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
)

// maxSize is about a million tokens.
const maxSize = 4 << 20

var errTooLarge = fmt.Errorf("the prompt is larger than the limit of %d MB; "+
	"to take some rows of a data file as shots, write FILE:1,2", maxSize>>20)

// rightForm ends an error about a demo's form.
const rightForm = `. A demo looks like this:

Question: A box holds 6 eggs. How many eggs are in 4 boxes?
Answer: There are 4 * 6 = 24 eggs.
The answer is 24`

// ErrEmpty is the error for a demo with nothing in it.
var ErrEmpty = errors.New("the prompt is empty" + rightForm)

var errNoShots = errors.New(`no question found: start each shot with a line like "Question: …", ` +
	`and its solution with "Answer: …", or name your own labels with --labels Q,A. ` +
	`For a prompt of instructions alone, give --players rules` + rightForm)

// Parse reads a demo in any of the layouts that people paste.
func Parse(text, players string) (*Demo, error) { return ParseLabelled(text, players, "") }

// ParseLabelled is [Parse] with the labels of the question and the answer, as in "Frage,Antwort", unless they are "".
func ParseLabelled(text, players, labels string) (*Demo, error) {
	if len(text) > maxSize {
		return nil, errTooLarge
	}
	given, err := ParseLabels(labels)
	if err != nil {
		return nil, err
	}
	isDoubled := isFormat(text)
	if isDoubled {
		text = undoubled(text)
	}
	text, marks, err := takeMarks(text, players)
	if err := cmp.Or(err, checkSyntax(text)); err != nil {
		return nil, err
	}
	o, err := findOutline(text, given)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, ErrEmpty
	}
	if token := chatToken.FindString(text); token != "" && !o.asks && !asksByFields(text) {
		return nil, chatTokenError(token)
	}
	if o.shots == nil && !o.asks && !playsWithoutShots(text, players, marks) && !asksByFields(text) {
		return nil, errNoShots
	}
	if !o.asks {
		o.takeLeadIn(text)
	}
	d := o.demo(text, marks)
	for i := range marks { // the last may have ended in space that is not sent
		marks[i].End = min(marks[i].End, len(d.Text))
		marks[i].Start = min(marks[i].Start, marks[i].End)
	}
	d.Labels, d.Doubled = labels, isDoubled
	if err := cmp.Or(d.checkPlaces(), d.ChoosePlayers(marks, players)); err != nil {
		return nil, err
	}
	return d, nil
}

// asksByFields reports whether a text with no slot is a template all the same, as "What is {a} plus {b}?" is.
func asksByFields(text string) bool {
	mayBeField := func(p place) bool { return p.braces > 0 && !p.inLaTeX && !partOfReply.MatchString(p.name) }
	_, hasOther := lastPlace(text, mayBeField)
	return HasFields(text) || hasOther && Calculations(text) == nil
}

// playsWithoutShots reports whether a text that has no shots and no slot can be meant as a prompt.
// With no choice of players that takes a list, and no calculation, which would suggest shots with unknown labels.
func playsWithoutShots(text, players string, marks []Span) bool {
	c, _ := ParseChoice(players) // it has been checked
	if c == (Choice{Main: Auto}) && marks == nil {
		return len(lists.Filter(strings.Split(text, "\n"), listItem.MatchString)) > 1 && len(Calculations(text)) == 0
	}
	return strings.TrimSpace(text) != "" && (c.Rules || c.Instruction || c.System || marks != nil)
}

// demo works out how the text asks a problem.
func (o outline) demo(text string, marks []Span) *Demo {
	d := &Demo{Text: text, Shots: o.shots, Layout: o.layout}
	d.numberProblem()
	if !o.asks {
		switch {
		case o.shots == nil && asksByFields(text), inputs(text[o.end:]) != nil: // the fields may be all of the problem
			if !opensTurn.MatchString(strings.TrimRight(text, "\n")) {
				d.Text = strings.TrimRight(text, " \n")
			}
			d.endOpenly(min(o.end, len(d.Text)))
		case o.shots == nil || strings.TrimSpace(text[o.end:]) != "": // what follows the shots belongs to none of them
			d.Text += blankLineAfter(text)
			d.appendEnding(d.Asking())
			if o.shots != nil {
				d.Ending.Start = o.end
			}
		}
		return d
	}

	slotStart, slot := o.slot.Start, text[o.slot.Start:o.slot.End]
	if slot == "" {
		text = text[:o.slotLabel] + d.Layout.Before
		slotStart, slot = len(text), Slot
	} else {
		d.Layout.After = o.afterSlot(text)
		d.moveAnswersPast(strings.TrimSpace(d.Layout.After))
	}
	if o.slotLabel >= 0 {
		d.Layout.Before = text[o.slotLabel:slotStart]
	}
	marksEnding := slices.ContainsFunc(marks, func(m Span) bool { return m.End > o.end })
	hasFields := inputs(d.Layout.Before+d.Layout.After) != nil
	if o.slotLabel == o.end && blankLineAfter(text[:o.end]) == "" && !marksEnding && !hasFields {
		d.Text = text[:o.end]
		d.keepSlotName(slot)
		return d
	}
	d.Text = text[:slotStart] + slot + strings.TrimRight(d.Layout.After, " \t")
	d.Ending = Ending{o.end, Span{slotStart, slotStart + len(slot)}}
	return d
}

// opensTurn matches a text that ends in a chat template's own tokens, after which a line end is meant.
var opensTurn = regexp.MustCompile(`\|>\w*$|<start_of_turn>\w+$`)

// afterSlot is what follows a problem's question. A file's last line end is an editor's,
// so it is sent only if the shots' answers start on a new line.
func (o outline) afterSlot(text string) string {
	written := text[o.slot.End:]
	after := strings.TrimRight(written, " \n")
	shots := o.layout.renumbered(len(o.shots), len(o.shots)+1).After
	gap := trailing(shots, " \n")
	switch {
	case after == "" && o.slotLabel >= 0 && strings.TrimSpace(shots) != "":
		return shots
	case after == "":
		return ""
	case opensTurn.MatchString(after):
		return written
	case o.shots == nil:
		return after + " "
	case strings.Contains(gap, "\n") && strings.HasSuffix(written, "\n"):
		return written
	case o.slotLabel < 0 && (strings.Contains(gap, "\n") || !strings.HasSuffix(after, strings.TrimSpace(shots))):
		return after
	}
	return after + gap
}

// moveAnswersPast makes a part of each shot's labels of what the slot has after the question, if the shot has it too.
func (d *Demo) moveAnswersPast(lead string) {
	for i, s := range d.Shots {
		rest := trim(d.Text, Span{s.Question.End, s.Answer.End})
		if !strings.HasPrefix(d.Slice(rest), lead) {
			continue
		}
		if answer := trim(d.Text, Span{rest.Start + len(lead), rest.End}); !answer.empty() && answer.Start > s.Answer.Start {
			d.Shots[i].Answer = answer
		}
	}
}

var (
	// leadIn matches a first sentence, label or line that has no number and no code.
	leadIn     = regexp.MustCompile(`^[\pL*][\pL\pM ,，、'’*-]*(?:[.:!](?:\*\*)?\s+|[。：]\s*|\n\s*)`)
	stepByStep = regexp.MustCompile(`(?i)step[ -]by[ -]step`)
)

// takeLeadIn makes a part of the labels of the words that every answer starts with, so that a problem gets them too.
func (o *outline) takeLeadIn(text string) {
	if len(o.shots) == 0 {
		return
	}
	answerOf := func(s Shot) string { return text[s.Answer.Start:s.Answer.End] }
	first := answerOf(o.shots[0])
	lead := strings.TrimSpace(leadIn.FindString(first))
	if lead == "" || len(o.shots) == 1 && !stepByStep.MatchString(lead) || bareCodeStart(first) == 0 {
		return
	}
	for _, s := range o.shots {
		found := leadIn.FindString(answerOf(s))
		if strings.TrimSpace(found) != lead || found == answerOf(s) {
			return
		}
	}
	for i, s := range o.shots {
		o.shots[i].Answer.Start += len(leadIn.FindString(answerOf(s)))
		o.layout.After = text[s.Question.End:o.shots[i].Answer.Start]
	}
}
