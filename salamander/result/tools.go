package result

import (
	"encoding/json"
	"errors"
)

// A Batch is the result of Lab.WriteBatch.
type Batch struct {
	Header
	Files    []string `json:"files"` // none if nothing is missing
	Requests int      `json:"requests"`
	Plan     *Plan    `json:"plan"`
}

// Check reports a batch without its plan.
func (b *Batch) Check() error {
	if b.Plan == nil {
		return errors.New("the batch has no plan")
	}
	return nil
}

// A Cache describes the stored replies.
type Cache struct {
	Header
	Path    string        `json:"path"`
	Replies int           `json:"replies"`
	Models  []CachedModel `json:"models"`
}

// A CachedModel is what the cache holds under one identity.
type CachedModel struct {
	Identity string `json:"identity"`
	Replies  int    `json:"replies"`
	Bytes    int64  `json:"bytes"`
}

// A Transfer counts the replies that were copied to or from files.
type Transfer struct {
	Header
	Files  []string `json:"files"`
	Added  int      `json:"added"`
	Known  int      `json:"known"`  // were stored already, and stay as they were
	Failed int      `json:"failed"` // requests that got no reply, or replies that were damaged
}

// A Diagnosis is the result of Lab.Doctor.
type Diagnosis struct {
	Header
	Version string `json:"version"`
	Home    string `json:"home"`
	// Ready is false if the local model is not set up yet. The fields after Endpoint are then empty.
	Ready    bool     `json:"ready"`
	Endpoint Endpoint `json:"endpoint"`
	APIs     []string `json:"apis"`
	Rewards  []string `json:"rewards"`
	Logprobs bool     `json:"logprobs"`
	Thinks   bool     `json:"thinks"`
	Refused  []string `json:"refused,omitempty"` // default fields that are not sent
	Context  int      `json:"context,omitempty"` // in tokens, if the server tells
	// Concurrency is the number of requests that a run starts with, and MaxConcurrency the most that it tries.
	Concurrency    int `json:"concurrency"`
	MaxConcurrency int `json:"max_concurrency"`
}

// An Exported is the result of Export.
type Exported struct {
	Header
	As    string   `json:"as"`
	Files []string `json:"files"`
	Text  string   `json:"text"`
	Data  string   `json:"data,omitempty"` // an lm-eval task's test set
}

// A Verdict is what the grader made of one output.
type Verdict struct {
	Answer  string `json:"answer"` // a number in plain digits, a capital letter or a formula; empty if none
	Gold    string `json:"gold"`
	Correct bool   `json:"correct"` // the score is 1
	Score   Float  `json:"score"`   // from 0 to 1, and undefined if a judge failed
}

// UnmarshalJSON gives a right verdict its score, which a result of format 1 lacks.
func (v *Verdict) UnmarshalJSON(data []byte) error {
	type fields Verdict
	err := json.Unmarshal(data, (*fields)(v))
	if v.Correct {
		v.Score = 1
	}
	return err
}

// Grades are the result of Lab.GradeFile.
type Grades struct {
	Header
	Accuracy   float64   `json:"accuracy"`
	Unanswered int       `json:"unanswered"`
	Rows       []Verdict `json:"rows"`
	// AnswerField and Tolerance are as in Lab.
	AnswerField string  `json:"answer_field,omitempty"`
	Tolerance   float64 `json:"tolerance,omitempty"`
	Grader      Grader  `json:"grader,omitzero"`
}

// A Suite is a seeded set of demos whose numbers of expressions are spread evenly, as in the paper's §4.2.
// In full it has 35 one-shot demos, 14 two-shot and 13 four-shot. A smaller one is the start of a larger one.
type Suite struct {
	Header
	Pool  string      `json:"pool"`
	Seed  int64       `json:"seed"`
	Demos []SuiteDemo `json:"demos"`
}

// A SuiteDemo names rows of the pool. Lab.LoadDemo takes its Name.
type SuiteDemo struct {
	Name        string   `json:"name"`
	Parts       []int    `json:"parts"` // the number of expressions in each shot
	Expressions []string `json:"expressions"`
}
