package reward

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// A Judge is a grader that asks a second model, whose last PASS or FAIL is the score.
type Judge struct {
	// Base is every request, less its prompt.
	Base  model.Request
	Model model.Abilities

	fill    func(dataset.Problem, map[string]string) (string, error)
	longest int // of the prompts without their replies, in bytes
}

// NewJudge checks that a template can be filled from each problem and a reply.
func NewJudge(template string, problems []dataset.Problem) (*Judge, error) {
	const reply = "\x00"
	j := &Judge{fill: dataset.Filler(template)}
	for i, p := range problems {
		text, err := j.prompt(p, reply)
		if err != nil {
			return nil, fmt.Errorf("problem %s: %w", cmp.Or(p.ID, strconv.Itoa(i+1)), err)
		}
		if !strings.Contains(text, reply) {
			return nil, errors.New("it has no {reply}, so the judge would not see what it is to judge")
		}
		j.longest = max(j.longest, len(text))
	}
	return j, nil
}

func (j *Judge) prompt(p dataset.Problem, reply string) (string, error) {
	return j.fill(p, map[string]string{"reply": reply})
}

func (j *Judge) request(p *sample.Problem, reply string) (model.Request, error) {
	r := j.Base
	r.ToJudge, r.NoLogprobs = true, true
	text, err := j.prompt(p.Problem, reply)
	if j.Model.Chat {
		r.Messages = []prompt.Turn{{Role: "user", Content: text}}
	} else {
		r.Prompt = text
	}
	return r, err
}

// In lower case these are ordinary words, as in "it does not pass".
var ruling = regexp.MustCompile(`(?:\b|_)(PASS|FAIL)(?:\b|_)`)

// Grade implements [Grader].
func (j *Judge) Grade(ctx context.Context, backend model.Backend, s Submission) (Mark, error) {
	r, err := j.request(s.Problem, s.visible())
	if err != nil {
		return Mark{}, err
	}
	q := Question{Problem: &sample.Problem{IsText: true}, Request: r, Model: j.Model}
	_, reply, err := q.finish(ctx, backend, r)
	if err != nil {
		return Mark{}, OfJudge(err)
	}
	said := q.submission(reply).visible()
	rulings := ruling.FindAllStringSubmatch(said, -1)
	switch {
	case reply.Truncated():
		err = errors.New("the judge's reply was cut off")
	case rulings == nil:
		err = fmt.Errorf("the judge said neither PASS nor FAIL, but %q; have its template ask for one, in capitals",
			words.Excerpt(said))
	default:
		return s.scored(stats.OneIf(rulings[len(rulings)-1][1] == "PASS")), nil
	}
	return Mark{}, notice.Mark(notice.Mark(err, model.ErrUnexplained), model.ErrUnanswerable)
}

var judgeFlags = strings.NewReplacer(
	"--url", "--judge-url", "--model", "--judge-model", "SALAMANDER_API_KEY", "SALAMANDER_JUDGE_API_KEY")

// OfJudge words a server's failure as the judge's, which has other flags.
func OfJudge(err error) error {
	if err == nil || errors.Is(err, model.ErrCapped) || errors.Is(err, context.Canceled) {
		return err
	}
	return notice.Mark(errors.New("the judge: "+judgeFlags.Replace(err.Error())), err)
}

// foresee shows a backend that sends nothing the request that a missing reply will lead to, so that plans and caps
// count it.
func (j *Judge) foresee(ctx context.Context, backend model.Backend, p *sample.Problem, missing model.Request) {
	const usualReply = 150 * model.BytesPerToken
	key, _ := missing.Key("") // it has given one already
	r, err := j.request(p, fmt.Sprintf("%*x", int(usualReply), key))
	if err == nil {
		r.Unseen = missing.LongestReply()
		_, _ = backend.Send(ctx, r) // it is missing too
	}
}

// Dearest returns a request that bounds both another and the judging of its reply.
func (j *Judge) Dearest(r model.Request) model.Request {
	r.Unseen += j.longest + r.LongestReply()
	r.MaxTokens, r.Ceiling = max(r.MaxTokens, j.Base.MaxTokens), max(r.Ceiling, j.Base.Ceiling)
	return r
}
