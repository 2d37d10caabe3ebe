package connection

import (
	"context"
	"errors"
	"os/exec"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
)

// A Diagnosis is what a server supports through all of its APIs.
type Diagnosis struct {
	APIs      []string
	Abilities model.Abilities
}

// IsSetUp reports whether the model can be asked without a download, and warns of what a user could do instead.
func (c *Connection) IsSetUp() (bool, error) {
	if !c.IsLocal() {
		return true, nil
	}
	identity, err := local.Identity(c.localOptions())
	if err != nil {
		return false, option.Bad("%w", err)
	}
	if identity == "" {
		other := "give --url"
		if _, err := exec.LookPath("ollama"); err == nil {
			other = "use a model of your Ollama, with --url http://localhost:11434/v1 --model NAME"
		}
		c.Warn("not-set-up", "The local model is not set up yet. "+
			"The first run, such as `salamander quickstart`, downloads it; or %s.", other)
	}
	return identity != "", nil
}

// Diagnose probes the server afresh, and stores what it supports.
func (c *Connection) Diagnose(ctx context.Context) (Diagnosis, error) {
	err := c.findProfile(ctx, probeAgain, false)
	if errors.Is(err, ErrNotProbed) {
		return Diagnosis{}, option.Bad("doctor asks the server, so it cannot be --offline")
	}
	if err == nil {
		_, err = c.presume(ctx)
	}
	if err == nil {
		err = c.checkKnown(ctx)
	}
	if err != nil {
		return Diagnosis{}, err
	}
	d := Diagnosis{APIs: []string{c.Profile.API}, Abilities: c.Abilities()}
	if c.API != "" || c.Profile.API != endpoint.Chat {
		return d, nil
	}
	// With --api auto, texts may be scored through completions.
	other := &Connection{Settings: c.Settings, file: c.file, client: c.client, server: c.server}
	other.API = endpoint.Completions
	other.Warn = notice.Ignore
	if other.findProfile(ctx, probeAgain, false) == nil {
		d.APIs = append(d.APIs, endpoint.Completions)
		d.Abilities.Scores = d.Abilities.Scores || other.Abilities().Scores && !c.Profile.CanScoreChat()
	}
	return d, nil
}

// Wait returns once the server can answer, or with an error that waiting will not cure, or when ctx ends.
func (c *Connection) Wait(ctx context.Context) error {
	if c.Offline {
		return option.Bad("waiting asks the server, so it cannot be --offline")
	}
	if c.IsLocal() { // every call starts it
		return nil
	}
	client, err := c.connect(ctx)
	if err != nil {
		return err
	}
	said := ""
	return client.Await(ctx, func(cause error) {
		if cause.Error() != said {
			said = cause.Error()
			c.Progress.Notice("Waiting for %s", said)
		}
	})
}
