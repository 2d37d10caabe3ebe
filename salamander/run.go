package salamander

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// Statuses of a run. All but Complete cover fewer problems than were asked for.
const (
	Complete    = "complete"
	Partial     = "partial" // it ran to its end, but the server could not answer some problems
	Capped      = "capped"  // see [ErrCapped]
	Interrupted = "interrupted"
	Failed      = "failed"
)

// A Run is what is needed to trust a study and repeat it.
type Run struct {
	Status   string    `json:"status"`
	Version  string    `json:"version"` // of SalaMAnder
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Endpoint Endpoint  `json:"endpoint"`
	Decoding Decoding  `json:"decoding"`
	Data     Sample    `json:"data"`
	Seed     int64     `json:"seed"`
	Usage    Usage     `json:"usage"`
	Price    Price     `json:"price,omitzero"`
	LeftOut  LeftOut   `json:"left_out,omitzero"`
}

// Decoding is how the model was asked, and how its replies were graded.
type Decoding struct {
	System      string         `json:"system,omitempty"`
	ShotsAs     string         `json:"shots_as"`
	Temperature Float          `json:"temperature"` // undefined if the server refused it
	MaxTokens   int            `json:"max_tokens"`
	Grows       bool           `json:"max_tokens_grows,omitempty"` // it is only the first cap, as by default
	Reasoning   string         `json:"reasoning,omitempty"`
	ExtraBody   map[string]any `json:"extra_body,omitempty"`
	Absent      string         `json:"absent,omitempty"` // as in [Lab]; if it is empty, delete
	AnswerField string         `json:"answer_field,omitempty"`
	Tolerance   float64        `json:"tolerance,omitempty"`
}

// A Sample says which problems were used.
type Sample struct {
	Name  string `json:"name"`
	Hash  string `json:"hash"`  // SHA-256 of all the problems as read
	Total int    `json:"total"` // in the data
	Limit int    `json:"limit"`
	Skip  int    `json:"skip"`
	Shard string `json:"shard,omitempty"`
	Used  int    `json:"used"`
	// These are as in [ProblemOptions].
	Columns string `json:"columns,omitempty"`
	Where   string `json:"where,omitempty"`
	SkipBad bool   `json:"skip_bad,omitempty"`
}

// record returns the warnings and the account of a run that ended with err. covered says what its result rests on.
func (s *session) record(data sample.Record, covered string, err error) (Header, Run) {
	if err != nil {
		s.warn("stopped-early",
			"The run stopped early, so this covers %s. Its replies are stored for the next run.", covered)
	}
	s.studies.WarnOfReplies()
	var leftOut LeftOut
	leftOut.Problems, leftOut.Share = s.studies.ReportLeftOut(data.Used)
	s.mu.Lock()
	header := s.header
	s.mu.Unlock()
	return header, Run{
		Status:   statusOf(err, s.studies.LeftOut),
		Version:  Version,
		Started:  s.started.UTC().Truncate(time.Second),
		Seconds:  secondsSince(s.started),
		Endpoint: Endpoint(s.conn.Endpoint()),
		Decoding: decodingOf(s.decoding()),
		Data:     Sample(data),
		Seed:     s.seed,
		Usage:    s.usage(),
		Price:    s.lab.Price,
		LeftOut:  leftOut,
	}
}

func secondsSince(t time.Time) float64 { return time.Since(t).Round(time.Millisecond).Seconds() }

func statusOf(err error, leftOut bool) string {
	switch {
	case errors.Is(err, ErrCapped):
		return Capped
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return Interrupted
	case err != nil:
		return Failed
	case leftOut:
		return Partial
	}
	return Complete
}

func decodingOf(d model.Decoding) Decoding {
	d = d.Public()
	temperature := math.NaN()
	if d.Temperature != nil {
		temperature = *d.Temperature
	}
	return Decoding{
		System:      d.System,
		ShotsAs:     d.ShotsAs,
		Temperature: Float(temperature),
		MaxTokens:   d.MaxTokens,
		Grows:       d.Grows,
		Reasoning:   d.Reasoning,
		ExtraBody:   d.ExtraBody,
		Absent:      d.Absent,
		AnswerField: d.AnswerField,
		Tolerance:   d.Tolerance,
	}
}

// spellOutAbsent is for a run with decisions, where delete is not the default.
func (d *Decoding) spellOutAbsent() { d.Absent = cmp.Or(d.Absent, prompt.Delete) }

// Endpoint is the server and model that answered.
type Endpoint = result.Endpoint
