package endpoint

// Quirks are what a probe finds of a hosted API or a gateway that its replies do not announce.
// Their JSON is stored in the cache, as part of a [Profile].
type Quirks struct {
	// Examined is false in a profile that was stored before quirks were looked for.
	Examined bool `json:"examined,omitempty"`
	// Switch is how reasoning is turned on or off, if not by OpenAI's levels of effort.
	Switch string `json:"switch,omitempty"`
	// WrapsText means that a prompt for the completions API reaches the model as a user's message.
	WrapsText bool `json:"wraps_text,omitempty"`
}
