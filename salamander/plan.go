package salamander

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/shapley"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Plan says what a study would cost, without generating anything. It goes on from the stored replies.
// The function calls the study on the Lab that it is given:
//
//	plan, err := lab.Plan(func(lab salamander.Lab) (salamander.Result, error) {
//		return lab.Attribute(ctx, demo, problems, nil)
//	})
func (l Lab) Plan(study func(Lab) (Result, error)) (*Plan, error) { return new(planner).run(l, study) }

// A planner receives the plan of the study that a Lab is asked to run.
type planner struct {
	rough bool // a sample of the requests will do
	// then, if not nil, is called while the plan's session is open.
	then func(context.Context, *session, *run.Model) error

	plan    Plan
	mayNeed int
}

// errPlanned is what a study returns in place of its result.
var errPlanned = errors.New("the study was only planned")

func (p *planner) run(l Lab, study func(Lab) (Result, error)) (*Plan, error) {
	l.planner = p
	if _, err := study(l); !errors.Is(err, errPlanned) {
		return nil, cmp.Or(err, option.Bad("the function called no study of the Lab that it was given"))
	}
	return &p.plan, nil
}

func (p *planner) price(ctx context.Context, s *session, m *run.Model, outline func(*Plan)) (err error) {
	outline(&p.plan)
	mostLookedUp := 0
	if p.rough || p.plan.Parts != nil {
		mostLookedUp = 100_000 // more would keep a user waiting for minutes
	}
	if p.mayNeed, err = s.Price(ctx, &p.plan, mostLookedUp); err == nil && p.then != nil {
		err = p.then(ctx, s, m)
	}
	return cmp.Or(err, errPlanned)
}

// foresee says, before anything is sent, if the default cap may stop a Lab's study.
func (s *session) foresee(l Lab, study func(Lab) (Result, error)) {
	if !s.Ledger.WantsForecast() || s.mayNeed != nil && s.Ledger.Overrun(s.mayNeed()) == "" {
		return
	}
	l.Offline, l.Progress = true, nil
	p := planner{rough: true}
	if _, err := p.run(l, study); err == nil { // else the run will meet the error
		s.Ledger.Foresee(p.mayNeed)
	}
}

// Request returns the JSON body that would be sent for a problem, with only the given expressions
// of the demo, which count from 0. It generates nothing. If the endpoint has not been probed,
// the prompt is exact but the other fields are the defaults. A key among them is given as "[hidden]".
// A problem whose question is "{question}" leaves every placeholder as it is.
func (l Lab) Request(ctx context.Context, demo *Demo, coalition []int, p Problem, seed int64) (json.RawMessage, error) {
	s := l.newSession()
	defer s.close()
	s.Planning, s.demos, s.asking.Seed = true, []*Demo{demo}, seed
	parsed, err := s.parse(demo)
	if _, badCoalition := demo.Render(coalition); err != nil || badCoalition != nil {
		return nil, cmp.Or(badCoalition, err)
	}
	m, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	profile := s.conn.Profile
	profile.Model = cmp.Or(profile.Model, "MODEL")
	absent := shapley.SetOf(coalition...).Xor(shapley.Everyone(len(parsed.Players)))
	if p.Question != prompt.Slot {
		if err := m.Prompter.Check([]*prompt.Demo{parsed}, []dataset.Problem{p.row()}); err != nil {
			return nil, err
		}
	}
	request := m.Prompter.Ask(parsed, absent, p.row())
	request.Extra, _ = secret.Hide(request.Extra)
	return profile.Body(request)
}
