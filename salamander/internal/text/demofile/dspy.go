package demofile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// findPredictors returns those of a saved DSPy program by name. A program may itself be one, whose name is "".
func findPredictors(program object) map[string]object {
	isPredictor := func(state object) bool {
		_, hasDemos := state["demos"].([]any)
		return hasDemos && (state["signature"] != nil || state["traces"] != nil)
	}
	if isPredictor(program) {
		return map[string]object{"": program}
	}
	predictors := map[string]object{}
	for name, value := range program {
		if state, _ := value.(object); isPredictor(state) {
			predictors[name] = state
		}
	}
	return predictors
}

func (r Reader) choosePredictor(predictors map[string]object) (object, error) {
	names := slices.Sorted(maps.Keys(predictors))
	for _, name := range []string{r.Predictor, r.Predictor + ".predict", cmp.Or(r.Predictor, "predict")} {
		if state, found := predictors[name]; found {
			return state, nil
		}
	}
	if len(names) == 1 && r.Predictor == "" {
		return predictors[names[0]], nil
	}
	return nil, fmt.Errorf("the program's predictors are %s; name one after the file, as in program.json#%s",
		strings.Join(names, ", "), names[0])
}

// program reads one predictor as the messages that DSPy would send for it.
func (r Reader) program(saved object, predictors map[string]object) (*prompt.Demo, error) {
	state, err := r.choosePredictor(predictors)
	if err != nil {
		return nil, err
	}
	demos := objects(state["demos"])
	s := signatureOf(state, demos)
	s.inTags = usesTags(saved)
	if r.AsText || len(s.inputs) == 0 { // the oldest programs have no signature
		return r.plainProgram(s, demos)
	}
	d, err := prompt.ParseChat(s.messages(demos), r.Players, r.Labels)
	if err != nil {
		return nil, err
	}
	lm, _ := state["lm"].(object)
	settings := without(lm, "model_type", "cache", "num_retries", "finetuning_model", "launch_kwargs", "train_kwargs",
		"api_base", "api_key", "base_url", "use_developer_role", "_dspy_lm_class")
	maps.DeleteFunc(settings, func(_ string, value any) bool { return value == nil })
	return d, takeBody(d, settings)
}

// usesTags reports whether a program is from DSPy 3.5 or later, whose default adapter writes XML tags.
func usesTags(program object) bool {
	metadata, _ := program["metadata"].(object)
	versions, _ := metadata["dependency_versions"].(object)
	var major, minor int
	_, _ = fmt.Sscanf(textOf(versions["dspy"]), "%d.%d", &major, &minor) // the oldest name no version
	return major > 3 || major == 3 && minor >= 5
}

// plainProgram puts the instructions above the shots, under the default labels.
func (r Reader) plainProgram(s signature, demos []object) (*prompt.Demo, error) {
	var records []dataset.Record
	var err error
	if len(demos) > 0 {
		records, err = dataset.Records(encode("", demos), dataset.JSON)
	}
	if err != nil {
		return nil, err
	}
	instruction := s.instructions
	if strings.HasPrefix(instruction, "Given the fields `") { // DSPy's default, which speaks of its own layout
		instruction = ""
	}
	return r.shots(instruction, records)
}

type signature struct {
	instructions    string
	inputs, outputs []field
	inTags          bool
}

// A field has a name in messages, and a key in demos.
type field struct{ name, key, description string }

// signatureOf works out what DSPy does not save. A field's name is taken from its prefix, or from the demos' own keys.
// The outputs start at the reasoning, or else after the question.
func signatureOf(state object, demos []object) signature {
	saved, _ := state["signature"].(object)
	old := cmp.Or(textOf(state["extended_signature_instructions"]), textOf(state["signature_instructions"]))
	s := signature{instructions: cmp.Or(textOf(saved["instructions"]), old)}
	var fields []field
	for _, f := range objects(saved["fields"]) {
		fields = append(fields, fieldOf(textOf(f["prefix"]), textOf(f["description"]), demos))
	}
	if len(fields) < 2 {
		return s
	}
	outputs := slices.IndexFunc(fields, func(f field) bool { return f.key == "reasoning" })
	if outputs < 1 {
		outputs = 1 + max(0, slices.IndexFunc(fields[:len(fields)-1], func(f field) bool { return asks.MatchString(f.name) }))
	}
	s.inputs, s.outputs = fields[:outputs], fields[outputs:]
	return s
}

var (
	asks               = regexp.MustCompile(`(?i)question|problem|query`)
	defaultDescription = regexp.MustCompile(`^\$\{(\w+)\}$`)
)

func fieldOf(prefix, description string, demos []object) field {
	if m := defaultDescription.FindStringSubmatch(description); m != nil {
		return field{name: m[1], key: m[1]}
	}
	words, _, _ := strings.Cut(prefix, ":")
	f := field{key: strings.ToLower(strings.Join(strings.Fields(words), "_")), description: description}
	for _, demo := range demos {
		for key := range demo {
			if lettersOf(key) == lettersOf(f.key) {
				f.key = key
			}
		}
	}
	f.name = f.key
	if description == "A short plan for solving the task." { // ChainOfThought's, for a model that does not think
		f.name = "plan"
	}
	return f
}

func lettersOf(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), ""))
}
