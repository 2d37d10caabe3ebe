package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// jsonRecords reads JSON Lines, an array of rows, or an object that holds rows.
func (s scheme) jsonRecords(text string) ([]Record, error) {
	text = withoutNaN(text)
	if isJSONLines(text) {
		return s.jsonLines(text), nil
	}
	decoder := jsonDecoder(text)
	isArray := strings.HasPrefix(strings.TrimSpace(text), "[")
	if isArray {
		_, _ = decoder.Token() // the bracket
	}
	var records []Record
	line := 1
	counted := 0 // the bytes whose line ends are in line
	for decoder.More() {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\n"))
		line += strings.Count(text[counted:start], "\n")
		counted = start
		var value any
		if err := decoder.Decode(&value); err != nil {
			return nil, BadJSON(text, start)
		}
		records = append(records, s.unwrap(recordOf(line, value), value)...)
	}
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return nil, fmt.Errorf("after line %d: bad JSON: the array is not closed", line)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("after line %d: bad JSON: text follows the last row", line)
	}
	return records, nil
}

var stringOrNaN = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\bNaN\b`)

// withoutNaN rewrites as null what Python writes for a missing value, and JSON does not allow.
func withoutNaN(text string) string {
	if !strings.Contains(text, "NaN") {
		return text
	}
	return stringOrNaN.ReplaceAllStringFunc(text, func(token string) string {
		if token == "NaN" {
			return "null"
		}
		return token
	})
}

// jsonDecoder keeps numbers as they are written.
func jsonDecoder(text string) *json.Decoder {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return decoder
}

// isJSONLines reports whether a text has a row on each line, so that a damaged line harms no other.
// That takes whole rows in half of the lines or more, and no value that spans lines.
func isJSONLines(text string) bool {
	whole, lines := 0, 0
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		lines++
		if strings.ContainsAny(line[:1], "{[") && json.Valid([]byte(line)) {
			whole++
		}
	}
	if lines < 2 || 2*whole < lines {
		return false
	}
	return whole == lines || !isJSONStream(text)
}

func isJSONStream(text string) bool {
	decoder := jsonDecoder(text)
	for {
		if err := decoder.Decode(new(json.RawMessage)); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

func (s scheme) jsonLines(text string) (records []Record) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		decoder := jsonDecoder(line)
		for {
			var value any
			err := decoder.Decode(&value)
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				records = append(records, Record{Line: number, err: badJSON(err)})
				break
			}
			records = append(records, s.unwrap(recordOf(number, value), value)...)
		}
	}
	return records
}
