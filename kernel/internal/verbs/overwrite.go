package verbs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// checkNotInput keeps an output from replacing one of the verb's inputs, even one that SalaMAnder wrote.
func checkNotInput(parsed *kong.Context) error {
	inputs, outputs := namedFiles(parsed)
	for _, output := range outputs {
		info, err := os.Stat(output)
		isOutput := func(name string) bool {
			other, err := os.Stat(name)
			return err == nil && os.SameFile(info, other)
		}
		if err == nil && slices.ContainsFunc(inputs, isOutput) {
			return usage("%s is an input, so it cannot be the output too", info.Name())
		}
	}
	return nil
}

// namedFiles lists every text on the line, since any may name a file.
func namedFiles(parsed *kong.Context) (inputs, outputs []string) {
	for _, path := range parsed.Path {
		value := path.Positional
		if path.Flag != nil {
			value = path.Flag.Value
		}
		if value == nil {
			continue
		}
		names, _ := value.Target.Interface().([]string)
		if value.Target.Kind() == reflect.String {
			names = append(strings.Split(value.Target.String(), ","), value.Target.String()) // it may be a list
		}
		if value.Name == "out" || value.Name == "report" {
			outputs = append(outputs, names...)
		} else {
			inputs = append(inputs, names...)
		}
	}
	return inputs, outputs
}

// checkOutput refuses, before any work is done, a file that could not be written or may not be replaced.
func checkOutput(path string) error {
	if path == "" {
		return nil
	}
	return cmp.Or(checkWritable(path), plainLab.CheckFile(path))
}

// checkWritable is checkOutput for a verb whose output may be what the file holds already.
// So the library decides at the time of writing whether a plain file may be replaced.
func checkWritable(path string) error {
	if path == "" {
		return nil
	}
	check := plainLab.CheckFile
	if isFile(path) {
		check = checkNotNewer
	}
	if err := check(path); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	probe, err := os.CreateTemp(dir, ".salamander-")
	if err != nil {
		return fmt.Errorf("%s: cannot write in %s: %w", path, dir, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// checkNotNewer keeps a result that a later version wrote from being replaced.
func checkNotNewer(result string) error {
	if _, err := plainLab.Load(result); errors.Is(err, salamander.ErrNewerFormat) {
		return err
	}
	return nil
}

// saveOutput lets save write a draft, and puts that at path as [salamander.Lab.WriteFile] does.
func saveOutput(path string, save func(path string) error) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".salamander-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	draft := filepath.Join(dir, filepath.Base(path))
	if err := save(draft); err != nil {
		return err
	}
	data, err := os.ReadFile(draft)
	if err != nil {
		return err
	}
	return plainLab.WriteFile(path, data)
}
