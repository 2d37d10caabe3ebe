package store

import (
	"errors"
	"time"
)

const maxQueued = 4096

// A pauseRule says how long to wait after a commit that took so long.
// Replies that arrive during a commit, or in the pause after it, share the next one.
type pauseRule func(commit time.Duration) time.Duration

// briefly is the rule for a write-ahead log: at most 50 commits a second.
func briefly(commit time.Duration) time.Duration { return 20*time.Millisecond - commit }

// takingTurns is the rule for a rollback journal. There a commit locks out readers, here and on other machines,
// so it must leave them most of the time.
func takingTurns(commit time.Duration) time.Duration {
	return min(max(100*time.Millisecond, 4*commit), 5*time.Second)
}

// A Write is a reply on its way to the disk.
type Write struct {
	key    Key
	model  string
	stored int64
	packed []byte

	done  chan struct{}
	first bool
	err   error
}

// Put queues a reply, and returns without waiting for the disk.
// Nothing cancels it, because the reply has been paid for.
func (s *Store) Put(key Key, model string, reply []byte) *Write {
	return s.enqueue(key, model, time.Now().Unix(), pack(reply))
}

func (s *Store) enqueue(key Key, model string, stored int64, packed []byte) *Write {
	w := &Write{key: key, model: model, stored: stored, packed: packed, done: make(chan struct{})}
	s.queue <- w
	return w
}

// Wait returns once the write is committed.
// first is false if its key had a reply already, which is the one that counts.
func (w *Write) Wait() (first bool, err error) {
	<-w.done
	return w.first, w.err
}

// writeQueued commits writes until the store is closed and its queue is empty.
func (s *Store) writeQueued(pause pauseRule) {
	for next := range s.queue {
		writes := withWaiting(next, s.queue)
		started := time.Now()
		err := s.explain(s.commit(writes))
		for _, w := range writes {
			w.err = err
			w.packed = nil // the caller may hold the write for long
			close(w.done)
		}
		select {
		case <-time.After(pause(time.Since(started))):
		case <-s.closing:
		}
	}
}

func (s *Store) commit(writes []*Write) error {
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	insert := tx.Stmt(s.insert)
	for _, w := range writes {
		result, err := insert.Exec(w.key[:], w.model, w.stored, w.packed)
		if err != nil {
			return errors.Join(err, tx.Rollback())
		}
		added, _ := result.RowsAffected()
		w.first = added > 0
	}
	return tx.Commit()
}

// A Tally waits for many writes, and counts those that were first.
type Tally struct {
	Added, Known int
	pending      []*Write
}

// Add counts a write. It waits now and then, which bounds memory.
func (t *Tally) Add(w *Write) error {
	t.pending = append(t.pending, w)
	if len(t.pending) < maxQueued {
		return nil
	}
	return t.Wait()
}

// Wait brings the counts up to date.
func (t *Tally) Wait() error {
	pending := t.pending
	t.pending = nil
	for _, w := range pending {
		first, err := w.Wait()
		if err != nil {
			return err
		}
		if first {
			t.Added++
		} else {
			t.Known++
		}
	}
	return nil
}
