package demofile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/lists"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

var taskDefaults = object{"target_delimiter": " ", "fewshot_delimiter": "\n\n"}

// task reads one of lm-evaluation-harness, as the prompt that the harness builds without a chat template.
func (r Reader) task(settings object) (*prompt.Demo, error) {
	templates := newRenderer()
	settings, err := (&includer{meter: &templates.meter}).withIncluded(settings, filepath.Dir(r.Path))
	if err != nil {
		return nil, err
	}
	settings = with(taskDefaults, settings)
	if err := checkSupported(settings); err != nil {
		return nil, err
	}
	asking, field, err := templates.askingLayout(settings)
	if err != nil {
		return nil, err
	}
	description, badDescription := templates.render(settings, "description", nil)
	prefix, badPrefix := templates.render(settings, "gen_prefix", nil)
	shots, badShots := r.taskShots(templates, settings, field)
	if err := cmp.Or(badDescription, badPrefix, badShots); err != nil {
		return nil, err
	}
	gap := textOf(settings["target_delimiter"])
	if prefix != "" {
		asking.After += delimiter(field+asking.After, prefix, gap) + prefix
		gap = delimiter(prefix, "answer", " ")
	}
	if strings.TrimSpace(gap) != "" {
		gap = "" // the model must write it
	}
	d, err := prompt.Assemble(description, shots, asking, field, gap, r.Players)
	if err != nil {
		return nil, err
	}
	d.Problems = r.testProblems(settings, field)
	return d, takeBody(d, generationBody(settings, d.Stop()))
}

var bareField = regexp.MustCompile(`^(?:\{\{ *(\w+) *\}\}|(\pL\w*))$`)

// testProblems names those that the harness would test on, if they are at hand as the task would have them.
func (r Reader) testProblems(settings object, question string) (p prompt.Problems) {
	split := cmp.Or(textOf(settings["test_split"]), textOf(settings["validation_split"]))
	source, isFile := r.source(settings, split)
	if split == "" || settings["process_docs"] != nil {
		return p
	}
	p.Data = source
	m := bareField.FindStringSubmatch(strings.TrimSpace(textOf(settings["doc_to_target"])))
	if isFile && m != nil && (question != "question" || m[1]+m[2] != "answer") {
		p.Columns = "question=" + question + ",answer=" + m[1] + m[2]
	}
	return p
}

// mostIncluded is how many files a task may include, directly or not. One that is included twice counts twice.
const mostIncluded = 32

// An includer reads the files that a task includes.
type includer struct {
	meter *meter
	files int
}

// withIncluded puts a task's settings over those of the files that it includes.
func (in *includer) withIncluded(settings object, dir string) (object, error) {
	base := object{}
	for _, name := range texts(settings["include"]) {
		if in.files++; in.files > mostIncluded {
			return nil, fmt.Errorf("the task includes more than %d files, or they include one another without end",
				mostIncluded)
		}
		path := within(dir, name)
		file, err := readNamed(path)
		if err == nil {
			err = in.meter.add(float64(yamlWork * len(file.Text)))
		}
		if err != nil {
			return nil, fmt.Errorf("include: %w", err)
		}
		document, err := decodeYAML(file.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		included, _ := document.(object)
		included, err = in.withIncluded(included, filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		base = with(base, included)
	}
	return with(base, settings), nil
}

// readNamed reads a file that a task names. A device or a pipe might never end.
func readNamed(path string) (dataset.File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return dataset.File{}, fmt.Errorf("%s is not a plain file", path)
	}
	return dataset.ReadFile(path)
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// delimiter is what the harness puts between two texts: nothing if there is space already.
func delimiter(before, after, between string) string {
	joined := strings.TrimRightFunc(before, unicode.IsSpace) + strings.TrimLeftFunc(after, unicode.IsSpace)
	if joined != before+after || before == "" {
		return ""
	}
	return between
}

// generationBody puts generation_kwargs as a request has them. usualStop would be sent anyway.
func generationBody(settings object, usualStop string) object {
	kwargs, given := settings["generation_kwargs"].(object)
	if !given {
		kwargs = object{"max_gen_toks": 256} // the harness's default
	}
	body := without(kwargs, "until", "do_sample", "max_gen_toks", "max_new_tokens")
	for _, name := range []string{"max_new_tokens", "max_gen_toks"} {
		if kwargs[name] != nil {
			body["max_tokens"] = kwargs[name]
		}
	}
	if kwargs["do_sample"] == false {
		delete(body, "temperature")
	}
	until := kwargs["until"]
	if until == nil {
		until = settings["fewshot_delimiter"]
	}
	if stops := texts(until); len(stops) == 0 {
		body["stop"] = nil
	} else if !slices.Equal(stops, []string{usualStop}) {
		body["stop"] = lists.Map(stops, func(stop string) any { return stop })
	}
	return body
}

// checkSupported refuses the settings by which the harness would build another prompt.
func checkSupported(settings object) error {
	if kind := textOf(settings["output_type"]); kind != "" && kind != "generate_until" {
		return fmt.Errorf("output_type is %s, and here the model always writes its answer; "+
			"make it generate_until, or %s", kind, saveAsText)
	}
	for _, name := range []string{"use_prompt", "doc_to_choice"} {
		if settings[name] != nil {
			return fmt.Errorf("%s is not read; %s", name, saveAsText)
		}
	}
	return nil
}
