package endpoint

import (
	"bytes"
	"encoding/json"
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
