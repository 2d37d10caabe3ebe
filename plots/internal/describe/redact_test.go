package describe

import (
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

func TestARedactedComparisonStillTellsItsSidesApart(t *testing.T) {
	c := &salamander.Comparison{Names: [2]string{"/w/m1 on /home/me/old/test.csv", "/w/m2 on /home/me/new/test.csv"}}
	c.Sides = make([]result.ComparedSide, 2)
	for i, side := range []struct{ model, data, host string }{
		{"/w/m1", "/home/me/old/test.csv", "gpu7:8000"}, {"/w/m2", "/home/me/new/test.csv", "gpu8:8000"},
	} {
		s := &c.Sides[i]
		s.Endpoint = result.Endpoint{URL: "http://" + side.host + "/v1", Model: side.model, Identity: "m @ " + side.host}
		s.Data.Name = side.data
		s.Decoding.ExtraBody = map[string]any{"api_base": "http://inner/v1", "top_k": 3}
		s.Demo = &salamander.Demo{Name: "p", Text: "See /w/m1."}
	}
	c.Warnings = []result.Warning{{Message: "dial tcp: lookup gpu7 on 10.0.0.1:53, for /home/me/old/test.csv in /srv/x/y."}}

	got := Redaction{}.Apply(c).(*salamander.Comparison)
	a, b := got.Sides[0], got.Sides[1]
	if got.Names != [2]string{"…/m1 on old/test.csv", "…/m2 on new/test.csv"} || a.Data.Name != "old/test.csv" {
		t.Errorf("the names are %q and %q", got.Names, a.Data.Name)
	}
	if a.Endpoint.Identity == b.Endpoint.Identity || !strings.HasPrefix(a.Endpoint.Identity, "m #") || a.Endpoint.URL != "" {
		t.Errorf("the endpoints are %+v and %+v", a.Endpoint, b.Endpoint)
	}
	if body := a.Decoding.ExtraBody; body["api_base"] != "[hidden]" || body["top_k"] != 3 || a.Demo.Text != "See /w/m1." {
		t.Errorf("the body is %v, and the prompt %q", body, a.Demo.Text)
	}
	if want := "dial tcp: lookup the server on the server, for old/test.csv in …/y."; got.Warnings[0].Message != want {
		t.Errorf("the warning is %q", got.Warnings[0].Message)
	}
	if own := c.Sides[0]; own.Endpoint.URL == "" || own.Decoding.ExtraBody["api_base"] == "[hidden]" || !strings.Contains(c.Warnings[0].Message, "gpu7") {
		t.Error("the result itself was changed")
	}
}

func TestARedactedCommandNamesALocalModelsFile(t *testing.T) {
	e := &salamander.Evaluation{}
	e.Endpoint = result.Endpoint{URL: "local", Model: "m", Identity: "/home/me/my models/m.gguf@sha256:ab"}
	e.Data.Name = "/home/me/data/test.csv"
	for redaction, want := range map[Redaction]string{
		{}:                        "salamander evaluate --data=test.csv --url=local --model=m.gguf",
		{Dir: "/home/me/my book"}: "salamander evaluate --data=../data/test.csv --url=local --model=m.gguf",
	} {
		if got := newCommand("evaluate").line(redaction.Apply(e).(*salamander.Evaluation).Run); got != want {
			t.Errorf("got %s", got)
		}
	}
}
