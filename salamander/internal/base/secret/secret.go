// Package secret finds the keys among a user's own request fields, so that they stay out of what is saved or shown.
package secret

import (
	"encoding/json"
	"regexp"
	"strings"
)

// Hidden stands in for a secret.
const Hidden = "[hidden]"

var (
	secretName = regexp.MustCompile(`(?i)(?:key|token|secret|password|passwd|auth|authorization|cookie|credentials?)$`)
	// settingName matches the fields that only look like secrets, which are needed to repeat a run.
	settingName = regexp.MustCompile(`(?i)(?:cache_?key|(?:^|_)(?:bos|eos|pad|unk|stop|start|end)_?token)$`)
	secretValue = regexp.MustCompile(`^(?:sk-|hf_|Bearer )\S{8,}$|^\w+://[^/\s:@]*:[^/\s@]+@`)
)

// Hide returns the fields with [Hidden] in place of each secret, at any depth, and the secrets.
// Fields that have none are returned as they are.
func Hide(fields map[string]any) (shown map[string]any, secrets []string) {
	// JSON makes a copy, in which Go values of any type are plain maps and lists.
	data, _ := json.Marshal(fields) // they have been checked
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	_ = decoder.Decode(&shown)

	hide("", shown, &secrets)
	if len(secrets) == 0 {
		return fields, nil
	}
	return shown, secrets
}

// hide changes maps and lists in place.
func hide(name string, value any, secrets *[]string) any {
	switch v := value.(type) {
	case map[string]any:
		for field := range v {
			v[field] = hide(field, v[field], secrets)
		}
	case []any:
		for i := range v {
			v[i] = hide(name, v[i], secrets)
		}
	case string:
		isNamedSo := secretName.MatchString(name) && !settingName.MatchString(name)
		if isNamedSo && v != "" || secretValue.MatchString(v) {
			*secrets = append(*secrets, strings.TrimPrefix(v, "Bearer "))
			return Hidden
		}
	}
	return value
}
