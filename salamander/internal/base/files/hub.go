package files

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// HubURL is the address of a file on the model hub, or on the mirror that HF_ENDPOINT names.
func HubURL(repository, revision, name string) string {
	return hub() + "/" + repository + "/resolve/" + revision + "/" + name
}

func hub() string {
	return strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// HubSnapshot is the folder in which the hub's own tools keep a commit's files.
func HubSnapshot(repository, commit string) string {
	home, _ := os.UserHomeDir()
	caches := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	own := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(caches, "huggingface"))
	cache := cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(own, "hub"))
	return filepath.Join(cache, "models--"+strings.ReplaceAll(repository, "/", "--"), "snapshots", commit)
}

// hubTransport sends HF_TOKEN to the hub alone. A header on the first request would follow redirects to subdomains.
type hubTransport struct{}

func (hubTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	token := strings.TrimSpace(os.Getenv("HF_TOKEN"))
	u, err := url.Parse(hub())
	if token != "" && err == nil && u.User == nil && r.URL.Scheme == u.Scheme && r.URL.Host == u.Host {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+token)
	}
	return http.DefaultTransport.RoundTrip(r)
}

// announcedSum finds the SHA-256 that the hub gives for a large file, in the redirect that leads to it.
func announcedSum(r *http.Response) string {
	for ; r != nil; r = r.Request.Response {
		if sum := strings.Trim(r.Header.Get("X-Linked-Etag"), `"`); len(sum) == 2*sha256.Size {
			return sum
		}
	}
	return ""
}
