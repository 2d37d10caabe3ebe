// Package experiment runs the paper's experiments on many demos, and resumes them from an archive of finished parts.
//
// Every experiment is made of two steps: a demo's values, and some prompts' answers. Each takes what a model's
// folder of the archive has. For the model that is being asked, it grades that again where the cache has the replies,
// then runs a round of the rest, and saves that.
// A plan's rounds finish nothing, so there a step gives only what was saved.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/paper/archive"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// An Experiment is what the paper's studies share: their design, and their work on an archive.
type Experiment struct {
	Design result.Design
	Seed   int64
	Dir    string // of the archive

	model *run.Model
	own   *subject // nil if nothing is known of the model
	saved int      // evaluations that were taken from its folder

	others map[string]*archive.Folder
}

// A subject is a model's folder of the archive, and what has been taken from it.
type subject struct {
	result.GridModel
	reward *reward.Reward
	folder *archive.Folder
	asked  bool // for what its folder lacks
	// savedTally counts the replies behind the parts that were taken while the model was not being asked.
	// The run's tally has the others.
	savedTally reward.Tally
}

// Check reports demos that the design cannot attribute, so that a bad one costs no requests.
func (e *Experiment) Check(demos ...prompt.Named) error {
	for i, d := range demos {
		_, err := e.rules(d, nil)
		if err != nil && len(demos) > 1 {
			return fmt.Errorf("demo %d: %w", i+1, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Open reads the list of the archive's parts.
func (e *Experiment) Open() (err error) {
	if e.others, err = archive.Open(e.Dir); err != nil {
		return fmt.Errorf("--results: %w", err)
	}
	return nil
}

// ask makes a model the experiment's own, if anything is known of it.
func (e *Experiment) ask(m *run.Model) error {
	if e.model = m; m.Prompter == nil {
		return nil
	}
	chosen, err := reward.Choose(e.Design.Reward, m.Prompter.Model, nil, m.Warn)
	if err != nil {
		return err
	}
	at, decoding := m.Endpoint(), asSaved(m.Decoding())
	key := archive.Key(at.Identity, at.API, decoding)
	e.own = &subject{reward: chosen, folder: cmp.Or(e.others[key], archive.NewFolder(e.Dir, at.Model, key)), asked: true}
	e.own.Endpoint, e.own.Decoding = at, run.Public(m.Decoding())
	delete(e.others, key)
	if m.Cache.Source == nil {
		return nil
	}
	// That parts cannot be saved is best found out before they are paid for.
	if err := os.MkdirAll(e.own.folder.Dir, 0o755); err != nil {
		return fmt.Errorf("--results: %w", err)
	}
	return nil
}

// asSaved is the same whether or not the cap may grow, since a reply that is cut off is asked for again if it may.
func asSaved(d result.Decoding) result.Decoding {
	d.Grows = false
	return d
}

func (e *Experiment) outline(p *result.Plan, study string, columns ...*Column) {
	parts := lists.Map(columns, func(c *Column) result.PlanPart { return c.Part(len(c.Demos), c.Shots) })
	attribute.OutlineDesign(p, study, e.Design, e.own.reward, columns[0].Working.Record, parts...)
	p.Saved = e.saved
}

func (e *Experiment) newPart(kind, data, name string) *archive.Part {
	return &archive.Part{
		Header:   result.NewHeader(kind),
		Version:  run.Version,
		Endpoint: e.own.Endpoint,
		Decoding: asSaved(e.own.Decoding),
		Data:     data,
		Prompt:   name,
	}
}

// take counts a share of a part's work as the model's.
func (sub *subject) take(p *archive.Part, evaluations int, share float64) {
	sub.Endpoint = cmp.Or(sub.Endpoint, p.Endpoint)
	grows := sub.Decoding.Grows
	sub.Decoding = p.Decoding
	sub.Decoding.Grows = grows
	sub.Recorded.Evaluations += evaluations
	sub.Recorded.Requests += int(math.Round(share * float64(p.Requests)))
	sub.Recorded.Seconds = toMilliseconds(sub.Recorded.Seconds + share*p.Seconds)
}

func toMilliseconds(seconds float64) float64 { return math.Round(1000*seconds) / 1000 }

// An effort is the requests and the time of one round.
type effort struct {
	requests int
	seconds  float64
}

// startEffort returns a function that tells the effort since.
func (e *Experiment) startEffort() func() effort {
	ledger := e.model.Ledger
	before := ledger.Spent().Requests
	started := time.Now()
	return func() effort { return effort{ledger.Spent().Requests - before, time.Since(started).Seconds()} }
}

// chargeTo adds a share of the effort to a part.
func (f effort) chargeTo(p *archive.Part, share float64) {
	p.Requests += int(math.Round(share * float64(f.requests)))
	p.Seconds = toMilliseconds(p.Seconds + share*f.seconds)
}

// leaveOutAgain notes problems that failed when a part was saved, and cannot be tried again now.
func (e *Experiment) leaveOutAgain(ids []string) {
	for _, id := range ids {
		e.model.LeaveOut(id, errors.New("the server could not answer it, and --offline cannot ask again"))
	}
}

// A framer returns what decides a demo's prompts besides its text, for the archive's keys.
type framer func(*prompt.Demo) any

func framing(d *prompt.Demo) any { return []any{d.Layout, d.System, d.Ending, d.Messages, d.Settings} }
