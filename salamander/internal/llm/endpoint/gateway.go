package endpoint

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
)

// deploymentHeader is where LiteLLM names the model that answered. Its replies name only the group that was asked for.
const deploymentHeader = "X-Litellm-Model-Name"

// withDeployment adds to a reply's JSON the deployment that its header names, if any, so that it is stored too.
func withDeployment(body []byte, header http.Header) []byte {
	name := header.Get(deploymentHeader)
	if name == "" {
		return body
	}
	members, isObject := bytes.CutPrefix(bytes.TrimSpace(body), []byte("{"))
	if !isObject || !bytes.Contains(members, []byte(`"choices"`)) {
		return body
	}
	quoted, _ := json.Marshal(name) // a string always encodes
	return slices.Concat([]byte(`{"deployment":`), quoted, []byte(","), members)
}

// routingField is where a request tells OpenRouter which providers may answer it.
const routingField = "provider"

// routed keeps OpenRouter to the provider that was probed, since two may serve one model differently.
// strict has it refuse a request if the provider would ignore a field, such as logprobs.
// The user's own routing has the last word.
func (p Profile) routed(r request, strict bool) request {
	given := r.patch[routingField]
	theirs, isObject := given.(map[string]any)
	if !p.Routed || given != nil && !isObject {
		return r
	}
	routing := fields{}
	if p.Provider != "" && theirs["order"] == nil {
		routing["only"] = []string{p.Provider}
	}
	if strict {
		routing["require_parameters"] = true
	}
	maps.Copy(routing, theirs)
	if len(routing) > 0 {
		r.patch[routingField] = routing
	}
	return r
}
