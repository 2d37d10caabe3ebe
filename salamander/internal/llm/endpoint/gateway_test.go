package endpoint

import (
	"fmt"
	"net/http"
	"testing"
)

func TestAReplyNamesTheDeploymentThatLiteLLMChose(t *testing.T) {
	deployment := "openai/large"
	c := mock(t, Config{}, routes{
		"/v1/models": says(200, `{"data":[{"id":"group"}]}`),
		chatRoute: func(w http.ResponseWriter, _ *http.Request, body object) {
			if body["provider"] != nil {
				t.Errorf("OpenRouter's routing was sent: %v", body)
			}
			w.Header().Set("x-litellm-model-name", deployment)
			fmt.Fprint(w, five)
		},
	})
	p := probe(t, c)
	if p.Routed {
		t.Error("LiteLLM was taken for OpenRouter")
	}
	sent, err := c.Send(t.Context(), p, question)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := Decode(sent.Raw)
	if err != nil || sent.Provider != deployment || stored.Provider != deployment || stored.Text != "5" {
		t.Errorf("sent %+v\nstored %+v, %v", sent, stored, err)
	}
}
