package salamander

import (
	"bytes"
	"encoding/json"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/resultfile"
)

// WriteFile writes a file atomically, as --out does. It replaces only a file that it wrote before with this home and
// that has not been edited since, an empty one, or a result from elsewhere that shows no edit.
// Its refusal matches [ErrOptions].
func (l Lab) WriteFile(path string, data []byte) error { return l.output().Write(path, data) }

// CheckFile reports whether [Lab.WriteFile] may replace what is at a path, so that can be known before a study.
func (l Lab) CheckFile(path string) error { return l.output().Check(path) }

func (l Lab) output() files.Writer {
	home, _ := files.Home(l.Home) // without one, nothing is recorded
	return files.Writer{Home: home, Recognises: looksUnedited}
}

// looksUnedited reports whether a file is a result with the fields and the layout that [MarshalResult] gives.
// A demo never is, since it is edited by hand and the cache cannot give it again.
func looksUnedited(content []byte) bool {
	h, err := resultfile.ParseHeader(content)
	newResult := resultKinds[h.Kind]
	if err != nil || newResult == nil || h.Kind == "demo" {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	laidOut, err := resultfile.Marshal(json.RawMessage(content), "  ")
	return err == nil && bytes.Equal(laidOut, content) && decoder.Decode(newResult()) == nil
}
