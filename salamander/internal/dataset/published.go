package dataset

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/files"
)

type publishedFile struct{ path, url, sum string }

const (
	github = "https://raw.githubusercontent.com/"
	gsm8k  = github + "openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/"
	aqua   = github + "google-deepmind/AQuA/26b64ed1f22208c6742f47df547dfd65088ec30d/"
	mathqa = github + "NingMiao/SelfCheck/70097367c628b4474c3cd003efe3719893e37e46/data/MathQA/"
)

var published = map[string]publishedFile{
	"gsm8k:train": {"gsm8k/train.jsonl", gsm8k + "train.jsonl", "17f347dc51477c50d4efb83959dbb7c56297aba886e5544ee2aaed3024813465"},
	"gsm8k:test":  {"gsm8k/test.jsonl", gsm8k + "test.jsonl", "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14"},
	"aqua:dev":    {"aqua/dev.json", aqua + "dev.json", "4a52301d8a49ae0b286f8e697f9c5da1b109b247b825b47b4c6de34312dceec5"},
	"aqua:test":   {"aqua/test.json", aqua + "test.json", "de41581881ef95c5588c44ddc701c77fd480839241dd422a0d181262af24520c"},
	"mathqa:dev":  {"mathqa/dev.json", mathqa + "dev.json", "aeca12424fc8f32d0e35c09b7738986a446c12f110c8071f3cc8913712f04bf3"},
	"mathqa:test": {"mathqa/test.json", mathqa + "test.json", "dfe7bc4691caf26842ccd4cf14e8f978327bab4f2989e0b076a4e6b38a9371d1"},
	"svamp:test": {"svamp/SVAMP.json", github + "arkilpatel/SVAMP/689d7ccac74b9983a2ac7cc3b264f441b99e7c53/SVAMP.json",
		"5be77703a6d891ae476d7c082787ad361392aa02453b132516cdd5f4e7934e3e"},
	"multiarith:test": {"multiarith/MultiArith.json", github + "kojima-takeshi188/zero_shot_cot/5ef330fcdeec0cd26aee27943504f91f8ec1c33c/dataset/MultiArith/MultiArith.json",
		"dc9db1b6cc68b1ecc2dec830d15aaf8c9a0932aa31d5ffce88ef3628179d36f4"},
}

// PublishedNames lists the data sets that Published knows.
func PublishedNames() []string { return slices.Sorted(maps.Keys(published)) }

// Published reads a data set from SALAMANDER_DATA, or else from home, downloading it once.
// Ids are row numbers. pinned is false for a copy that differs from the published bytes.
func Published(ctx context.Context, name, home string, offline bool) (problems []Problem, pinned bool, err error) {
	file := published[name]
	path := filepath.Join(home, "data", file.path)
	if dir := os.Getenv("SALAMANDER_DATA"); dir != "" && files.Exists(filepath.Join(dir, file.path)) {
		path = filepath.Join(dir, file.path)
	} else if !files.Exists(path) {
		err = fmt.Errorf("%s is not downloaded yet", name)
		if !offline {
			err = files.Download(ctx, file.url, path, file.sum, nil)
		}
		if err != nil {
			return nil, false, fmt.Errorf("%w; or put the file at %s in a folder, and name that folder in SALAMANDER_DATA", err, file.path)
		}
	}
	text, err := files.ReadText(path)
	if err != nil {
		return nil, false, err
	}
	if problems, err = Parse(text, JSON); err != nil {
		return nil, false, fmt.Errorf("%s: %w", path, err)
	}
	for i := range problems {
		problems[i].ID = strconv.Itoa(i + 1)
	}
	data, err := files.Read(path)
	return problems, fmt.Sprintf("%x", sha256.Sum256(data)) == file.sum, err
}

// Parse reads the problems of a text.
func Parse(text, format string) ([]Problem, error) {
	records, err := Records(text, format)
	if err != nil {
		return nil, err
	}
	return Problems(records)
}
