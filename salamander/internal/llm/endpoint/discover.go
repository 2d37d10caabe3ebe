package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const modelsPath = "/models"

type listedModel struct {
	ID      string `json:"id"`
	Owner   string `json:"owned_by"`
	Root    string `json:"root"`
	Context count  `json:"max_model_len"`
	Meta    struct {
		Size int64 `json:"size"`
	} `json:"meta"`
}

// Discover finds the server's kind and the model to use. name may be empty if only one is served.
func (c *Client) Discover(ctx context.Context, name string) (Server, error) {
	if _, deployment, ok := strings.Cut(c.base.Path, azureDeployments); ok {
		name = cmp.Or(name, deployment)
		return Server{Kind: Other, Model: name, Identity: name}, nil
	}
	models, err := c.listModelsPatiently(ctx)
	// Some hosted APIs list no models, or not for every key. A name is then enough.
	if err != nil && (name == "" || !isUnavailable(err)) {
		return Server{}, err
	}
	d := c.recognise(ctx, models)
	chosen, err := chooseModel(d.traits(), models, name)
	if err != nil {
		return Server{}, fmt.Errorf("%s %w", c.URL(), err)
	}

	s := Server{
		Kind:     d.traits().kind,
		Model:    chosen.ID,
		Identity: cmp.Or(chosen.Root, chosen.ID),
		Context:  int(chosen.Context),
	}
	if err := d.describe(ctx, c, &s, chosen); err != nil {
		return s, err
	}
	if chosen.Meta.Size > 0 { // a file named model.gguf says little
		s.Identity += fmt.Sprintf(" (%d bytes)", chosen.Meta.Size)
	}
	return s, nil
}

// listModelsPatiently waits only for a server that says it is busy or loading. A wrong URL should fail fast.
func (c *Client) listModelsPatiently(ctx context.Context) ([]listedModel, error) {
	var models []listedModel
	attempts := 0
	err := c.retry(ctx, c.config.Retries, nil, func(ctx context.Context) (err error) {
		attempts++
		models, err = c.listModels(ctx)
		if f, ok := errors.AsType[*Failure](err); ok && f.Status < http.StatusBadRequest && attempts > 1 {
			f.passing = false
		}
		return err
	})
	return models, err
}

func (c *Client) listModels(ctx context.Context) ([]listedModel, error) {
	var list struct{ Data []listedModel }
	read := func(got payload) error {
		if bytes.HasPrefix(bytes.TrimSpace(got.body), []byte("[")) { // as Together's is
			return json.Unmarshal(got.body, &list.Data)
		}
		return json.Unmarshal(got.body, &list)
	}
	if err := c.attempt(ctx, call{url: c.URL() + modelsPath}, read); err != nil {
		return nil, err
	}
	return list.Data, nil
}

// dialectOfOwner returns the dialect that the models' owner gives away, or nil.
func dialectOfOwner(models []listedModel) dialect {
	if len(models) == 0 || models[0].Owner == "" {
		return nil
	}
	for _, d := range dialects {
		if d.traits().owner == models[0].Owner {
			return d
		}
	}
	return nil
}

// recognise goes by the models' owner first, since that costs no request.
func (c *Client) recognise(ctx context.Context, models []listedModel) dialect {
	if d := dialectOfOwner(models); d != nil {
		return d
	}
	for _, d := range dialects {
		if d.recognises(ctx, c, models) {
			return d
		}
	}
	return other{}
}

// chooseModel's errors read on from the server's URL.
func chooseModel(server traits, models []listedModel, name string) (listedModel, error) {
	i := slices.IndexFunc(models, func(m listedModel) bool { return m.ID == name || m.ID == name+server.defaultTag })
	switch {
	case i >= 0:
		return models[i], nil
	case len(models) == 1 && (name == "" || server.takesAnyName):
		return models[0], nil
	case name != "" && server.takesUnlisted:
		return listedModel{ID: name}, nil
	case len(models) == 0:
		return listedModel{}, errors.New("lists no model; load one, or name it with --model")
	case name == "":
		return listedModel{}, fmt.Errorf("serves %d models; choose one with --model: %s", len(models), names(models))
	}
	return listedModel{}, fmt.Errorf("does not serve %q; choose one with --model: %s", name, names(models))
}

// names lists the first few models.
func names(models []listedModel) string {
	const most = 12
	var shown []string
	for _, m := range models[:min(len(models), most)] {
		shown = append(shown, m.ID)
	}
	if len(models) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}
