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
	parameterGroups = []string{"modelParameters", "model_parameters", "parameters", "params", "config", "options", "settings"}
	// ofReply are the keys by which other tools ask for a structured reply.
	ofReply = []string{"responseFormat", "jsonSchema", "output", "outputs"}
	// aboutFile are the keys that describe a file or its tests, and do not change a request.
	aboutFile = strings.Fields(`name title description version id author authors tags date created updated comment notes
		owner license $schema testData tests evaluators inputs input_variables variables`)

	// parameter matches the fields that servers take with a text, a list or an object as their value.
	parameter = regexp.MustCompile(`^(?:model|user|stop|stop_\w+|response_format|tools|tool_choice|functions|function_call|` +
		`logit_bias|metadata|modalities|prediction|service_tier|verbosity|reasoning\w*|thinking|stream_options|` +
		`prompt_cache_\w+|safety_identifier|chat_template\w*|guided_\w+|structured_outputs|grammar\w*|json_schema|regex|` +
		`ebnf|samplers|lora\w*|bad_words|allowed_token_ids|dry_\w+|provider|transforms|output_config|suffix|` +
		`temperature|seed|max_\w*tokens|top_[pk]|min_p|\w+_penalty)$`)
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
	file = without(file, aboutFile...)
	for _, name := range parameterGroups {
		if group, isGroup := file[name].(object); isGroup {
			file = with(without(file, name), group)
		}
	}
	body := object{}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(file)) {
		switch file[name].(type) {
		case string, object, []any:
			if !isParameter(name) || slices.Contains(ofReply, name) {
				unknown = append(unknown, name)
			}
		}
		body[parameterName(name)] = file[name]
	}
	if unknown != nil {
		return nil, fmt.Errorf("the file has %s, which a request cannot take as it stands; remove that, "+
			"and give anything that the server needs in --extra-body", strings.Join(unknown, " and "))
	}
	return body, nil
}
