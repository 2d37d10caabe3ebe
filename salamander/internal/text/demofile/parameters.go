package demofile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	// parameterGroups are the keys under which other tools keep a request's fields.
	parameterGroups = strings.Fields("modelParameters model_parameters parameters params config options settings")
	// ofReply are the keys by which other tools ask for a structured reply.
	ofReply = []string{"responseFormat", "jsonSchema", "output"}
	// aboutFile are the keys that describe a file or its tests, and do not change a request.
	aboutFile = strings.Fields(`name title description version id author authors tags date created updated comment notes
		owner license $schema testData tests evaluators inputs input_variables variables`)
	// aboutOwner are fields of a request, but in a file that has any of those, they describe it too.
	aboutOwner = []string{"metadata", "provider", "user"}

	// parameter matches the usual fields of a request, and all that take a text, a list or an object.
	parameter = regexp.MustCompile(`^(?:model|user|stop|stop_\w+|response_format|tools|tool_choice|function\w+|` +
		`logit_bias|metadata|modalities|prediction|service_tier|verbosity|reasoning\w*|thinking|stream_options|` +
		`prompt_cache_\w+|safety_identifier|chat_template\w*|guided_\w+|structured_outputs|grammar\w*|json_schema|regex|` +
		`ebnf|samplers|lora\w*|bad_words|allowed_token_ids|dry_\w+|provider|transforms|output_config|suffix|` +
		`temperature|seed|max_\w*tokens|n|stream|top_[pk]|min_p|\w+_penalty)$`)
	capital = regexp.MustCompile(`\B[A-Z]`)
)

// parameterName spells "maxOutputTokens" as a server does.
func parameterName(name string) string {
	name = strings.ToLower(capital.ReplaceAllString(name, "_$0"))
	if name == "max_output_tokens" || name == "num_predict" {
		return "max_tokens"
	}
	return name
}

func isParameter(name string) bool { return parameter.MatchString(parameterName(name)) }

// requestBody returns the fields of a request that a file has beside its prompt.
// A key that is neither one of those nor about the file is an error, since a server might refuse it or ignore it.
func requestBody(file object) (object, error) {
	isDescribed := len(without(file, aboutFile...)) < len(file)
	if isDescribed {
		file = without(file, slices.Concat(aboutFile, aboutOwner)...)
	}
	model, _ := file["model"].(object)
	for name, value := range model {
		if isParameter(name) && !slices.Contains(aboutOwner, name) || slices.Contains(parameterGroups, name) {
			file = with(file, object{name: value})
		}
	}
	grouped := object{}
	for _, name := range parameterGroups {
		if group, isGroup := file[name].(object); isGroup {
			file, grouped = with(without(file, name), group), with(grouped, group)
		}
	}
	body := object{}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(file)) {
		maySample := !isDescribed || grouped[name] != nil // servers have many numbers and flags of their own
		switch file[name].(type) {
		case string, object, []any:
			maySample = false
		}
		if !isParameter(name) && !maySample || slices.Contains(ofReply, name) {
			unknown = append(unknown, name)
		}
		body[parameterName(name)] = file[name]
	}
	if unknown != nil {
		return nil, fmt.Errorf("the file has %s, which a request cannot take as it stands; remove that, "+
			"and give anything that the server needs in --extra-body", strings.Join(unknown, " and "))
	}
	return body, nil
}
