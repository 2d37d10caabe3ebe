package salamander

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/shapley"
)

// The two steps of every experiment. Each takes what a model's shelf has. For the experiment's own model,
// it then asks for the rest and saves it, or if planning, notes it.

func (e *experiment) newPiece(kind string, data Sample, name string) *piece {
	return &piece{Header: newHeader(kind), Version: Version, Endpoint: e.own.endpoint, Decoding: e.own.decoding, Data: data.Name, Prompt: name}
}

func (m *model) take(p *piece, evaluations int, share float64) {
	m.endpoint, m.decoding, m.reward = cmp.Or(m.endpoint, p.Endpoint), p.Decoding, cmp.Or(m.reward, p.Reward)
	m.recorded.Evaluations += evaluations
	m.recorded.Requests += int(math.Round(share * float64(p.Requests)))
	m.recorded.Seconds = math.Round(1000*(m.recorded.Seconds+share*p.Seconds)) / 1000
}

func idsOf(problems []problem) []string {
	ids := make([]string, len(problems))
	for k, p := range problems {
		ids[k] = p.ID
	}
	return ids
}

// values returns a demo's attribution, without the problems' text, or nil if it is not to be had.
func (e *experiment) values(ctx context.Context, m *model, demo *Demo, s split, step string) (*Attribution, error) {
	parsed, est, err := playersOf(demo, e.header, e.method)
	if err != nil {
		return nil, err
	}
	if est.name != paired {
		est.budget = 0
	}
	key := digest(valuesPiece, parsed.Text, framing(parsed), parsed.Players, s.sample.Hash, idsOf(s.values), e.method.Seed, e.design.Reward, est.name, est.samples, est.budget)
	p, err := m.read(key, valuesPiece)
	if err != nil {
		return nil, err
	}
	if m == e.own && (p == nil || len(p.Failed) > 0) {
		st := study[game]{step: step, problems: s.values, draw: (&rules{parsed, e.reward, est, e.method.Seed}).draw}
		if e.planning {
			e.unsaved = append(e.unsaved, st)
			return nil, nil
		}
		if p, err = e.computeValues(ctx, st, demo, s.sample); err != nil {
			return nil, err
		}
		p.Estimator = est.name
		if err := m.write(key, p); err != nil {
			return nil, err
		}
	} else if p == nil {
		return nil, nil
	} else if m == e.own {
		e.usage.add(p.Tally)
	}

	a := &Attribution{Header: newHeader("attribute"), Reward: p.Reward, Estimator: est.name, Samples: est.samples, Budget: est.budget, Demo: demo, Problems: p.Values}
	if slices.ContainsFunc(p.Values, func(v ProblemValues) bool { return len(v.Values) != len(demo.Expressions) }) {
		return nil, fmt.Errorf("%s: it does not have one value for each expression; delete it, and it is computed again", m.paths[key][0])
	}
	a.summarise()
	a.Run = Run{Status: Complete, Version: p.Version, Seconds: p.Seconds, Endpoint: p.Endpoint, Decoding: p.Decoding, Data: s.sample, Seed: e.method.Seed,
		Usage: Usage{Requests: p.Requests, Cost: Float(math.NaN())}}
	if a.Data.Used = len(p.Values); len(p.Failed) > 0 {
		a.Status = Partial
	}
	a.Usage.add(p.Tally)
	if m.take(p, a.Evaluations, 1); m == e.own {
		e.saved += a.Evaluations
	}
	return a, nil
}

func (e *experiment) computeValues(ctx context.Context, st study[game], demo *Demo, data Sample) (*piece, error) {
	before, started := e.usage, time.Now()
	games, leftOut, err := st.run(ctx, e.session)
	if err != nil {
		return nil, err
	}
	p, u := e.newPiece(valuesPiece, data, demo.Name), e.usage
	p.Requests, p.Seconds, p.Reward = u.Requests-before.Requests, time.Since(started).Round(time.Millisecond).Seconds(), e.reward
	if demo.Players == prompt.Expressions { // other players are prose
		p.Expressions = demo.expressionTexts()
	}
	p.Tally = tally{u.Graded - before.Graded, u.Truncated - before.Truncated, u.Looping - before.Looping, u.Unanswered - before.Unanswered}
	p.Values = inDataOrder(valuesOf(games), st.problems, func(v ProblemValues) string { return v.ID })
	answered := map[string]bool{}
	for k, v := range p.Values {
		p.Values[k].Question, answered[v.ID] = "", true
	}
	p.Failed, e.leftOut = slices.DeleteFunc(idsOf(st.problems), func(id string) bool { return answered[id] }), e.leftOut || leftOut
	return p, nil
}

// framing is what decides a demo's prompts besides its text.
func framing(d *prompt.Demo) any {
	if d.System > 0 {
		return []any{d.Layout, d.System}
	}
	return d.Layout
}

// A variant is a prompt whose accuracy is wanted.
type variant struct {
	name  string
	text  any // stands for the prompt in a digest
	trial func(problem) trial
}

// variantOf is a demo with only some of its players.
func variantOf(name string, d *prompt.Demo, c shapley.Coalition) variant {
	t := trial{d, c, answer.Correct, true}
	return variant{name, []any{d.Render(t.present), framing(d)}, func(problem) trial { return t }}
}

// answers returns, in the data's order, the problems that every variant has answered, and whether none is left to ask.
// Those that were finished come with any error.
func (e *experiment) answers(ctx context.Context, m *model, variants []variant, problems []problem, data Sample, step string) (rows []ProblemAnswers, finished bool, err error) {
	var sheets []*answerSheet
	sheetOf := make([]*answerSheet, len(variants))
	for i, v := range variants {
		key := digest(answersPiece, v.text, data.Hash, e.method.Seed)
		if j := slices.IndexFunc(sheets, func(s *answerSheet) bool { return s.key == key }); j >= 0 {
			sheetOf[i] = sheets[j]
			continue
		}
		p, err := m.read(key, answersPiece)
		if err != nil || p == nil && m != e.own {
			return nil, false, err
		} else if p == nil {
			p = e.newPiece(answersPiece, data, v.name)
			p.Answers = map[string]verdict{}
		}
		sheetOf[i] = &answerSheet{v, key, p}
		sheets = append(sheets, sheetOf[i])
	}
	if m == e.own {
		err = e.askMissing(ctx, sheets, problems, step)
	}

	finished = true
	for _, p := range problems {
		row := ProblemAnswers{ID: p.ID, Gold: p.gold.Text}
		for _, s := range sheetOf {
			if v, ok := s.Answers[p.ID]; ok {
				row.Answers, row.Correct = append(row.Answers, v.Answer), append(row.Correct, v.Correct)
				row.promptTokens = append(row.promptTokens, v.PromptTokens)
			}
		}
		if len(row.Correct) == len(variants) {
			rows = append(rows, row)
		} else if finished = slices.ContainsFunc(sheets, func(s *answerSheet) bool { return slices.Contains(s.Failed, p.ID) }); !finished {
			break
		}
	}
	for _, s := range sheets {
		m.take(s.piece, len(rows), float64(len(rows))/float64(max(1, len(s.Answers))))
	}
	return inDataOrder(rows, problems, func(p ProblemAnswers) string { return p.ID }), finished, err
}

// An answerSheet is a variant's piece, which grows as more problems are asked.
type answerSheet struct {
	variant variant
	key     string
	*piece
}

func (e *experiment) askMissing(ctx context.Context, sheets []*answerSheet, problems []problem, step string) error {
	type answered struct {
		id       string
		outcomes []outcome
	}
	lacking := map[string][]*answerSheet{}
	st := study[answered]{step: step}
	for _, p := range problems {
		for _, s := range sheets {
			if v, ok := s.Answers[p.ID]; !ok {
				lacking[p.ID] = append(lacking[p.ID], s)
			} else if !e.counted[[2]string{s.key, p.ID}] {
				e.saved++
				e.usage.add(tallyOf([]outcome{{graded: true, answer: v.Answer, truncated: v.Truncated, looping: v.Looping}}))
			}
			if e.counted != nil {
				e.counted[[2]string{s.key, p.ID}] = true
			}
		}
		if lacking[p.ID] != nil {
			st.problems = append(st.problems, p)
		}
	}
	st.draw = func(p problem) (trials []trial, _ func([]outcome) answered) {
		for _, s := range lacking[p.ID] {
			trials = append(trials, s.variant.trial(p))
		}
		return trials, func(outcomes []outcome) answered { return answered{p.ID, outcomes} }
	}
	if len(st.problems) == 0 {
		return nil
	} else if e.planning {
		e.unsaved = append(e.unsaved, st)
		return nil
	}

	requests, started := e.usage.Requests, time.Now()
	rows, leftOut, err := st.run(ctx, e.session)
	e.leftOut = e.leftOut || leftOut
	added, total := map[*answerSheet]int{}, 0
	for _, row := range rows {
		for i, s := range lacking[row.id] {
			o := row.outcomes[i]
			s.Answers[row.id] = verdict{o.answer, o.correct, o.truncated, o.looping, int(o.promptTokens)}
			added[s]++
			total++
		}
	}
	for s, n := range added {
		share := float64(n) / float64(total)
		s.Requests += int(math.Round(share * float64(e.usage.Requests-requests)))
		s.Seconds = math.Round(1000*(s.Seconds+share*time.Since(started).Seconds())) / 1000
		if err == nil {
			s.Failed = slices.DeleteFunc(idsOf(st.problems), func(id string) bool { _, ok := s.Answers[id]; return ok })
		}
		if unsaved := e.own.write(s.key, s.piece); unsaved != nil {
			return unsaved
		}
	}
	return err
}
