package endpoint

import (
	"bytes"
	"encoding/json"
	"maps"
)

// fields are the members of a JSON object. In a patch, nil removes a member.
type fields map[string]any

func (f fields) withoutNils() fields {
	kept := maps.Clone(f)
	maps.DeleteFunc(kept, func(_ string, value any) bool { return value == nil })
	return kept
}

// marshalPatched encodes a struct that has at least one member, and applies the patch to it.
func marshalPatched(object any, patch fields) ([]byte, error) {
	data, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	for name := range patch {
		if bytes.Contains(data, []byte(`"`+name+`":`)) {
			return rewrite(data, patch)
		}
	}
	// The usual patch only adds members. They are spliced in, so that a long prompt is encoded only once.
	added := patch.withoutNils()
	if len(added) == 0 {
		return data, nil
	}
	more, err := json.Marshal(added)
	if err != nil {
		return nil, err
	}
	data[len(data)-1] = ','
	return append(data, more[1:]...), nil
}

// rewrite applies any patch to an encoded object, and sorts its keys.
func rewrite(data []byte, patch fields) ([]byte, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(data, &members); err != nil {
		return nil, err
	}
	patched := fields{}
	for name, value := range members {
		patched[name] = value
	}
	maps.Copy(patched, patch)
	return json.Marshal(patched.withoutNils())
}
