package endpoint

import (
	"slices"
	"strings"
)

// A Server is what an endpoint says of itself, without generating anything. Its JSON is stored in the cache.
type Server struct {
	Kind     string `json:"kind"` // names its dialect
	Version  string `json:"version,omitempty"`
	Model    string `json:"model"`    // the name to send
	Identity string `json:"identity"` // the weights' hash or path where known, else the name
	Context  int    `json:"context,omitempty"`
	Slots    int    `json:"slots,omitempty"`

	// Build is the engine and those of its settings that change a model's numbers, where Identity does not tell them.
	Build       string `json:"build,omitempty"`
	Adapter     bool   `json:"adapter,omitempty"` // the model is a LoRA adapter that SGLang serves
	IgnoresSeed bool   `json:"ignores_seed,omitempty"`
}

// Concurrency is how many requests to keep in flight, at first and at most.
func (s Server) Concurrency() (start, most int) {
	if s.Slots > 0 {
		return s.Slots, s.Slots
	}
	t := s.traits()
	return t.startInFlight, t.mostInFlight
}

// CanScoreChat reports whether servers of this kind can score a text after chat messages.
func (s Server) CanScoreChat() bool {
	return slices.ContainsFunc(s.dialect().scorers(), func(way scorer) bool { return way.chat != nil })
}

// ScoringAPI is the API that scoring a text must go through, or "" if the API makes no difference.
func (s Server) ScoringAPI() string {
	if len(s.dialect().scorers()) > 0 && !s.CanScoreChat() {
		return Completions
	}
	return ""
}

// IsNamedByHost reports whether nothing but its host tells one such server from another.
func (s Server) IsNamedByHost() bool { return s.traits().namedByHost }

// TakesAnyName reports whether the server answers with its one model, whichever is asked for.
func (s Server) TakesAnyName() bool { return s.traits().takesAnyName }

// BatchesOnlyChat reports whether a line of completions would abort a batch.
func (s Server) BatchesOnlyChat() bool { return s.traits().batchesOnlyChat }

// RunsLocally reports whether the server is an engine that the managed local model can be.
func (s Server) RunsLocally() bool { return s.traits().runsLocally }

// Answers reports whether name stands for the server's model.
func (s Server) Answers(name string) bool {
	return name == s.Model || name+latestTag == s.Model || name == s.Identity
}

// identifyByPath takes the path of the weights as their identity, if there is one. A router's is "none".
func (s *Server) identifyByPath(path string) {
	if path != "" && path != "none" {
		s.Identity = path
	}
}

// IsNamedByHash reports whether the identity is a digest of the weights, so that it needs no check.
func (s Server) IsNamedByHash() bool {
	return s.Kind == Ollama && strings.HasPrefix(s.Identity, "ollama:")
}

// CompletesText reports whether servers of this kind give a prompt for completions to the model as it is.
func (s Server) CompletesText() bool { return s.traits().continuesChat }
