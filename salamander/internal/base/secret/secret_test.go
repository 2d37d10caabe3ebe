package secret

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestHideKeepsSettingsAndTheCallersFields(t *testing.T) {
	fields := map[string]any{
		"api_key": "one", "extra_headers": map[string]string{"Authorization": "Bearer two"},
		"fallbacks": []any{map[string]any{"auth": "sk-threethree"}},
		"eos_token": "</s>", "prompt_cache_key": "study", "max_token": 9007199254740993,
	}
	shown, secrets := Hide(fields)
	got, _ := json.Marshal(shown)
	want := `{"api_key":"[hidden]","eos_token":"\u003c/s\u003e","extra_headers":{"Authorization":"[hidden]"},` +
		`"fallbacks":[{"auth":"[hidden]"}],"max_token":9007199254740993,"prompt_cache_key":"study"}`
	slices.Sort(secrets)
	if string(got) != want || !slices.Equal(secrets, []string{"one", "sk-threethree", "two"}) || fields["api_key"] != "one" {
		t.Errorf("got %s and %q, and left %v", got, secrets, fields)
	}
}
