package endpoint

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestAServerOfSeveralModelsIsAskedAboutOne(t *testing.T) {
	replies := map[string]string{
		"/v1/models?key=k":       `{"data": [{"id": "a b", "owned_by": "llamacpp"}]}`,
		"/props?key=k":           `{"role": "router", "model_path": "none"}`,
		"/props?model=a+b&key=k": `{"total_slots": 3, "default_generation_settings": {"n_ctx": 700}}`,
		"/health?key=k":          `{"status": "ok"}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, replies[r.URL.RequestURI()])
	}))
	defer server.Close()
	c, _ := New(Config{URL: server.URL + "?key=k"})
	if s, err := c.Discover(t.Context(), ""); err != nil || s.Context != 700 || s.Slots != 3 || s.Identity != "a b" {
		t.Errorf("got %+v, %v", s, err)
	}
}
