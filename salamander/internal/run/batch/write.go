package batch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/secret"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/replies"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/schedule"
)

// Limits are the most that one file may hold.
type Limits struct {
	Requests, Bytes int
	Tokens          int // or 0 for any number
}

// OpenAI are the limits of OpenAI's Batch API. That on tokens differs with the account and the model.
var OpenAI = Limits{Requests: 50_000, Bytes: 200_000_000}

// A Writer writes requests to a path, and past its limits goes on in numbered files.
type Writer struct {
	Path   string
	Limits Limits
	Warn   notice.Warn

	// Files and Requests are what has been written.
	Files    []string
	Requests int

	out     files.Writer
	pending bytes.Buffer
	lines   int
	tokens  int
}

// Write writes the missing requests of a plan's work, as they would be sent through the connection.
// An earlier batch's requests at its paths are removed, so that they are not sent twice. Other files are never
// replaced.
func (w *Writer) Write(
	ctx context.Context, work *schedule.Rehearsal, c *connection.Connection, file *store.Store,
) error {
	if c.Profile.Model == "" || c.IsLocal() && c.Profile.TakesAnyName() {
		return option.Bad("a batch needs the --model that will answer it, and the local model takes no batches")
	}
	if c.Profile.BatchesOnlyChat() && c.Profile.API == endpoint.Completions {
		return option.Bad("vllm run-batch takes only chat requests; use --api chat, or a live server for completions")
	}
	if _, keys := secret.Hide(c.Like.Extra); keys != nil {
		return option.Bad("--extra-body holds a key, which would be written into the batch file; leave that field out")
	}
	w.out = files.Writer{Home: c.Home}
	tag, err := w.storeNote(ctx, c, file)
	if err != nil {
		return err
	}
	if err := w.removeEarlier(); err != nil {
		return err
	}
	cache := &replies.Cache{Identity: c.Identity(), Aliases: c.Aliases, Store: c.Replies(file), Fault: c.Profile.Fault}
	err = work.Survey(ctx, cache, 1, func(v replies.Visit) error {
		switch {
		case v.Stored != nil:
			return nil
		case v.Request.IsScoring():
			w.Warn("needs-server", "Some stored answers lack log-probabilities. "+
				"Only a live server can score them; --reward correct needs none.")
			return nil
		case v.Bad: // or it would stand in the new reply's way
			if err := file.Delete(v.Key); err != nil {
				return err
			}
		}
		return w.add(customID(v.Key, tag), v.Request, c.Profile)
	})
	if err != nil {
		return err
	}
	return w.flush()
}

// storeNote returns the tag under which the reader finds what it needs to know.
func (w *Writer) storeNote(ctx context.Context, c *connection.Connection, file *store.Store) (tag string, err error) {
	n := note{Identity: c.Identity(), Probe: connection.Probe{URL: c.PublicURL(), API: c.API, Profile: c.Profile}}
	if c.Assumed {
		n.Probe.Assumed = true
		n.Probe.Profile.Scoring = ""
		n.ProbeKey = c.ProbeKey(n.Probe)
	}
	encoded, _ := json.Marshal(n) // plain fields always encode
	tag = fmt.Sprintf("%.6x", sha256.Sum256(encoded))
	return tag, file.SetNote(ctx, noteKey(tag), n)
}

// pathOf numbers files from 1.
func (w *Writer) pathOf(number int) string {
	if number == 1 {
		return w.Path
	}
	extension := filepath.Ext(w.Path)
	return fmt.Sprint(strings.TrimSuffix(w.Path, extension), "-", number, extension)
}

func (w *Writer) removeEarlier() error {
	if err := w.out.Check(w.Path); err != nil {
		return err
	}
	// A later file that is someone else's is not in the way, unless this batch is as large.
	for number := 1; files.Exists(w.pathOf(number)) && w.out.Check(w.pathOf(number)) == nil; number++ {
		if err := os.Remove(w.pathOf(number)); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) add(id string, r model.Request, profile endpoint.Profile) error {
	r.NoLogprobs = false // they could not be had later
	body, err := profile.Body(r)
	if err != nil {
		return err
	}
	text, err := json.Marshal(map[string]any{"custom_id": id, "method": "POST", "url": endpoint.Route(r), "body": body})
	if err != nil {
		return err
	}
	tokens := queuedTokens(r)
	most := cmp.Or(w.Limits.Tokens, math.MaxInt)
	if tokens > most {
		return option.Bad("one request takes about %d tokens, so --file-tokens %d is too few", tokens, most)
	}
	if w.lines == w.Limits.Requests || w.pending.Len()+len(text) >= w.Limits.Bytes || w.tokens+tokens > most {
		if err := w.flush(); err != nil {
			return err
		}
	}
	w.pending.Write(append(text, '\n'))
	w.lines++
	w.tokens += tokens
	return nil
}

// queuedTokens estimates what a request takes of a queue. To be safe, that includes the longest reply.
func queuedTokens(r model.Request) int {
	const perMessage = 8 // of the chat template
	return model.GuessTokens(r.Size()) + perMessage*len(r.Messages) + r.MostCompletionTokens()
}

func (w *Writer) flush() error {
	if w.lines == 0 {
		return nil
	}
	path := w.pathOf(len(w.Files) + 1)
	if err := w.out.Write(path, w.pending.Bytes()); err != nil {
		return err
	}
	w.Files = append(w.Files, path)
	w.Requests += w.lines
	w.lines = 0
	w.tokens = 0
	w.pending.Reset()
	return nil
}
