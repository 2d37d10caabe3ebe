package demofile

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// taskShots takes the first rows of the task's samples or split. field holds a row's question.
func (r Reader) taskShots(templates *renderer, task object, field string) (shots []prompt.Example, err error) {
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
	if indices := own["fewshot_indices"]; indices != nil {
		all := rows
		rows = nil
		for _, index := range texts(indices) {
			i, err := strconv.Atoi(index)
			if err != nil || i < 0 || i >= len(all) {
				return nil, fmt.Errorf("fewshot_indices has %s, and the task has %d rows to take shots from", index, len(all))
			}
			rows = append(rows, all[i])
		}
	}
	if n > len(rows) {
		return shots, fmt.Errorf("num_fewshot is %d, and the task has %d rows to take shots from", n, len(rows))
	}
	if settings["doc_to_target"] == nil { // the harness would refuse this, but the row tells its answer
		settings["doc_to_target"] = "{{ answer if answer is defined else target }}"
	}
	for i, row := range rows[:n] {
		example, err := templates.exampleOf(settings, row, field)
		if err != nil {
			return shots, fmt.Errorf("shot %d: %w", i+1, err)
		}
		shots = append(shots, example)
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
	switch source, isFile := r.source(settings, split); {
	case settings["process_docs"] != nil || settings["custom_dataset"] != nil:
		return nil, fmt.Errorf("the shots come through a function in Python, which is not run; %s", saveAsText)
	case isFile:
		return fileRows(source)
	case source != "" && r.Rows != nil:
		return r.gsm8kRows(source)
	}
	return nil, fmt.Errorf("the shots come from the %s split of %s, which cannot be fetched; "+
		"name a file of it in dataset_kwargs.data_files, or list samples in fewshot_config", split, settings["dataset_path"])
}

// source returns a split's file, which it seeks beside the task and then where the harness does,
// or its name as a published set, or "".
func (r Reader) source(settings object, split string) (source string, isFile bool) {
	kwargs, _ := settings["dataset_kwargs"].(object)
	dataFiles, bySplit := kwargs["data_files"].(object)
	if !bySplit {
		dataFiles = object{"train": kwargs["data_files"]}
	}
	named := texts(dataFiles[split])
	switch {
	case len(named) > 0 && files.Exists(within(filepath.Dir(r.Path), named[0])):
		return within(filepath.Dir(r.Path), named[0]), true
	case len(named) > 0:
		return named[0], true
	case filepath.Base(textOf(settings["dataset_path"])) == "gsm8k" && textOf(settings["dataset_name"]) != "socratic":
		return "gsm8k:" + split, false
	}
	return "", false
}

func (r Reader) gsm8kRows(name string) (rows []object, err error) {
	problems, err := r.Rows(name)
	for _, p := range problems {
		rows = append(rows, object{"question": p.Question, "answer": p.Solution})
	}
	return rows, err
}

func fileRows(path string) (rows []object, err error) {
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
