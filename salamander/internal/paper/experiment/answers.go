package experiment

import (
	"context"
	"errors"
	"slices"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A variant is a prompt whose accuracy is wanted.
type variant struct {
	name     string
	identity func(framer) any // stands for the prompt in the archive's keys
	trial    func(*sample.Problem) run.Trial
}

// variantOf is a demo without some of its players.
func variantOf(d prompt.Named, without ...int) *variant {
	trial := accuracy.Trial(d.Demo, without...)
	return &variant{
		name:     d.Name,
		identity: func(frame framer) any { return []any{d.Render(trial.Absent.Lacks), frame(d.Demo)} },
		trial:    func(*sample.Problem) run.Trial { return trial },
	}
}

// A table is the problems that every one of some variants has answered.
type table struct {
	problems []sample.Problem // in the data's order
	finished bool             // none is left to ask
	sheets   map[*variant]*savedSheet
}

func (t table) column(v *variant) accuracy.Column { return t.sheets[v].On(t.problems) }

// A savedSheet is a variant's verdicts, and the part that holds them.
type savedSheet struct {
	*accuracy.Sheet
	key  string
	part *archive.Part
}

// answers returns the variants' verdicts on a sample. The problems that were finished come with any error.
func (e *Experiment) answers(
	ctx context.Context, sub *subject, variants []*variant, s sample.Sample, step string,
) (table, error) {
	t := table{sheets: map[*variant]*savedSheet{}}
	var sheets []*savedSheet // variants with the same prompt share one
	for _, v := range variants {
		keyBy := func(frame framer) string { return archive.Key(archive.Answers, v.identity(frame), s.Hash, e.Seed) }
		key := keyBy(framing)
		if i := slices.IndexFunc(sheets, func(other *savedSheet) bool { return other.key == key }); i >= 0 {
			t.sheets[v] = sheets[i]
			continue
		}
		part, err := e.read(sub, archive.Answers, keyBy)
		if err != nil || part == nil && !sub.asked {
			return table{}, err
		}
		if part == nil {
			part = e.newPart(archive.Answers, s.Name, v.name)
			part.Answers = map[string]reward.Verdict{}
		}
		t.sheets[v] = &savedSheet{Sheet: &accuracy.Sheet{Trial: v.trial, Verdicts: part.Answers}, key: key, part: part}
		sheets = append(sheets, t.sheets[v])
	}

	var err error
	if sub.asked {
		for _, sheet := range sheets {
			if err := e.regradeSheet(ctx, sheet, s.Problems); err != nil {
				return table{}, err
			}
			saved := lists.Filter(s.Problems, sheet.Has) // the round that asks for the others counts those
			sheet.count(&e.model.Tally, saved)
			e.saved += len(saved)
		}
		err = e.completeSheets(ctx, sheets, s.Problems, step)
	}
	t.problems, t.finished = answeredByAll(sheets, s.Problems)
	if len(t.problems) > 0 && errors.Is(err, run.ErrNoneAnswered) { // only those that failed before were left to ask
		err = nil
	}
	for _, sheet := range sheets {
		share := float64(len(t.problems)) / float64(max(1, len(sheet.Verdicts)))
		sub.take(sheet.part, len(t.problems), share)
		if !sub.asked {
			sheet.count(&sub.savedTally, t.problems)
		}
	}
	return t, err
}

// count adds the sheet's verdicts on some problems to a tally.
func (s *savedSheet) count(tally *reward.Tally, problems []sample.Problem) {
	for _, p := range problems {
		s.Trial(&p).Count(tally, s.Verdicts[p.ID])
	}
}

// answeredByAll passes over the problems that failed, and stops at the first that is still to be asked.
func answeredByAll(sheets []*savedSheet, problems []sample.Problem) (answered []sample.Problem, finished bool) {
	for _, p := range problems {
		if !slices.ContainsFunc(sheets, func(s *savedSheet) bool { return !s.Has(p) }) {
			answered = append(answered, p)
		} else if !hasFailed(sheets, p) {
			return sample.InDataOrder(answered), false
		}
	}
	return sample.InDataOrder(answered), true
}

func hasFailed(sheets []*savedSheet, p sample.Problem) bool {
	failedIn := func(s *savedSheet) bool { return !s.Has(p) && slices.Contains(s.part.Failed, p.ID) }
	return slices.ContainsFunc(sheets, failedIn)
}

// completeSheets asks for the verdicts that the sheets lack, and saves them.
func (e *Experiment) completeSheets(
	ctx context.Context, saved []*savedSheet, problems []sample.Problem, step string,
) error {
	sheets := lists.Map(saved, func(s *savedSheet) *accuracy.Sheet { return s.Sheet })
	failedBefore := lists.Filter(problems, func(p sample.Problem) bool { return hasFailed(saved, p) })
	again, err := accuracy.Missing(step, failedBefore, sheets).CanRun(ctx, e.model)
	if err != nil {
		return err
	}
	if !again {
		e.leaveOutAgain(sample.IDs(failedBefore))
		problems = lists.Filter(problems, func(p sample.Problem) bool { return !hasFailed(saved, p) })
	}

	had := lists.Map(sheets, func(s *accuracy.Sheet) int { return len(s.Verdicts) })
	effortSince := e.startEffort()
	failed, err := accuracy.Fill(ctx, e.model, step, problems, sheets...)
	spent := effortSince()
	total := 0
	for i, s := range sheets {
		total += len(s.Verdicts) - had[i]
	}
	for i, s := range saved {
		added := len(s.Verdicts) - had[i]
		newlyFailed := s.noteFailed(failed)
		if added == 0 && (!newlyFailed || had[i] == 0) {
			continue
		}
		spent.chargeTo(s.part, float64(added)/float64(max(1, total)))
		if unsaved := e.own.folder.Write(s.key, s.part); unsaved != nil {
			return unsaved
		}
	}
	return err
}

// noteFailed brings the part's list of failed problems up to date, and reports whether that has gained any.
func (s *savedSheet) noteFailed(failed []string) bool {
	isAnswered := func(id string) bool {
		_, has := s.Verdicts[id]
		return has
	}
	s.part.Failed = slices.DeleteFunc(s.part.Failed, isAnswered)
	before := len(s.part.Failed)
	for _, id := range failed {
		if !isAnswered(id) && !slices.Contains(s.part.Failed, id) {
			s.part.Failed = append(s.part.Failed, id)
		}
	}
	return len(s.part.Failed) > before
}
