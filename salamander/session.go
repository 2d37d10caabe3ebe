package salamander

import (
	"cmp"
	"context"
	"errors"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A session is one call's run, and its hold on the cache and the model.
type session struct {
	*run.Run
	lab Lab

	// These are set while a study is prepared.
	demos     []*Demo // the user's, whose own settings hold unless the Lab has others
	asking    run.Settings
	continues bool // the model must go on from parts of replies
	ungraded  bool // the reward needs no stated answer
	// mayNeed is the most evaluations that the study is likely to take. It is nil if only a plan can tell.
	mayNeed func() int
	// drawsOthers says that the study can show other models' saved results, and so can do without its own.
	drawsOthers bool

	// These are set by open.
	cachePath string
	file      *store.Store
	conn      *connection.Connection // to the Lab's model

	conns   []*connection.Connection // to every model
	grading run.Grading
	command *reward.Command // the Lab's Grader, if its process is this session's to end
}

// newSession touches nothing yet, so that bad options leave no trace. The caller closes the session.
func (l Lab) newSession() *session {
	filled, use := l.withUse()
	use.Announce()
	s := &session{Run: run.New(), lab: filled}
	s.Planning = l.planner != nil
	return s
}

func (s *session) close() {
	_ = s.command.Close() // a study that has a result has heard of any fault
	if s.file != nil {
		s.Close()
		for _, conn := range s.conns {
			conn.Close()
		}
		_ = s.file.Close() // replies are stored as they arrive, so nothing is lost
	}
}

// begin returns the context of the session's work, and the function that closes the session.
func (s *session) begin(ctx context.Context) (_ context.Context, end func()) {
	ctx, leaveCell := heedCell(ctx)
	stop := func() {}
	if s.lab.MaxTime > 0 && !s.Planning {
		ctx, stop = s.WithTimeLimit(ctx, s.lab.MaxTime)
	}
	return ctx, func() {
		stop()
		s.close()
		leaveCell()
	}
}

// conduct runs the study that prepare returns, or plans it within [Lab.Plan]. Every study goes through here.
func conduct[R result.Study](
	ctx context.Context, l Lab, prepare func(*session) (run.Study[R], error),
) (none R, _ error) {
	s := l.newSession()
	ctx, end := s.begin(ctx)
	defer end()
	study, err := prepare(s)
	if err != nil {
		return none, err
	}
	m, err := s.connect(ctx)
	if err != nil {
		return none, err
	}
	if s.Planning {
		if _, err := study.Run(ctx, m); err != nil {
			return none, err
		}
		return none, l.planner.price(ctx, s, m, study.Outline)
	}
	l.command = s.lab.command
	if mayNeed := s.mayNeed; mayNeed != nil {
		s.mayNeed = func() int { return mayNeed() * m.Cache.PerEvaluation() }
	}
	s.foresee(l, func(l Lab) (Result, error) { return conduct(ctx, l, prepare) })
	found, err := study.Run(ctx, m)
	if any(found) == any(none) {
		return none, err
	}
	if spoilt := cmp.Or(s.command.Close(), s.Confirm(ctx)); spoilt != nil {
		return none, spoilt
	}
	return found, err
}

// data readies problems for sampling, and takes over the warnings about them and about the demos' sources.
func (s *session) data(problems Problems, demos ...*Demo) sample.Data {
	data := problems.data()
	data.AnyGold = s.lab.hasGrader()
	s.demos, s.asking.Problems = append(s.demos, demos...), append(s.asking.Problems, data.Rows...)
	s.Inherit(problems.Warnings)
	for _, d := range demos {
		s.Inherit(lists.Filter(d.Warnings, changesPrompt))
	}
	return data
}

// changesPrompt reports whether a demo's warning says that it may not be asked or graded as the user means.
func changesPrompt(w result.Warning) bool {
	return w.Code == "code-not-run"
}

// parse checks a demo whose players the session will leave out.
func (s *session) parse(d *Demo) (*prompt.Demo, error) {
	parsed, err := result.PromptOf(d)
	if err != nil {
		return nil, err
	}
	return parsed, s.checkStandIn(parsed)
}

func (s *session) checkStandIn(d *prompt.Demo) error {
	return cmp.Or(s.lab.checkRanges(), run.CheckStandIn(s.lab.Absent, d, s.Warn))
}

// open checks the settings and opens the cache. It does not touch the server.
func (s *session) open(ctx context.Context) error {
	l, err := s.lab.following(s.demos, s.Warn)
	if err != nil {
		return err
	}
	if s.lab, err = l.resolve(); err != nil {
		return err
	}
	s.cachePath = store.PathIn(s.lab.Home, s.Warn)
	if s.file, err = store.Open(ctx, s.cachePath); err != nil {
		return err
	}
	s.Progress = s.lab.listener()
	s.conn = s.dial(s.lab.connectionSettings(s.Warn, s.Progress))
	s.conn.Continues = s.continues
	s.Ledger = s.newLedger()
	return nil
}

// dial returns a connection that the session will close.
func (s *session) dial(settings connection.Settings) *connection.Connection {
	s.conns = append(s.conns, connection.New(settings, s.file))
	return s.conns[len(s.conns)-1]
}

// connect opens the cache, and hands the run the Lab's model.
func (s *session) connect(ctx context.Context) (*run.Model, error) {
	for _, d := range s.demos {
		parsed, err := result.PromptOf(d)
		if err == nil && !s.ungraded && !s.lab.hasGrader() {
			named := prompt.Named{Demo: parsed, Name: d.Name}
			err = cmp.Or(checkGradable(named), checkLabelled(named, s.asking.Problems, s.lab.grading()))
		}
		if err != nil {
			return nil, err
		}
		s.asking.Demos = append(s.asking.Demos, parsed)
	}
	if err := cmp.Or(s.lab.checkGrading(), s.readyGrader()); err != nil {
		return nil, err
	}
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	if err := (&run.Prompter{System: s.lab.System}).Check(s.asking.Demos, s.asking.Problems); err != nil {
		return nil, err
	}
	m, err := s.ask(ctx, s.conn)
	if s.drawsOthers && m.CacheOnly && errors.Is(err, connection.ErrNotProbed) {
		err = nil
	}
	if err == nil {
		err = s.connectJudge(ctx)
	}
	m.GradeWith(s.grading)
	return m, err
}

// another hands a session that is connected a second model of the same server. It is asked and graded like the first.
func (s *session) another(ctx context.Context, name string) (*run.Model, error) {
	settings := s.conn.Settings
	settings.Model = name
	m, err := s.ask(ctx, s.dial(settings))
	m.GradeWith(s.grading)
	return m, err
}

// ask hands the run a model that is asked by the Lab's settings.
func (s *session) ask(ctx context.Context, conn *connection.Connection) (*run.Model, error) {
	l, a := s.lab, s.asking
	a.Offline, a.Retries, a.Timeout = l.Offline, l.Retries, l.Timeout
	a.Decoding = result.Decoding{
		System:      l.System,
		ShotsAs:     l.ShotsAs,
		MaxTokens:   l.MaxTokens,
		Reasoning:   l.Reasoning,
		ExtraBody:   l.ExtraBody,
		Absent:      l.Absent,
		AnswerField: l.AnswerField,
		Tolerance:   l.Tolerance,
	}
	m, err := s.Connect(ctx, conn, s.file, a)
	if err != nil {
		return m, err
	}
	return m, m.Prompter.Check(a.Demos, nil) // only now is it known whether the model chats
}
