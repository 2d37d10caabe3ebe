package salamander

import (
	"context"
	"sync"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/study"
)

// A session is one call's warnings, and its hold on the cache and the model.
//
// A plan's session differs from a run's in one thing: its studies go to a rehearsal, which keeps their work
// to be priced and finishes nothing. So each study is written once, for both.
type session struct {
	lab       Lab
	given     Lab // as the caller had it
	started   time.Time
	rehearsal *schedule.Rehearsal  // nil in a run
	forecast  replies.Count        // a plan's requests that cannot be rehearsed
	narrow    func(*replies.Count) // nil unless a run may stop short of what was rehearsed
	clock     replies.Clock
	stopClock func()
	leaveCell func()
	billed    bool    // a result says what was spent
	demos     []*Demo // the user's, whose own settings hold unless the Lab has others
	continues bool    // the model must go on from parts of replies
	ungraded  bool    // its reward needs no stated answer

	mu     sync.Mutex // guards header
	header Header

	// These are set by open.
	cachePath string
	file      *store.Store
	conn      *connection.Connection
	studies   *study.Session

	material
	seed int64
}

// newSession touches nothing yet, so that bad options leave no trace. The caller closes the session.
func (l Lab) newSession(kind string) *session {
	filled, use := l.withUse()
	use.Announce()
	nothing := func() {}
	return &session{
		lab: filled, given: l, started: time.Now(), stopClock: nothing, leaveCell: nothing, header: newHeader(kind),
	}
}

// startRun also returns a context that ends when [Lab.MaxTime] has passed.
func (l Lab) startRun(ctx context.Context, kind string) (context.Context, *session) {
	s := l.newSession(kind)
	ctx, s.leaveCell = heedCell(ctx)
	if s.lab.MaxTime > 0 {
		ctx, s.stopClock = s.clock.Start(ctx, s.lab.MaxTime)
	}
	return ctx, s
}

func (l Lab) startPlan() *session {
	s := l.newSession("plan")
	s.rehearsal = new(schedule.Rehearsal)
	return s
}

func (s *session) close() {
	defer s.leaveCell()
	s.stopClock()
	if s.file != nil {
		s.sayBill()
		s.noteRate()
		s.conn.Close()
		_ = s.file.Close() // replies are stored as they arrive, so nothing is lost
	}
}

func (s *session) warn(code, format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.header.warn(code, format, args...)
}

// open checks the settings and opens the cache. It does not touch the server.
func (s *session) open(ctx context.Context) error {
	l, err := s.lab.following(s.demos, s.warn)
	if err != nil {
		return err
	}
	l, err = l.resolve()
	if err != nil {
		return err
	}
	s.lab = l
	s.cachePath = store.PathIn(l.Home, s.warn)
	s.file, err = store.Open(ctx, s.cachePath)
	if err != nil {
		return err
	}
	report := l.listener()
	s.conn = connection.New(l.connectionSettings(s.warn, report), s.file)
	s.conn.Continues = s.continues
	cache := &replies.Cache{Ledger: s.newLedger(report)}
	s.studies = &study.Session{Cache: cache, Warn: s.warn, Progress: report}
	return nil
}

// connect opens the cache and finds out what the model can do, after which studies can run.
// The reward, which may be empty, can decide the API.
func (s *session) connect(ctx context.Context, seed int64, rewardName string) error {
	if !s.ungraded {
		if err := checkGradable(s.demos...); err != nil {
			return err
		}
	}
	if err := s.open(ctx); err != nil {
		return err
	}
	s.seed = seed
	ready := s.readyToRun
	if s.rehearsal != nil {
		ready = s.readyToPlan
	}
	if err := ready(ctx, reward.Named(rewardName).ScoresText); err != nil {
		return err
	}
	s.attach()
	if !s.lab.Offline {
		s.clock.Watch(s.studies.Cache)
	}
	return nil
}

func (s *session) readyToRun(ctx context.Context, scoring bool) error {
	s.studies.CacheOnly = s.lab.Offline
	if !s.lab.Offline {
		cache := s.studies.Cache
		cache.Source = s.conn
		cache.Retries = s.lab.Retries
		cache.Claims = s.file.Claims
		cache.Patience = s.lab.Timeout
		cache.Progress = s.studies.Progress
	}
	s.studies.Runner = &schedule.Scheduler{
		Cache:    s.studies.Cache,
		Limit:    s.conn.Limit,
		Timed:    s.lab.MaxTime > 0,
		Progress: s.studies.Progress,
	}
	return s.learn(ctx, scoring)
}

func (s *session) readyToPlan(ctx context.Context, scoring bool) error {
	s.studies.Runner = s.rehearsal
	return s.conn.Look(ctx, scoring)
}
