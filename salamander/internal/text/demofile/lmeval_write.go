package demofile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

var jinja = regexp.MustCompile(`\{[{%#]|\{$`)

// escapeJinja keeps the harness from reading text as a template.
func escapeJinja(text string) string {
	if jinja.MatchString(text) {
		return "{% raw %}" + text + "{% endraw %}"
	}
	return text
}

// Task writes a task of lm-evaluation-harness that sends the same prompts, and its test set, which belongs at path.
func Task(d *prompt.Demo, name, path string, problems []dataset.Problem) (task, testSet string, err error) {
	t := d.Template("")
	if i := slices.IndexFunc(t.Fields, func(f prompt.Field) bool { return f.Required }); i >= 0 {
		return "", "", fmt.Errorf("a task is written with one field, and the prompt has %s too; export it as .json or .txt",
			t.Fields[i].Written)
	}
	var rows []any
	for _, p := range problems {
		if err := p.Check(t); err != nil {
			return "", "", fmt.Errorf("problem %s: %w", p.ID, err)
		}
		rows = append(rows, object{"id": p.ID, "question": p.Fill(t).Question, "answer": p.Answer})
	}
	samples := []object{}
	for _, s := range d.Shots {
		samples = append(samples, object{
			"question": quoted(d.Slice(s.Question)),
			"answer":   quoted(d.Slice(s.Answer)),
		})
	}
	description := d.Instruction()
	if d.System > 0 {
		description = d.SystemPrompt(prompt.Everyone) + "\n\n" + description
	}
	shots := object{"sampler": "first_n", "samples": samples}
	if len(d.Shots) > 0 {
		shots = with(shots, shotLayout(d))
	}
	data, err := yaml.Marshal(object{
		"task":              strings.ReplaceAll(name, "-", "_"),
		"dataset_path":      "json",
		"dataset_kwargs":    object{"data_files": object{"test": path}},
		"test_split":        "test",
		"description":       quoted(escapeJinja(description)),
		"doc_to_text":       template(d.Asking()),
		"target_delimiter":  quoted(d.Gap()),
		"doc_to_target":     "{{answer}}",
		"num_fewshot":       len(samples),
		"fewshot_config":    shots,
		"output_type":       "generate_until",
		"generation_kwargs": generationKwargs(d),
		"filter_list":       []object{lastAnswerFilter(problems)},
		"metric_list": []object{{
			"metric":            "exact_match",
			"aggregation":       "mean",
			"higher_is_better":  true,
			"regexes_to_ignore": []string{",", `\.0+$`},
		}},
		"metadata": object{"version": 1},
	})
	return string(data), encode("", rows...), err
}

// shotLayout returns the settings that lay out shots as the first one is, if that is not how a problem is.
func shotLayout(d *prompt.Demo) object {
	first := d.Shots[0]
	own := prompt.Layout{
		Before: d.Text[first.Start:first.Question.Start],
		After:  d.Text[first.Question.End:first.Answer.Start],
	}
	if own == d.Layout && !d.HoldsSlot() {
		return nil
	}
	settings := object{"doc_to_text": template(own.Before, own.After), "target_delimiter": quoted("")}
	if d.HoldsSlot() {
		settings["fewshot_delimiter"] = quoted(d.Text[first.Answer.End:d.WholeShot(0).End])
	}
	return settings
}

func template(before, after string) *yaml.Node {
	return quoted(escapeJinja(before) + "{{question}}" + escapeJinja(after))
}

func generationKwargs(d *prompt.Demo) object {
	stops := []string{}
	if own, given := d.Settings.Body["stop"]; given {
		stops = texts(own)
	} else if d.Stop() != "" && d.Messages == nil {
		stops = []string{d.Stop()}
	}
	until := []*yaml.Node{}
	for _, stop := range stops {
		until = append(until, quoted(stop))
	}
	kwargs := object{}
	_ = yaml.Unmarshal([]byte(encode("", d.Settings.Body)), &kwargs) // which makes numbers of JSON's
	kwargs = with(kwargs, object{
		"until":        until,
		"do_sample":    d.Settings.Temperature > 0,
		"temperature":  d.Settings.Temperature,
		"max_gen_toks": cmp.Or(d.Settings.MaxTokens, 512),
	})
	delete(kwargs, "stop")
	return kwargs
}

// lastAnswerFilter has the harness take a reply's last number, or its last letter if the problems have options.
func lastAnswerFilter(problems []dataset.Problem) object {
	pattern := `-?\d[\d,]*(?:\.\d+)?`
	if slices.ContainsFunc(problems, func(p dataset.Problem) bool { return len(p.Choices) > 0 }) {
		pattern = `\b[A-E]\b`
	}
	steps := []object{
		{"function": "regex", "regex_pattern": pattern, "group_select": -1},
		{"function": "take_first"},
	}
	return object{"name": "last", "filter": steps}
}

// quoted avoids block scalars, which the encoder gets wrong for text that starts with a line end.
func quoted(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
}
