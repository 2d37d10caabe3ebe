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

// ParseChat reads a chat prompt, which [Demo.Chat] gives back byte for byte.
// Its shots are pairs of a user's and an assistant's turn, or else are written inside one message.
func ParseChat(turns []Turn, players, labels string) (*Demo, error) {
	given, err := ParseLabels(labels)
	if err != nil {
		return nil, err
	}
	c := chat{players: players}
	turns = slices.Clone(turns)
	isDoubled := isFormat(contents(turns))
	for i := 0; isDoubled && i < len(turns); i++ {
		turns[i].Content = undoubled(turns[i].Content)
	}
	if err := cmp.Or(checkSyntax(contents(turns)), c.takeTurns(turns)); err != nil {
		return nil, err
	}
	var d *Demo
	var marks []Span
	switch {
	case !slices.ContainsFunc(c.turns, isAnswer):
		d, marks, err = c.withShotsInside(given)
	case given != nil:
		err = errors.New("--labels is for shots that are written as one text, and these are turns of their own")
	default:
		d, marks, err = c.withShotsAsTurns()
	}
	if err != nil {
		return nil, err
	}
	d.Labels, d.Doubled = labels, isDoubled
	return d, cmp.Or(d.checkPlaces(), d.ChoosePlayers(marks, players))
}

func contents(turns []Turn) string {
	return strings.Join(lists.Map(turns, func(t Turn) string { return t.Content }), paragraph)
}

// A chat is a prompt that is being read.
type chat struct {
	players string
	turns   []Turn // before the problem's
	asking  Turn   // it has a slot, unless the prompt is open
	isOpen  bool   // earlier turns hold the problem's fields
	madeUp  bool   // the prompt ended with its shots, so asking copies their form
}

// Some prompts give shots as system messages with these names.
func isQuestion(t Turn) bool { return t.Role == User || t.Name == "example_user" }
func isAnswer(t Turn) bool   { return t.Role == Assistant || t.Name == "example_assistant" }
func isSystem(t Turn) bool   { return (t.Role == System || t.Role == "developer") && t.Name == "" }

var blankPlace = regexp.MustCompile(`(?:^|[^\w\\}{^])(\{0?\})`)

// slotOfTurn prefers a placeholder that is named like a question.
func slotOfTurn(text string) (Span, bool) {
	if at := strings.LastIndex(text, Slot); at >= 0 && (at == 0 || text[at-1] == '\n') {
		return Span{at, at + len(Slot)}, true
	}
	if slot, found := namedSlot(text); found {
		return slot, true
	}
	if slot, found := lastPlace(text, func(p place) bool { return p.isInput(text) }); found {
		return slot, true
	}
	if slot, found := lastPlace(text, func(p place) bool { return p.braces > 0 && !p.inLaTeX }); found {
		return slot, !strings.Contains(nameIn(text[slot.Start:slot.End]), " ")
	}
	if m := blankPlace.FindStringSubmatchIndex(text); m != nil {
		return Span{m[2], m[3]}, true
	}
	return Span{}, false
}

// slotOf finds that of the turn that asks the problem, once its marks are gone.
func (c chat) slotOf(text string) (Span, bool) {
	if c.isOpen {
		return Span{len(text), len(text)}, true
	}
	return slotOfTurn(text)
}

// takeTurns sets the turn that asks the problem apart, or makes one.
func (c *chat) takeTurns(turns []Turn) error {
	if len(turns) == 0 {
		return errors.New("there are no messages")
	}
	last := turns[len(turns)-1]
	if last.Role == User {
		slot, found := slotOfTurn(last.Content)
		earlier := contents(turns[:len(turns)-1])
		isFormat := found && partOfReply.MatchString(nameIn(last.Content[slot.Start:slot.End]))
		c.isOpen = (!found || isFormat) && inputs(earlier) != nil && !strings.ContainsAny(last.Content, "0123456789")
		if !found && !c.isOpen {
			return fmt.Errorf("the last question has no answer; remove it, or write %s in its place", Slot)
		}
		c.turns, c.asking = turns[:len(turns)-1], last
		return nil
	}
	var questions []string
	for _, t := range turns {
		if isQuestion(t) {
			questions = append(questions, Unmarked(t.Content))
		}
	}
	if n := len(questions); n > 0 {
		last := questions[n-1]
		isAsked := func(p place) bool {
			return p.isInput(last) && (namedLikeSlot.MatchString(p.name) || p.standsAlone(last))
		}
		if slot, found := lastPlace(last, isAsked); found {
			return fmt.Errorf("a message follows the one with %s, and a reply cannot be started for the model; remove it",
				last[slot.Start:slot.End])
		}
	}
	before, after := sharedFrame(questions)
	c.turns = turns
	c.asking = Turn{Role: User, Content: before + Slot + after}
	c.madeUp = true
	return nil
}

// sharedFrame returns the label or lines that all questions start with, and the lines that they all end with.
func sharedFrame(questions []string) (before, after string) {
	if len(questions) == 0 {
		return "", ""
	}
	last := questions[len(questions)-1]
	if len(questions) == 1 {
		return fieldOpening.FindString(last), ""
	}
	for _, m := range frameEdge.FindAllStringIndex(last, -1) {
		start, end := last[:m[1]], last[m[0]:]
		if start != last && !slices.ContainsFunc(questions, func(q string) bool { return !strings.HasPrefix(q, start) }) {
			before = start
			continue
		}
		opensLine := (end[0] == '\n' || end[0] == '<') && !strings.ContainsAny(end, "?？") // a question is the shot's own
		if opensLine && !slices.ContainsFunc(questions, func(q string) bool { return !strings.HasSuffix(q, end) }) {
			return before, end
		}
	}
	return before, ""
}

var (
	frameEdge    = regexp.MustCompile(`\n\s*|[:：>]\s*|</`)
	fieldOpening = regexp.MustCompile(`^` + fieldMarker.String() + `\s*`)
)

// message writes a turn, less the space at its ends.
func (w *draft) message(t Turn) Message {
	inner := trim(t.Content, Span{0, len(t.Content)})
	m := Message{Role: t.Role, Name: t.Name, Lead: t.Content[:inner.Start], Trail: t.Content[inner.End:]}
	m.Span = w.write(t.Content[inner.Start:inner.End])
	return m
}

// withShotsInside reads messages that have no assistant's turn. The first that holds shots gives them.
func (c chat) withShotsInside(given []string) (*Demo, []Span, error) {
	d := &Demo{}
	w := draft{players: c.players}
	turns := append(slices.Clone(c.turns), c.asking)
	for _, t := range turns {
		w.startParagraph()
		d.Messages = append(d.Messages, w.message(t))
	}
	d.Text = w.text.String()
	last := d.Messages[len(d.Messages)-1]
	slot, found := c.slotOf(d.Slice(last.Span))
	if w.err != nil || !found {
		return nil, nil, errors.Join(w.err, fmt.Errorf("the last message needs %s outside any marks", Slot))
	}
	d.Ending.Slot = slot.shifted(last.Start)
	d.Ending.Start = lineStart(d.Text, d.Ending.Slot.Start)
	if c.isOpen {
		d.Ending.Start = len(d.Text)
	}

	var failed error
	for _, m := range d.Messages {
		o, err := findOutline(d.Slice(m.Span), given)
		if err == nil && m == last && o.shots == nil {
			d.Layout = o.demo(d.Slice(m.Span), nil).Layout // for its stop string, when it is sent as text
		}
		if err != nil || o.shots == nil || m == last && o.end > slot.Start {
			failed = errors.Join(failed, err)
			continue
		}
		for _, s := range o.shots {
			d.Shots = append(d.Shots, Shot{s.Start + m.Start, s.Question.shifted(m.Start), s.Answer.shifted(m.Start)})
		}
		d.Layout = o.layout
		d.Ending.Start = m.Start + o.end
		break
	}
	if d.Shots == nil && failed != nil {
		return nil, nil, failed
	}
	if first := d.Messages[0]; isSystem(turns[0]) && first.End <= d.instruction().End {
		d.System = first.End
	}
	return d, w.marks, nil
}
