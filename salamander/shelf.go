package salamander

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
)

// A shelf is a folder of one model's per-demo results. They hold ids, numbers and bare expressions,
// so they can be shared where the problems' text cannot, and they outlive the cache.
// A file's name ends in a digest of all that decides its content, bar the model.
type shelf struct {
	dir   string
	paths map[string][]string // by digest; folders that were merged may have several
}

// A piece is one such file: a demo's values, or a prompt's answers.
type piece struct {
	Header
	Version  string   `json:"version"`
	Endpoint Endpoint `json:"endpoint"`
	Decoding Decoding `json:"decoding"`
	Data     string   `json:"data"`
	Prompt   string   `json:"prompt"` // its name
	Requests int      `json:"requests"`
	Seconds  float64  `json:"seconds"`
	Failed   []string `json:"failed,omitempty"` // problems that the server could not answer

	Reward      string          `json:"reward,omitempty"`
	Estimator   string          `json:"estimator,omitempty"`
	Expressions []string        `json:"expressions,omitempty"`
	Values      []ProblemValues `json:"values,omitempty"`
	Tally       tally           `json:"tally,omitzero"` // of the values' replies

	Answers map[string]verdict `json:"answers,omitempty"` // by problem
}

type verdict struct {
	Answer       string `json:"answer"`
	Correct      bool   `json:"correct,omitempty"`
	Truncated    bool   `json:"truncated,omitempty"`
	Looping      bool   `json:"looping,omitempty"`
	PromptTokens int    `json:"prompt_tokens,omitempty"`
}

func digest(parts ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(parts) // texts, numbers, and settings that have been checked
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

var (
	pieceName = regexp.MustCompile(`-([0-9a-f]{16})\.json$`)
	unsafeRun = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// fileName is for people: only the digest after it is read.
func fileName(words ...string) string {
	for i, word := range words {
		word = strings.Trim(unsafeRun.ReplaceAllString(filepath.Base(word), "-"), "-")
		words[i] = word[:min(len(word), 50)]
	}
	return strings.Join(words, "_")
}

func openShelf(dir string) (*shelf, error) {
	s := &shelf{dir, map[string][]string{}}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, e := range entries {
		if m := pieceName.FindStringSubmatch(e.Name()); m != nil && !strings.HasPrefix(e.Name(), ".") {
			s.paths[m[1]] = append(s.paths[m[1]], filepath.Join(dir, e.Name()))
		}
	}
	return s, nil
}

// openShelves opens every model's shelf in a folder of results, by digest of its model and settings.
func openShelves(dir string) (map[string]*shelf, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	shelves := map[string]*shelf{}
	for _, e := range entries {
		if m := pieceName.FindStringSubmatch(e.Name() + ".json"); m != nil && !e.Type().IsRegular() {
			if shelves[m[1]], err = openShelf(filepath.Join(dir, e.Name())); err != nil {
				return nil, err
			}
		}
	}
	return shelves, nil
}

// read returns nil if there is no such piece.
func (s *shelf) read(key, kind string) (whole *piece, _ error) {
	for _, path := range s.paths[key] {
		p, err := readPiece(path, kind)
		if errors.Is(err, fs.ErrNotExist) { // another run has just extended it
			continue
		} else if err != nil {
			return nil, err
		}
		if whole == nil || len(p.Answers) > len(whole.Answers) {
			whole, p = p, cmp.Or(whole, p)
		}
		for id, v := range p.Answers {
			if _, ok := whole.Answers[id]; !ok {
				whole.Answers[id] = v
			}
		}
	}
	return whole, nil
}

func readPiece(path, kind string) (*piece, error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, err
	}
	if _, err = parseHeader([]byte(text)); errors.Is(err, ErrNewerFormat) {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := new(piece)
	if err == nil {
		err = json.Unmarshal([]byte(text), p)
	}
	if err == nil {
		err = p.check(kind)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; delete it, and it is computed again", path, err)
	}
	return p, nil
}

const (
	valuesPiece  = "values"
	answersPiece = "answers"
)

func (p *piece) check(kind string) error {
	if p.Kind != kind || kind == valuesPiece && len(p.Values) == 0 || kind == answersPiece && len(p.Answers) == 0 {
		return fmt.Errorf("it holds no %s", kind)
	}
	return nil
}

// write names a piece by its size too, so that copying in a smaller one cannot replace it.
func (s *shelf) write(key string, p *piece) error {
	path := filepath.Join(s.dir, fileName(p.Data, p.Prompt, fmt.Sprint(p.Kind, len(p.Values)+len(p.Answers)))+"-"+key+".json")
	data, err := marshal(p, "")
	if err != nil {
		return err
	} else if err := files.Write(path, data); err != nil {
		return err
	}
	for _, old := range s.paths[key] {
		if old != path {
			_ = os.Remove(old) // if it stays, read merges it
		}
	}
	s.paths[key] = []string{path}
	return nil
}
