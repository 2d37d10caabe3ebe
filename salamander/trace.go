package salamander

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/home/saved"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/changepoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/trace"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// TraceOptions say what [Lab.Trace] explains, and how closely. A nil pointer means the defaults.
type TraceOptions struct {
	// Problem is the id of the one to trace. Without it, the wrong answers among Limit problems are traced.
	Problem string
	// Text, or the file TextFile, is a solution of Problem to take in place of the model's own.
	// The file may also be the result of an earlier trace.
	Text, TextFile string
	// Players is "steps" to cut after each sentence, which is the default, or "expressions" to cut after each calculation.
	Players string
	// Within is the smallest change in the chance of a right answer to look for. The default is 0.25.
	Within float64
	// EveryStep gives each prefix the same number of rollouts, and does not search.
	EveryStep bool
	// Rollouts is that number, or in a search the most for one prefix. At the default Within, they are 100 and 400.
	Rollouts int
	// The rest is as in [AttributeOptions].
	Limit, Skip int
	Seed        int64
	Shard       string
}

// Trace finds the steps of a model's solution that moved its chance of a right answer. It has the model continue from
// prefixes of the solution, at the Lab's temperature or else at 0.7. The chance that any of its decisions is false is
// at most 5%. The demo may be nil, which asks the problem on its own.
//
// It needs llama-server, vLLM or SGLang, or else the completions API.
// If the run stops early, the error comes with a result for what was finished, unless that is nothing.
func (l Lab) Trace(ctx context.Context, demo *Demo, problems Problems, options *TraceOptions) (*Trace, error) {
	return conduct(ctx, l, func(s *session) (_ run.Study[*Trace], err error) {
		o := orDefault(options)
		if err := o.check(); err != nil {
			return nil, err
		}
		study := &trace.Study{Given: demo, OnlyWrong: o.Problem == "", Seed: o.Seed}
		study.Cut = cmp.Or(option.WithoutAuto(o.Players), prompt.Steps)
		study.Goal = changepoint.Goal{Within: cmp.Or(o.Within, trace.Within), Even: o.EveryStep}
		study.Goal.Most = cmp.Or(o.Rollouts, study.Goal.UsualMost())
		if study.Text, err = o.text(); err != nil {
			return nil, err
		}
		s.asking.Seed, s.continues = o.Seed, true
		study.Sample, err = s.chooseTraced(study, demo, problems, o)
		return study, err
	})
}

// chooseTraced gives the study its demo, if there is one, and returns its problems.
func (s *session) chooseTraced(r *trace.Study, demo *Demo, problems Problems, o TraceOptions) (sample.Sample, error) {
	data := s.data(problems)
	r.Demo = trace.NoDemo(true)
	if demo != nil {
		data = s.data(problems, demo)
		parsed, err := result.PromptOf(demo)
		if err != nil {
			return sample.Sample{}, err
		}
		r.Demo = parsed
	}
	if err := trace.CheckFields(s.lab.ExtraBody, r.Demo.Settings.Body); err != nil {
		return sample.Sample{}, err
	}
	if before, found := run.StopsOf(r.Demo.Settings.Body, s.lab.ExtraBody).Cut(strings.TrimSpace(r.Text)); found {
		return sample.Sample{}, option.Bad("the solution holds a stop string of the prompt's file after %d bytes, "+
			"so the model's own would have ended there; take the string out of one of them", len(before))
	}
	if o.Problem != "" {
		return data.One(o.Problem, s.Warn, r.Demo)
	}
	return data.Take(sample.Window{Limit: o.Limit, Skip: o.Skip, Seed: o.Seed, Shard: o.Shard}, s.Warn, r.Demo)
}

func (o TraceOptions) text() (string, error) {
	if o.TextFile == "" {
		return o.Text, nil
	}
	text, err := files.ReadText(o.TextFile)
	if err == nil && saved.IsResult(text) {
		text, err = tracedText(text, o.Problem)
		if err != nil {
			return "", fmt.Errorf("%s: %w", o.TextFile, err)
		}
	}
	if err == nil && strings.TrimSpace(text) == "" {
		err = fmt.Errorf("%s is empty, and --text takes a file that holds a solution", o.TextFile)
	}
	return text, err
}

// tracedText returns a problem's solution from a result's JSON.
func tracedText(text, problem string) (string, error) {
	r, err := saved.Parse([]byte(text))
	if err != nil {
		return "", err
	}
	t, ok := r.(*Trace)
	if !ok {
		return "", fmt.Errorf("a result of %s holds no solution", r.Head().Kind)
	}
	t, err = t.Of(problem)
	if err != nil {
		return "", err
	}
	return t.Text, nil
}

func (o TraceOptions) check() error {
	switch {
	case o.Within != 0 && !(o.Within >= 0.02 && o.Within < 1):
		return option.Bad("--within is %g, and must be from 0.02 to below 1; write 0.25 for 25 points", o.Within)
	case o.Text != "" && o.TextFile != "":
		return option.Bad("give Text or TextFile, not both")
	case o.Text+o.TextFile != "" && o.Problem == "":
		return option.Bad("--text needs --problem, to say which problem it solves")
	case o.Problem != "" && (o.Limit != 0 || o.Skip != 0 || o.Shard != ""):
		return option.Bad("--problem names one problem, so it cannot go with --limit, --skip or --shard")
	}
	return cmp.Or(
		option.OneOf("--players", option.WithoutAuto(o.Players), trace.Cuts...),
		option.NotNegative("--rollouts", o.Rollouts),
	)
}
