package verbs

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

// A guarded is a mock that answers only requests with a key, and counts those.
type guarded struct {
	url   string
	keyed atomic.Int64
}

func newGuarded(t *testing.T) *guarded {
	g := new(guarded)
	g.url = useMock(t, salamandertest.Model{Intercept: func(w http.ResponseWriter, r *http.Request, _ int) bool {
		if r.Header.Get("Authorization") != "" {
			g.keyed.Add(1)
			return false
		}
		http.Error(w, `{"error": {"message": "no key"}}`, http.StatusUnauthorized)
		return true
	}}).URL
	for _, name := range []string{"SALAMANDER_URL", "SALAMANDER_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_KEY"} {
		t.Setenv(name, "")
	}
	return g
}

const oneProblem = "evaluate starter:demos:12 --limit 1"

// wantWithheld runs a study on the server, which must get no key, and wants the error to name a variable.
func (g *guarded) wantWithheld(t *testing.T, variable string) {
	t.Helper()
	code, _, stderr := run(t, strings.Fields(oneProblem+" --skip 50 --url "+g.url)...)
	if code != 1 || g.keyed.Load() > 0 || !strings.Contains(stderr, variable+" was not sent") {
		t.Errorf("exit %d, after %d requests with the key: %s", code, g.keyed.Load(), stderr)
	}
}

func TestAKeyGoesOnlyToTheOriginOfItsURL(t *testing.T) {
	for _, pair := range [][2]string{
		{"SALAMANDER_API_KEY", "SALAMANDER_URL"},
		{"SALAMANDER_API_KEY", "OPENAI_BASE_URL"},
		{"OPENAI_API_KEY", "OPENAI_BASE_URL"},
	} {
		own, other := newGuarded(t), newGuarded(t)
		t.Setenv(pair[0], "the-key")
		t.Setenv(pair[1], own.url)
		other.wantWithheld(t, pair[0])

		k := newKernel(t)
		k.want("use --url " + other.url)
		k.want(oneProblem, pair[0]+" was not sent")

		succeed(t, oneProblem)
		t.Setenv(pair[1], strings.TrimSuffix(own.url, "/v1")+"/another/path")
		succeed(t, oneProblem+" --skip 1 --url "+own.url)

		t.Setenv(pair[1], strings.Replace(other.url, "http:", "https:", 1))
		other.wantWithheld(t, pair[0])
	}
}

func TestAKeyWithoutAURLStaysWithTheServerThatTookIt(t *testing.T) {
	own, other := newGuarded(t), newGuarded(t)
	broken := httptest.NewServer(http.NotFoundHandler())
	defer broken.Close()
	t.Setenv("SALAMANDER_API_KEY", "the-key")
	run(t, strings.Fields(oneProblem+" --url "+broken.URL)...) // a slip does not tie it

	succeed(t, oneProblem+" --url "+own.url)
	other.wantWithheld(t, "SALAMANDER_API_KEY")
	succeed(t, oneProblem+" --skip 1 --url "+own.url)
	wantNowhere(t, "the-key", os.Getenv("SALAMANDER_HOME"))

	t.Setenv("SALAMANDER_API_KEY", "another-key")
	succeed(t, oneProblem+" --skip 2 --url "+other.url)
	t.Setenv("SALAMANDER_API_KEY", "the-key")
	t.Setenv("SALAMANDER_URL", other.url)
	succeed(t, oneProblem+" --skip 3")
}

// wantNowhere looks for a text in every file under the folders.
func wantNowhere(t *testing.T, text string, folders ...string) {
	t.Helper()
	for _, folder := range folders {
		filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); strings.Contains(string(data), text) {
				t.Errorf("%s holds %s", path, text)
			}
			return nil
		})
	}
}

func TestAKeyInTheBodyIsNeitherShownNorSaved(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	const key = "hush123"
	const body = ` --extra-body '{"api_key": "` + key + `", "headers": {"Cookie": "` + key + `"}, "top_k": 3}'`
	k := newKernel(t)
	k.want("demo starter:demos:12"+body, "!"+key, `"api_key": "[hidden]"`, `"top_k": 3`)
	k.want("demo starter:demos:12 --json --name d --out demo.json"+body, "!"+key, "!error")
	k.want("use"+body, "!"+key, "!error")
	for _, line := range []string{
		"doctor --out doctor.json", "attribute d --plan --out plan.json", "attribute d --limit 2 --out result.json",
		"report --out report.html", "export --out task.yaml", "perturb d --data starter --scale smoke --out perturb.json",
		"cache export replies.db",
	} {
		k.want(line, "!"+key, "!error")
	}
	k.want("batch evaluate d --limit 1 --skip 50 --model mock", "!"+key, "error: ", "holds a key")
	wantNowhere(t, key, ".", os.Getenv("SALAMANDER_HOME"))
}
