package notebook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Settings are what `%salamander use` has set.
type Settings struct {
	Endpoint struct {
		URL, Model string
		Header     map[string]string
	}
	// Defaults are the other flags' texts, by name.
	Defaults map[string]string
}

// BelongsToServer reports whether a flag's default may go only to the endpoint's URL.
// Another server has other keys and prices.
func (s Settings) BelongsToServer(flag string) bool {
	return s.Endpoint.URL != "" && (flag == "extra-body" || flag == "price")
}

// A Use is a notebook's settings, with what the kernel's parser made of them.
type Use struct {
	Settings
	// Values has, for each default that sets a field of a Lab, that field's value.
	Values map[string]json.RawMessage
}

// Use returns what [Folder.SetUse] last stored. Its Defaults are never nil.
func (f Folder) Use() (u Use) {
	if f.read(useFile, &u); u.Defaults == nil {
		u.Defaults = map[string]string{}
	}
	return u
}

// SetUse stores the settings. lab points to the Lab that their defaults give.
func (f Folder) SetUse(s Settings, lab any) (err error) {
	u := Use{Settings: s, Values: map[string]json.RawMessage{}}
	for flag := range s.Defaults {
		if field := fieldOf(lab, flag); field.CanSet() {
			if u.Values[flag], err = json.Marshal(field.Interface()); err != nil {
				return fmt.Errorf("--%s: %w", flag, err)
			}
		}
	}
	return f.write(useFile, u)
}

// fieldOf returns the field that is named as a flag is, such as MaxTokens for max-tokens, or else the zero Value.
func fieldOf(lab any, flag string) reflect.Value {
	name := strings.ReplaceAll(flag, "-", "")
	return reflect.ValueOf(lab).Elem().FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
}

// Fill gives the defaults' values to the zero fields of the Lab that lab points to.
func (u Use) Fill(lab any) (s Summary) {
	for _, flag := range slices.Sorted(maps.Keys(u.Defaults)) {
		switch value, field := u.Values[flag], fieldOf(lab, flag); {
		case value == nil || !field.CanSet():
			s.Left = append(s.Left, flag)
		case field.IsZero():
			decoder := json.NewDecoder(bytes.NewReader(value))
			decoder.UseNumber()                          // so that numbers are sent as they were written
			_ = decoder.Decode(field.Addr().Interface()) // SetUse encoded this same field
			s.Taken = append(s.Taken, flag)
		}
	}
	return s
}

// A Summary names the defaults that filled a field, and those that have no value for a Lab.
type Summary struct{ Taken, Left []string }

func (s Summary) String() string {
	var sentences []string
	if len(s.Taken) > 0 {
		sentences = append(sentences, "From `use`, this Lab takes --"+strings.Join(s.Taken, ", --")+".")
	}
	if len(s.Left) > 0 {
		sentences = append(sentences,
			"A Go call does not take --"+strings.Join(s.Left, ", --")+" from `use`, only from its own arguments.")
	}
	return strings.Join(sentences, " ")
}

var announced sync.Once

// Announce prints the summary, once in a cell.
func (s Summary) Announce() {
	if text := s.String(); text != "" {
		announced.Do(func() { fmt.Fprintln(os.Stderr, text) })
	}
}
