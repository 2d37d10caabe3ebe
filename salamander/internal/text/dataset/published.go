package dataset

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
)

type publishedFile struct {
	path string // within a folder of data
	url  string
	sum  string // SHA-256
}

const (
	github  = "https://raw.githubusercontent.com/"
	gsm8k   = github + "openai/grade-school-math/3101c7d5072418e28b9008a6636bde82a006892c/grade_school_math/data/"
	aqua    = github + "google-deepmind/AQuA/26b64ed1f22208c6742f47df547dfd65088ec30d/"
	mathqa  = github + "NingMiao/SelfCheck/70097367c628b4474c3cd003efe3719893e37e46/data/MathQA/"
	svamp   = github + "arkilpatel/SVAMP/689d7ccac74b9983a2ac7cc3b264f441b99e7c53/"
	math500 = github + "hkust-nlp/simpleRL-reason/cf1c7858bfc145a27aa733e75d930d34f0d318a6/" +
		"examples/simplelr_math_eval/data/math500/"
	multiarith = github + "kojima-takeshi188/zero_shot_cot/5ef330fcdeec0cd26aee27943504f91f8ec1c33c/dataset/MultiArith/"
)

var published = map[string]publishedFile{
	"gsm8k:train": {
		path: "gsm8k/train.jsonl",
		url:  gsm8k + "train.jsonl",
		sum:  "17f347dc51477c50d4efb83959dbb7c56297aba886e5544ee2aaed3024813465",
	},
	"gsm8k:test": {
		path: "gsm8k/test.jsonl",
		url:  gsm8k + "test.jsonl",
		sum:  "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14",
	},
	"aqua:dev": {
		path: "aqua/dev.json",
		url:  aqua + "dev.json",
		sum:  "4a52301d8a49ae0b286f8e697f9c5da1b109b247b825b47b4c6de34312dceec5",
	},
	"aqua:test": {
		path: "aqua/test.json",
		url:  aqua + "test.json",
		sum:  "de41581881ef95c5588c44ddc701c77fd480839241dd422a0d181262af24520c",
	},
	"mathqa:dev": {
		path: "mathqa/dev.json",
		url:  mathqa + "dev.json",
		sum:  "aeca12424fc8f32d0e35c09b7738986a446c12f110c8071f3cc8913712f04bf3",
	},
	"mathqa:test": {
		path: "mathqa/test.json",
		url:  mathqa + "test.json",
		sum:  "dfe7bc4691caf26842ccd4cf14e8f978327bab4f2989e0b076a4e6b38a9371d1",
	},
	"math500:test": {
		path: "math500/test.jsonl",
		url:  math500 + "test.jsonl",
		sum:  "35dc41080a3680858b27fa7e0533d2d547825316fc5dafe5d316f4ccc5a06132",
	},
	"svamp:test": {
		path: "svamp/SVAMP.json",
		url:  svamp + "SVAMP.json",
		sum:  "5be77703a6d891ae476d7c082787ad361392aa02453b132516cdd5f4e7934e3e",
	},
	"multiarith:test": {
		path: "multiarith/MultiArith.json",
		url:  multiarith + "MultiArith.json",
		sum:  "dc9db1b6cc68b1ecc2dec830d15aaf8c9a0932aa31d5ffce88ef3628179d36f4",
	},
}

// modified ends the name of a file in SALAMANDER_DATA that is meant to take a published one's place.
const modified = ".modified"

// PublishedNames lists the data sets that Published knows.
func PublishedNames() []string { return slices.Sorted(maps.Keys(published)) }

// Published reads a data set from SALAMANDER_DATA, or else from home, downloading it once.
// Ids are row numbers. A copy that differs from the published bytes is refused, unless its name says so.
func Published(
	ctx context.Context, name, home string, offline bool, reading Reading, warn notice.Warn,
) ([]Problem, error) {
	s, err := reading.parse()
	if err != nil {
		return nil, err
	}
	s.isPublished = true
	if _, ok := s.columns[roleID]; !ok {
		s.columns[roleID] = nil
	}
	path, err := findPublished(ctx, name, home, offline)
	if err != nil {
		return nil, err
	}
	data, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(path, modified) {
		warn("data-modified", "%s stands for a modified copy, so its figures and row numbers are not the published set's.",
			name)
	} else if fmt.Sprintf("%x", sha256.Sum256(data)) != published[name].sum {
		return nil, fmt.Errorf("%s differs from the published file of %s; "+
			"delete it to download that, or give its path to use it as your own data", path, name)
	}
	text, err := files.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	loaded, err := s.load(File{Text: text, Format: JSON})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	loaded.warnOfSkipped(name, warn)
	return loaded.problems, nil
}

// findPublished returns the path of a data set's file, which it downloads if there is none.
func findPublished(ctx context.Context, name, home string, offline bool) (string, error) {
	file := published[name]
	for _, copied := range []string{file.path, file.path + modified} {
		if dir := os.Getenv("SALAMANDER_DATA"); dir != "" && files.Exists(filepath.Join(dir, copied)) {
			return filepath.Join(dir, copied), nil
		}
	}
	path := filepath.Join(home, "data", file.path)
	if files.Exists(path) {
		return path, nil
	}
	advice := fmt.Sprintf("or put the file at %s in a folder, and name that folder in SALAMANDER_DATA", file.path)
	if offline {
		return "", fmt.Errorf("%s is not downloaded yet; %s", name, advice)
	}
	if err := files.Download(ctx, file.url, path, file.sum, nil); err != nil {
		return "", fmt.Errorf("%w; %s", err, advice)
	}
	return path, nil
}
