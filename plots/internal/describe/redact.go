package describe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// A Redaction takes hosts and absolute paths out of a result, for what may be passed on.
// The zero value is for a reader elsewhere, who has only the files' names to go by.
type Redaction struct {
	// Dir, if not empty, is where the reader will run the commands. Files are then named relative to it.
	Dir string
	// DefaultURL is the server that commands reach from there without --url. Any other stays, so that they run.
	DefaultURL string
}

// elided starts the name of a model that was a path.
const elided = "…/"

var (
	// nameFields may hold a path as a whole. textFields are never changed, since offsets point into them.
	nameFields = strings.Fields("Name Names Model Pool Data DemoName Path Home Files")
	textFields = strings.Fields("Text Question Answer System Before After Lead Trail Prompt")

	outsidePath = regexp.MustCompile(`^(?:\.\./|/[\pL._]|/\S+/)`)
	urlStart    = regexp.MustCompile(`^\w+://`)
	// These find what a sentence may name.
	foldersInText = regexp.MustCompile("(^|[\\s\"'`(=])(?:/[^\\s/\"'`]+)+/")
	serverInText  = regexp.MustCompile(`\w+://\S*[\w/]|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?|\[[\da-f:]+\]:\d+`)
	hostOfModel   = regexp.MustCompile(` @ \S*\w`)
)

// Apply returns a redacted copy of a result.
func (r Redaction) Apply(of result.Result) result.Result {
	copied := clone(reflect.ValueOf(of), map[any]reflect.Value{})
	names := map[string]bool{} // true for a model's
	hosts := []string{"localhost"}
	walk(copied, "", func(field string, value any) {
		switch v := value.(type) {
		case *string:
			if slices.Contains(nameFields, field) && *v != "" {
				for name := range strings.SplitSeq(strings.ReplaceAll(*v, ",/", "\x00/"), "\x00") { // it may be a list
					names[name] = names[name] || field == "Model"
				}
			}
		case *result.Endpoint:
			hosts = append(hosts, r.endpoint(v)...)
		case *result.Decoding:
			v.ExtraBody = withoutAddresses(v.ExtraBody)
		case *result.Design:
			if outsidePath.MatchString(v.Results) {
				v.Results = r.Relative(v.Results)
			}
		case *result.Demo:
			if source := cmp.Or(v.Source, v.Name); outsidePath.MatchString(source) {
				v.Source = cmp.Or(r.Relative(source), resultFile)
			}
		}
	})

	shorten := r.shortener(names)
	knownHost := regexp.MustCompile(`\b(?:` + strings.Join(hosts, "|") + `)\b(?::\d+)?`)
	walk(copied, "", func(field string, value any) {
		text, ok := value.(*string)
		switch {
		case !ok || slices.Contains(textFields, field):
		case field == "Identity":
			*text = publicIdentity(*text)
		case field == "Message":
			*text = hostOfModel.ReplaceAllString(shorten.Replace(*text), "")
			*text = knownHost.ReplaceAllString(serverInText.ReplaceAllString(*text, "the server"), "the server")
			*text = foldersInText.ReplaceAllString(*text, "$1"+elided)
		default:
			*text = shorten.Replace(*text)
		}
	})
	return copied.Interface().(result.Result)
}

// endpoint takes out the URL, and returns a pattern for its host.
func (r Redaction) endpoint(e *result.Endpoint) (hosts []string) {
	u, err := url.Parse(e.URL)
	if err != nil || u.Host == "" || r.Dir != "" && e.URL != r.DefaultURL {
		return nil
	}
	e.URL = ""
	return []string{regexp.QuoteMeta(u.Hostname())}
}

// Relative is empty for a reader elsewhere.
func (r Redaction) Relative(path string) string {
	if r.Dir == "" {
		return ""
	}
	if relative, err := filepath.Rel(r.Dir, path); err == nil {
		return relative
	}
	return path // it is relative already
}

// shortener replaces the paths among some names, each by as much of its end as tells it from the others.
func (r Redaction) shortener(isModel map[string]bool) *strings.Replacer {
	names := slices.SortedFunc(maps.Keys(isModel), func(a, b string) int { return len(b) - len(a) })
	paths := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !outsidePath.MatchString(name) })
	var pairs []string
	for _, path := range paths {
		startsPhrase := func(other string) bool { return strings.HasPrefix(path, other+" ") }
		switch {
		case slices.ContainsFunc(paths, startsPhrase): // such as "/a/model on /b/data", whose parts are replaced
		case isModel[path]:
			pairs = append(pairs, path, elided+distinctEnd(path, paths))
		default:
			pairs = append(pairs, path, cmp.Or(r.Relative(path), distinctEnd(path, names)))
		}
	}
	return strings.NewReplacer(pairs...)
}

func distinctEnd(path string, names []string) string {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	for i := len(parts) - 1; ; i-- {
		end := strings.Join(parts[i:], "/")
		endsSo := func(other string) bool {
			isPhrase := strings.HasSuffix(other, " "+path)
			return other != path && !isPhrase && strings.HasSuffix("/"+other, "/"+end)
		}
		if i == 0 || !slices.ContainsFunc(names, endsSo) {
			return end
		}
	}
}

// publicIdentity has a short hash in place of the folder and the host, so that two models still differ.
func publicIdentity(identity string) string {
	public := hostOfModel.ReplaceAllString(identity, "")
	if outsidePath.MatchString(public) {
		public = elided + filepath.Base(public)
	}
	if public == identity {
		return identity
	}
	return fmt.Sprintf("%s #%.2x", public, sha256.Sum256([]byte(identity)))
}

// withoutAddresses hides a request's fields that name a server or a file, as a result hides keys.
func withoutAddresses(body map[string]any) map[string]any {
	body = maps.Clone(body)
	for name, value := range body {
		if text, _ := value.(string); urlStart.MatchString(text) || outsidePath.MatchString(text) {
			body[name] = "[hidden]"
		}
	}
	return body
}
