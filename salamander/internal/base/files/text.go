package files

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText returns a file as [Decode] does.
func ReadText(path string) (string, error) {
	data, err := Read(path)
	if err != nil {
		return "", err
	}
	text, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// Decode reads UTF-8, or UTF-16 with a byte-order mark. The text has "\n" line ends, and no such mark or colour codes.
func Decode(data []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", err
	}
	text := tidy(string(decoded))
	if err := checkUTF8(text, 1); err != nil {
		return "", err
	}
	return text, nil
}

// checkUTF8 names the first line that is not UTF-8 text. The text's lines are numbered from first.
func checkUTF8(text string, first int) error {
	for line := range strings.Lines(text) {
		const advice = `save the file as UTF-8 (in Excel, as "CSV UTF-8")`
		switch {
		case !utf8.ValidString(line):
			return fmt.Errorf("line %d is not UTF-8; %s", first, advice)
		case strings.ContainsRune(line, 0):
			return fmt.Errorf("line %d has a NUL byte, as a binary file or UTF-16 does; %s", first, advice)
		}
		first++
	}
	return nil
}

var (
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	colours  = regexp.MustCompile(`\x1b\[[\d;]*m`)
)

// tidy drops what tools add to a text unseen: further byte-order marks, their own line ends, and colour codes.
func tidy(text string) string { return Uncoloured(lineEnds.Replace(strings.TrimLeft(text, "\ufeff"))) }

// Uncoloured removes the colour codes of text that was copied from a terminal.
func Uncoloured(text string) string { return colours.ReplaceAllLiteralString(text, "") }

// EachLine visits the lines of a text file of any size, numbered from 1, as [Decode] would give them.
// A line of more than longest bytes is an error.
func EachLine(path string, longest int, visit func(number int, line string) error) error {
	f, err := os.Open(path)
	if err != nil {
		return pathFirst(path, err)
	}
	defer f.Close()
	lines := bufio.NewScanner(transform.NewReader(f, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longest)
	number := 1
	for lines.Scan() {
		text := tidy(lines.Text() + "\n")
		if err := checkUTF8(text, number); err != nil {
			return pathFirst(path, err)
		}
		for line := range strings.Lines(text) { // the scanner does not split at a lone "\r"
			if err := visit(number, strings.TrimSuffix(line, "\n")); err != nil {
				return err
			}
			number++
		}
	}
	if err := lines.Err(); err != nil {
		return pathFirst(path, err)
	}
	return nil
}
