package demofile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// taskShots are a task's examples, and what a user must know of how they were picked.
type taskShots struct {
	examples []prompt.Example
	lost     []string
}

// taskShots takes the first rows of the task's samples or split. field holds a row's question.
func (r Reader) taskShots(templates *renderer, task object, field string) (shots taskShots, err error) {
	own, _ := task["fewshot_config"].(object)
	settings := with(task, own)
	count, err := number(task, "num_fewshot")
	if err != nil {
		return shots, err
	}
	n := int(count)
	if task["num_fewshot"] == nil { // the harness takes it from its command line then
		n = len(objects(own["samples"]))
	}
	if n == 0 {
		return shots, nil
	}
	rows, err := r.shotRows(settings)
	if err != nil {
		return shots, err
	}
	if n > len(rows) {
		return shots, fmt.Errorf("num_fewshot is %d, and the task has %d rows to take shots from", n, len(rows))
	}
	if own["sampler"] != "first_n" && len(rows) > 1 {
		shots.lost = append(shots.lost, "the sampler, which would draw other shots for each problem than these first rows")
	}
	if own["fewshot_indices"] != nil {
		shots.lost = append(shots.lost, "fewshot_indices")
	}
	if settings["doc_to_target"] == nil { // the harness would refuse this, but the row tells its answer
		settings["doc_to_target"] = "{{ answer if answer is defined else target }}"
	}
	for i, row := range rows[:n] {
		example, err := templates.exampleOf(settings, row, field)
		if err != nil {
			return shots, fmt.Errorf("shot %d: %w", i+1, err)
		}
		shots.examples = append(shots.examples, example)
	}
	return shots, nil
}

// shotRows returns the rows to take shots from.
func (r Reader) shotRows(settings object) (rows []object, err error) {
	split := cmp.Or(textOf(settings["split"]), textOf(settings["fewshot_split"]))
	if samples := settings["samples"]; split == "" && samples != nil {
		if rows = objects(samples); rows == nil {
			return nil, fmt.Errorf("the samples are not a list of rows, and Python is not run; %s", saveAsText)
		}
		return rows, nil
	}
	split = cmp.Or(split, textOf(settings["training_split"]), textOf(settings["validation_split"]),
		textOf(settings["test_split"]))
	if split == "" {
		return nil, errors.New("num_fewshot needs fewshot_split, or samples in fewshot_config")
	}
	path := textOf(settings["dataset_path"])
	kwargs, _ := settings["dataset_kwargs"].(object)
	dataFiles, bySplit := kwargs["data_files"].(object)
	if !bySplit {
		dataFiles = object{"train": kwargs["data_files"]}
	}
	isGSM8K := filepath.Base(path) == "gsm8k" && textOf(settings["dataset_name"]) != "socratic"
	switch named := texts(dataFiles[split]); {
	case len(named) > 0:
		return r.fileRows(named[0])
	case isGSM8K && r.Rows != nil:
		return r.gsm8kRows("gsm8k:" + split)
	}
	return nil, fmt.Errorf("the shots come from the %s split of %s, which cannot be fetched; "+
		"name a file of it in dataset_kwargs.data_files, or list samples in fewshot_config", split, path)
}

func (r Reader) gsm8kRows(name string) (rows []object, err error) {
	problems, err := r.Rows(name)
	for _, p := range problems {
		rows = append(rows, object{"question": p.Question, "answer": p.Solution})
	}
	return rows, err
}

// fileRows looks beside the task, and then where the harness looks.
func (r Reader) fileRows(path string) (rows []object, err error) {
	if beside := within(r.Dir, path); files.Exists(beside) {
		path = beside
	}
	file, err := readNamed(path)
	if err != nil {
		return nil, err
	}
	if file.Format != dataset.JSON {
		return nil, fmt.Errorf("%s: shots can be taken from JSON, JSON Lines or Parquet; save it as one of those", path)
	}
	document, err := decodeJSON(file.Text)
	if row, isOne := document.(object); isOne {
		return []object{row}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return objects(document), nil
}

// exampleOf lays out a row as the harness does.
func (r *renderer) exampleOf(settings, row object, field string) (prompt.Example, error) {
	text, badText := r.render(settings, "doc_to_text", row)
	answer, badAnswer := r.render(settings, "doc_to_target", row)
	prefix, badPrefix := r.render(settings, "gen_prefix", row)
	if err := cmp.Or(badText, badAnswer, badPrefix); err != nil {
		return prompt.Example{}, err
	}
	question := strings.TrimSpace(textOf(row[field]))
	if question == "" || !strings.Contains(text, question) {
		question = strings.TrimSpace(text)
	}
	before, after, _ := strings.Cut(text, question)

	between, gap := textOf(settings["target_delimiter"]), textOf(settings["fewshot_delimiter"])
	if err := r.add(float64(len(between) + len(gap))); err != nil {
		return prompt.Example{}, err
	}
	if prefix != "" {
		between = delimiter(text, prefix, between) + prefix + delimiter(prefix, answer, " ")
	}
	working := strings.TrimSpace(answer)
	spaceBefore, spaceAfter, _ := strings.Cut(answer, working)
	return prompt.Example{
		Pair:   prompt.Pair{Question: question, Answer: working},
		Layout: prompt.Layout{Before: before, After: after + between + spaceBefore},
		Gap:    spaceAfter + gap,
	}, nil
}
