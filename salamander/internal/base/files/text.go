package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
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

// Decode turns UTF-8, UTF-16 or Windows-1252 into UTF-8, with "\n" line ends, and no byte-order mark or colour codes.
func Decode(data []byte) (string, error) {
	text, _, err := DecodeOrAssume(data)
	return text, err
}

// DecodeOrAssume is [Decode], and also names the encoding that it had to assume. That is "" for Unicode.
func DecodeOrAssume(data []byte) (text, assumed string, err error) {
	decoded, _, err := transform.Bytes(unicodeDecoder(data), data)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", "", errors.New("not a text file")
	}
	if utf8.Valid(decoded) {
		return tidy(decoded), "", nil
	}
	if err := checkUnmixed(data); err != nil {
		return "", "", err
	}
	decoded, err = charmap.Windows1252.NewDecoder().Bytes(data)
	return tidy(decoded), "Windows-1252", err
}

// unicodeDecoder turns UTF-16 into UTF-8, and passes other bytes on. start holds a text's first four bytes, or more.
//
// The library goes by the byte-order mark. Some programs write UTF-16 without one, and then
// the high bytes of the first two characters give it away, since they are 0 for Latin letters.
func unicodeDecoder(start []byte) transform.Transformer {
	var unmarked transform.Transformer = transform.Nop
	switch {
	case len(start) < 4:
	case start[1] == 0 && start[3] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case start[0] == 0 && start[2] == 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return unicode.BOMOverride(unmarked)
}

// checkUnmixed refuses text that has both UTF-8's longer characters and bytes that are not UTF-8.
// Any one encoding would garble a part of it.
func checkUnmixed(data []byte) error {
	valid := bytes.ToValidUTF8(data, nil)
	if utf8.RuneCount(valid) == len(valid) {
		return nil
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			return fmt.Errorf("line %d: UTF-8 is mixed with another encoding; save the file as UTF-8", number)
		}
	}
	return nil
}

var (
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	colours  = regexp.MustCompile(`\x1b\[[\d;]*m`)
)

// tidy drops what tools add to a text unseen: further byte-order marks, their own line ends, and colour codes.
func tidy(decoded []byte) string {
	text := strings.TrimLeft(string(decoded), "\ufeff")
	return Uncoloured(lineEnds.Replace(text))
}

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
	buffered := bufio.NewReader(f)
	start, _ := buffered.Peek(4) // an error shows again below
	lines := bufio.NewScanner(transform.NewReader(buffered, unicodeDecoder(start)))
	lines.Buffer(nil, longest)
	number := 1
	for lines.Scan() {
		text, err := Decode(append(bytes.Clone(lines.Bytes()), '\n'))
		if err != nil {
			return fmt.Errorf("%s: line %d: %w", path, number, err)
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
