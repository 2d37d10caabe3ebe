package endpoint

import (
	"slices"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

func TestSGLangBaseModel(t *testing.T) {
	c := mock(t, Config{}, routes{
		"/v1/models":      says(200, `{"data":[{"id":"alias","root":"alias","owned_by":"sglang"}]}`),
		"/get_model_info": says(200, `{"model_path":"/weights"}`),
		chatRoute:         says(400, `{"message":"no chat template"}`),
		"/v1/completions": echoes,
	})
	p := probe(t, c)
	if p.Kind != SGLang || p.Identity != "/weights" || p.API != Completions {
		t.Errorf("got %+v", p)
	}
	got := scores(t, c, p, model.Request{Prompt: "a b:", Target: " b × c"})
	if !slices.Equal(got, []float64{-2, -3, -4}) {
		t.Errorf("scores %v", got)
	}
}
