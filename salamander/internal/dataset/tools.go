package dataset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/prompt"
)

var endsInOption = regexp.MustCompile(`(?i)(?:answer|option|choice|####)(?: is)?[\s:*(]*\b[a-e]\b\W*$`)

// DSPy writes the shots as JSON Lines, with the fields of ChainOfThought("question -> answer").
func DSPy(d *prompt.Demo) (string, error) {
	type example struct {
		Question  string `json:"question"`
		Reasoning string `json:"reasoning"`
		Answer    string `json:"answer"`
	}
	if len(d.Shots) == 0 {
		return "", errors.New("it has no shots")
	}
	var examples []any
	for i, s := range d.Shots {
		kind := answer.Number
		if endsInOption.MatchString(d.Slice(s.Answer)) {
			kind = answer.Choice
		}
		final, err := answer.ParseGold(d.Slice(s.Answer), kind, nil)
		if err != nil {
			return "", fmt.Errorf("shot %d: %w", i+1, err)
		}
		examples = append(examples, example{d.Slice(s.Question), d.Slice(s.Answer), final.Text})
	}
	return encode("", examples...), nil
}

var (
	jinja        = regexp.MustCompile(`\{[{%#]|\{$`)
	rawBlock     = regexp.MustCompile(`(?s)\{% raw %\}(.*?)\{% endraw %\}`)
	questionSlot = regexp.MustCompile(`\{\{ *\w+ *\}\}`)
)

func escapeJinja(text string) string {
	if jinja.MatchString(text) {
		return "{% raw %}" + text + "{% endraw %}"
	}
	return text
}

// Task writes a task of lm-evaluation-harness that sends the same prompts, and its test set, which belongs at path.
func Task(d *prompt.Demo, name, path string, problems []Problem) (task, testSet string, err error) {
	type object = map[string]any
	var rows []any
	for _, p := range problems {
		rows = append(rows, object{"id": p.ID, "question": d.Question(p.Question, p.Choices), "answer": p.Answer})
	}
	samples := []object{}
	for _, s := range d.Shots {
		samples = append(samples, object{"question": quoted(d.Slice(s.Question)), "answer": quoted(d.Slice(s.Answer))})
	}
	pattern := `-?\d[\d,]*(?:\.\d+)?`
	if slices.ContainsFunc(problems, func(p Problem) bool { return len(p.Choices) > 0 }) {
		pattern = `\b[A-E]\b`
	}
	description := d.Instruction()
	if d.System > 0 {
		description = d.SystemPrompt(everyPlayer) + "\n\n" + description
	}
	until := []*yaml.Node{}
	if d.Stop() != "" {
		until = append(until, quoted(d.Stop()))
	}
	data, err := yaml.Marshal(object{
		"task": strings.ReplaceAll(name, "-", "_"), "dataset_path": "json", "dataset_kwargs": object{"data_files": object{"test": path}}, "test_split": "test",
		"description":      quoted(escapeJinja(description)),
		"doc_to_text":      quoted(escapeJinja(d.Layout.Before) + "{{question}}" + escapeJinja(strings.TrimSuffix(d.Layout.After, d.Gap()))),
		"target_delimiter": quoted(d.Gap()), "doc_to_target": "{{answer}}",
		"num_fewshot": len(samples), "fewshot_config": object{"sampler": "first_n", "samples": samples},
		"output_type": "generate_until", "generation_kwargs": object{"until": until, "do_sample": false, "temperature": 0, "max_gen_toks": 512},
		"filter_list": []object{{"name": "last", "filter": []object{{"function": "regex", "regex_pattern": pattern, "group_select": -1}, {"function": "take_first"}}}},
		"metric_list": []object{{"metric": "exact_match", "aggregation": "mean", "higher_is_better": true, "regexes_to_ignore": []string{",", `\.0+$`}}},
		"metadata":    object{"version": 1},
	})
	return string(data), encode("", rows...), err
}

// quoted avoids block scalars, which the encoder gets wrong for text that starts with a line end.
func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}

// taskLayout reads a task's description and labels. Other files have none, and get the defaults.
func taskLayout(settings map[string]any) (description string, layout prompt.Layout, err error) {
	unescape := func(text string) string { return rawBlock.ReplaceAllString(text, "$1") }
	description, _ = settings["description"].(string)
	template, ok := settings["doc_to_text"].(string)
	if !ok {
		return description, prompt.DefaultLayout, nil
	}
	code := rawBlock.ReplaceAllStringFunc(template, func(raw string) string { return strings.Repeat(" ", len(raw)) })
	at := questionSlot.FindStringIndex(code)
	if at == nil || jinja.MatchString(code[:at[0]]+" "+code[at[1]:]+" ") {
		return "", layout, errors.New("doc_to_text must be text around one {{question}}; save other templates' output as a text file")
	}
	delimiter, ok := settings["target_delimiter"].(string)
	if !ok {
		delimiter = " "
	}
	return unescape(description), prompt.Layout{Before: unescape(template[:at[0]]), After: unescape(template[at[1]:]) + delimiter}, nil
}
