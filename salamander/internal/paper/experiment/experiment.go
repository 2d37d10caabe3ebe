// Package experiment measures many demos under one set of caps, and resumes from an archive of finished parts.
//
// Every experiment is made of two steps: a demo's values, and some prompts' answers. Each takes what a model's
// folder of the archive has. For the model that is being asked, it grades that again where the cache has the replies,
// then runs a study of the rest, and saves that.
// A plan's studies finish nothing, so there a step gives only what was saved.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/resultfile"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/estimator"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Method is how an experiment computes values.
type Method struct {
	Seed      int64
	Reward    string // as asked for
	Estimator estimator.Options
}

// Check reports demos that the method cannot attribute, so that a bad one costs no requests.
func (m Method) Check(demos ...prompt.Named) error {
	for i, d := range demos {
		_, err := estimator.New(len(d.Players), m.Estimator)
		if err != nil && len(demos) > 1 {
			return fmt.Errorf("demo %d: %w", i+1, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An Experiment is one call's work on an archive.
type Experiment struct {
	Method
	Session *study.Session
	Version string // of the program, for new parts
	// Own is the model that is asked. It is nil if there is none.
	Own *Model
	// Saved counts the evaluations that were taken from its folder.
	Saved int

	others map[string]*archive.Folder
	// counted has the saved verdicts that are in the session's tally. It is nil unless they may be taken twice.
	counted map[savedVerdict]bool
}

// A Model is a folder of the archive, and what has been taken from it.
type Model struct {
	Endpoint result.Endpoint
	Decoding model.Decoding
	Reward   *reward.Reward
	Recorded Recorded

	folder *archive.Folder
	asked  bool // for what its folder lacks
	// unasked counts the replies behind what was taken while it was not asked. The session counts the others.
	unasked reward.Tally
}

// Recorded is the work behind an experiment's numbers, in this run and in those that saved its parts.
type Recorded struct {
	Evaluations int
	Requests    int
	Seconds     float64
}

// Open reads the list of an archive's parts. The experiment has no model of its own until [Experiment.Ask].
func (e *Experiment) Open(dir string) (err error) {
	if dir == "" {
		return nil
	}
	e.others, err = archive.Open(dir)
	if err != nil {
		return fmt.Errorf("--results: %w", err)
	}
	return nil
}

// Ask makes the session's model the experiment's own, with its folder in dir.
// If dir is empty, nothing is read or saved, so every verdict comes from a reply.
func (e *Experiment) Ask(dir string, at result.Endpoint, decoding model.Decoding) error {
	chosen, err := reward.Choose(e.Reward, e.Session.Prompter.Model, nil, e.Session.Warn)
	if err != nil {
		return err
	}
	e.Own = &Model{Endpoint: at, Decoding: decoding, Reward: chosen, folder: archive.InMemory(), asked: true}
	if dir == "" {
		return nil
	}
	key := archive.Key(at.Identity, at.API, decoding)
	e.Own.folder = cmp.Or(e.others[key], archive.NewFolder(dir, at.Model, key))
	delete(e.others, key)
	if e.Session.Cache.Source == nil {
		return nil
	}
	// That parts cannot be saved is best found out before they are paid for.
	if err := os.MkdirAll(e.Own.folder.Dir, 0o755); err != nil {
		return fmt.Errorf("--results: %w", err)
	}
	return nil
}

func (e *Experiment) newPart(kind, data, name string) *archive.Part {
	return &archive.Part{
		Header:   resultfile.Header{Format: resultfile.Format, Kind: kind},
		Version:  e.Version,
		Endpoint: e.Own.Endpoint,
		Decoding: e.Own.Decoding.Public(),
		Data:     data,
		Prompt:   name,
	}
}

// take counts a share of a part's work as the model's.
func (m *Model) take(p *archive.Part, evaluations int, share float64) {
	m.Endpoint = cmp.Or(m.Endpoint, p.Endpoint)
	p.Decoding.Grows = m.Decoding.Grows // which a file does not keep
	m.Decoding = p.Decoding
	m.Recorded.Evaluations += evaluations
	m.Recorded.Requests += int(math.Round(share * float64(p.Requests)))
	m.Recorded.Seconds = toMilliseconds(m.Recorded.Seconds + share*p.Seconds)
}

func toMilliseconds(seconds float64) float64 { return math.Round(1000*seconds) / 1000 }

// An effort is the requests and the time of one study.
type effort struct {
	requests int
	seconds  float64
}

// startEffort returns a function that tells the effort since.
func (e *Experiment) startEffort() func() effort {
	ledger := e.Session.Cache.Ledger
	before := ledger.Spent().Requests
	started := time.Now()
	return func() effort { return effort{ledger.Spent().Requests - before, time.Since(started).Seconds()} }
}

// chargeTo adds a share of the effort to a part.
func (f effort) chargeTo(p *archive.Part, share float64) {
	p.Requests += int(math.Round(share * float64(f.requests)))
	p.Seconds = toMilliseconds(p.Seconds + share*f.seconds)
}

// framing is what decides a demo's prompts besides its text. It is part of the archive's keys.
func framing(d *prompt.Demo) any {
	if d.HoldsSlot() || d.Messages != nil || !d.Settings.IsZero() {
		return []any{d.Layout, d.System, d.Ending, d.Messages, d.Settings}
	}
	if d.System > 0 {
		return []any{d.Layout, d.System}
	}
	return d.Layout
}

// leaveOutAgain notes problems that failed when a part was saved, and cannot be tried again now.
func (e *Experiment) leaveOutAgain(ids []string) {
	for _, id := range ids {
		e.Session.LeaveOut(id, errors.New("the server could not answer it, and --offline cannot ask again"))
	}
}

// NothingYet explains an experiment that ended, with err or without, before it had a result.
func NothingYet(err error) error {
	if errors.Is(err, model.ErrCapped) {
		return fmt.Errorf("too little was finished for a result: %w", err)
	}
	return cmp.Or(err, accuracy.ErrNoAnswers)
}
