// Package result declares what the studies find.
package result

// An Endpoint is the server and model that answered.
type Endpoint struct {
	URL      string `json:"url"` // without secrets, or "local", or "batch" if there was no server
	Server   string `json:"server"`
	Version  string `json:"version,omitempty"`
	Model    string `json:"model"`
	Identity string `json:"identity"` // what its replies are stored under
	CacheTag string `json:"cache_tag,omitempty"`
	API      string `json:"api"`
	// AnswersAs is the model and provider that a hosted API's replies name, if that says more than Model.
	AnswersAs string `json:"answers_as,omitempty"`
}
