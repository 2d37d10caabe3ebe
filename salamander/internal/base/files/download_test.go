package files

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const weights = "a model's weights"

var weightsSum = fmt.Sprintf("%x", sha256.Sum256([]byte(weights)))

func serve(t *testing.T, handle http.HandlerFunc) string {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return server.URL
}

func serveWeights(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
}

func TestDownloadResumes(t *testing.T) {
	for name, c := range map[string]struct {
		partial, sum string
		ranges       []string
	}{
		"cut":             {weights[:8], weightsSum, []string{"bytes=7-"}},
		"whole":           {weights, weightsSum, []string{"bytes=16-"}},
		"another version": {"other data", weightsSum, []string{"bytes=9-", ""}},
		"longer":          {weights + " and more", weightsSum, []string{"bytes=25-", ""}},
		"no sum":          {"other data", "", []string{"bytes=9-", ""}},
	} {
		var ranges []string
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			ranges = append(ranges, r.Header.Get("Range"))
			serveWeights(w, r)
		})
		path := filepath.Join(t.TempDir(), "file")
		if err := Write(path+".partial", []byte(c.partial)); err != nil {
			t.Fatal(err)
		}
		err := Download(t.Context(), url, path, c.sum, nil)
		if got, _ := os.ReadFile(path); err != nil || string(got) != weights || !slices.Equal(ranges, c.ranges) {
			t.Errorf("%s: got %q by %q, and %v", name, got, ranges, err)
		}
	}
}

func TestDownloadWaitsOutARateLimit(t *testing.T) {
	for _, c := range []struct {
		header, value string
		requests      int
	}{
		{"", "", 2}, {"Retry-After", "0", 2}, {"RateLimit", `"resolvers";r=0;t=0`, 2},
		{"Retry-After", "3600", 1}, {"RateLimit", `"resolvers";r=0;t=3600`, 1},
	} {
		requests := 0
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if requests++; requests > 1 {
				serveWeights(w, r)
				return
			}
			w.Header().Set(c.header, c.value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		err := Download(t.Context(), url, filepath.Join(t.TempDir(), "file"), weightsSum, nil)
		if requests != c.requests || (err == nil) != (c.requests == 2) || err != nil && !strings.Contains(err.Error(), "1h") {
			t.Errorf("%+v: %d requests, and %v", c, requests, err)
		}
	}
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	var heard []string
	store := serve(t, func(w http.ResponseWriter, r *http.Request) {
		heard = append(heard, "store "+r.Header.Get("Authorization"))
		serveWeights(w, r)
	})
	t.Setenv("HF_TOKEN", "secret")
	t.Setenv("HF_ENDPOINT", serve(t, func(w http.ResponseWriter, r *http.Request) {
		heard = append(heard, "hub "+r.Header.Get("Authorization"))
		http.Redirect(w, r, store, http.StatusFound)
	}))
	for _, url := range []string{HubURL("owner/model", "main", "file"), store} {
		if err := Download(t.Context(), url, filepath.Join(t.TempDir(), "file"), weightsSum, nil); err != nil {
			t.Fatal(err)
		}
	}
	if want := []string{"hub Bearer secret", "store ", "store "}; !slices.Equal(heard, want) {
		t.Errorf("heard %q, want %q", heard, want)
	}
}
