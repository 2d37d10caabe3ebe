package files

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, data := range []string{
		"a×\nb", "\x1b[32ma×\x1b[0m\nb", "\ufeffa×\r\nb", "\ufeff\ufeffa×\rb", "\xff\xfea\x00\xd7\x00\n\x00b\x00", "\xfe\xff\x00a\x00\xd7\x00\n\x00b",
	} {
		if got, err := Decode([]byte(data)); got != "a×\nb" || err != nil {
			t.Errorf("%q gives %q, %v", data, got, err)
		}
	}
	for data, want := range map[string]string{
		"PK\x03\x04\x00\x00": "line 1 has a NUL byte",
		"a\x00b\x00":         "line 1 has a NUL byte", // UTF-16 without its mark
		"a\r\nb\rcaf\xe9":    "line 3 is not UTF-8",   // Windows-1252
		"\ufeff×\n\xd7":      "line 2 is not UTF-8",
	} {
		if _, err := Decode([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", data, err, want)
		}
	}
}

func TestDownloadKeepsOnlyWholeCheckedFiles(t *testing.T) {
	var cuts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/announced":
			w.Header().Set("X-Linked-Etag", `"`+strings.Repeat("0", 64)+`"`)
			http.Redirect(w, r, "/", http.StatusFound)
		case r.URL.Path == "/cut" && cuts.Add(1) == 1:
			w.Header().Set("Content-Length", "7")
			fmt.Fprint(w, "wei")
		default:
			fmt.Fprint(w, "weights")
		}
	}))
	defer server.Close()
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	for url, sum := range map[string]string{"/": "other", "/announced": ""} {
		if err := Download(t.Context(), server.URL+url, path, sum, nil); err == nil || !strings.Contains(err.Error(), "SHA-256") {
			t.Errorf("%s: got %v", url, err)
		}
	}
	for _, password := range []string{"hunter22", "hunter22%"} {
		mirror := strings.Replace(server.URL, "//", "//me:"+password+"@", 1)
		if err := Download(t.Context(), mirror, path, "other", nil); err == nil || strings.Contains(err.Error(), password) {
			t.Errorf("got %v", err)
		}
	}
	if left, _ := filepath.Glob(path + "*"); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	if err := Download(t.Context(), server.URL+"/cut", path, fmt.Sprintf("%x", sha256.Sum256([]byte("weights"))), nil); err != nil {
		t.Fatal(err)
	}
	if got, _ := ReadText(path); got != "weights" {
		t.Errorf("got %q", got)
	}
}

func TestEachLineDecodes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lines")
	for _, data := range []string{
		"a×\nb\n",
		"\ufeffa×\r\n\ufeffb", // two files that were joined
		"a×\rb",
		"\xff\xfea\x00\xd7\x00\r\x00\n\x00b\x00",
		"\xfe\xff\x00a\x00\xd7\x00\n\x00b",
	} {
		if err := Write(path, []byte(data)); err != nil {
			t.Fatal(err)
		}
		got := ""
		err := EachLine(path, 100, func(number int, line string) error {
			got += fmt.Sprintf("%d:%s;", number, line)
			return nil
		})
		if got != "1:a×;2:b;" || err != nil {
			t.Errorf("%q gives %q, %v", data, got, err)
		}
	}
}

func TestEachLineNamesTheLineThatIsNotUTF8(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lines")
	if err := Write(path, []byte("a\nb\rcaf\xe9\n")); err != nil {
		t.Fatal(err)
	}
	err := EachLine(path, 100, func(int, string) error { return nil })
	if err == nil || !strings.HasPrefix(err.Error(), path+": line 3 is not UTF-8") {
		t.Errorf("got %v", err)
	}
}
