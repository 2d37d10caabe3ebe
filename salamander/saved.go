package salamander

import (
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/home/saved"
)

// ErrNewerFormat matches the refusal to read or replace a result or a cache that a later version wrote.
var ErrNewerFormat = files.ErrNewerFormat

// WriteResult writes a result as JSON, atomically. It replaces no file of a newer format.
func WriteResult(path string, r Result) error { return saved.Write(path, r) }

// MarshalResult returns a result as indented JSON.
func MarshalResult(r Result) ([]byte, error) { return saved.Marshal(r) }

// ReadResult reads a file that [WriteResult] wrote, in this version or an earlier one.
func ReadResult(path string) (Result, error) { return saved.Read(path) }

// CheckName reports whether [Lab.Save] accepts a name.
func CheckName(name string) error { return saved.CheckName(name) }

// Save stores a demo or another result under a name, for any later process. What the name held stays as
// "NAME@previous", until it is saved with something else again. One of a newer format is not replaced.
func (l Lab) Save(name string, r Result) error { return saved.Home(l.Home).Save(name, r) }

// Load reads a result's file, or the result of that name, or else the demo of that name.
// In a notebook, "last" is the notebook's own last result, if it has one.
func (l Lab) Load(source string) (Result, error) { return saved.Home(l.Home).Load(source) }

// Names lists the saved demos and results.
func (l Lab) Names() (demos, results []string) { return saved.Home(l.Home).Names() }

// WriteFile writes a file atomically, as --out does. It replaces only a file that it wrote before with this home and
// that has not been edited since, an empty one, or a result from elsewhere that shows no edit.
// Its refusal matches [ErrOptions].
func (l Lab) WriteFile(path string, data []byte) error { return l.output().Write(path, data) }

// CheckFile reports whether [Lab.WriteFile] may replace what is at a path, so that can be known before a study.
func (l Lab) CheckFile(path string) error { return l.output().Check(path) }

func (l Lab) output() files.Writer {
	home, _ := files.Home(l.Home) // without one, nothing is recorded
	return files.Writer{Home: home, Recognises: saved.LooksUnedited}
}
