// Package files reads text as people save it, and writes and downloads files atomically.
package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// MaxSize is the largest file that Read takes.
const MaxSize = 256 << 20

// ErrTooLarge says so.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MB", MaxSize>>20)

// Read returns a file's bytes, or an error that starts with its name.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, pathFirst(path, err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > MaxSize {
		return nil, pathFirst(path, ErrTooLarge)
	}
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1)) // a pipe has no size
	if err != nil {
		return nil, pathFirst(path, err)
	} else if len(data) > MaxSize {
		return nil, pathFirst(path, ErrTooLarge)
	}
	return data, nil
}

func pathFirst(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// ReadText returns a file as Decode does.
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

var (
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
	colours  = regexp.MustCompile(`\x1b\[[\d;]*m`)
)

// Uncoloured removes the colour codes of text that was copied from a terminal.
func Uncoloured(text string) string { return colours.ReplaceAllLiteralString(text, "") }

// Decode turns UTF-8, UTF-16 or Windows-1252 into UTF-8, with "\n" line ends, and no byte-order mark or colour codes.
func Decode(data []byte) (string, error) {
	from := utf16Of(data)
	switch {
	case from != nil:
	case utf8.Valid(data):
		from = encoding.Nop
	case len(bytes.ToValidUTF8(data, nil)) > utf8.RuneCount(bytes.ToValidUTF8(data, nil)) && bytes.IndexByte(data, 0) < 0:
		return "", fmt.Errorf("line %d: UTF-8 is mixed with another encoding; save the file as UTF-8", firstInvalidLine(data))
	default:
		from = charmap.Windows1252
	}
	data, err := from.NewDecoder().Bytes(data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return "", errors.New("not a text file")
	}
	return Uncoloured(lineEnds.Replace(strings.TrimLeft(string(data), "\ufeff"))), nil
}

// utf16Of tells UTF-16 by a text's first four bytes. It is nil for other encodings.
func utf16Of(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")), len(data) > 3 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")), len(data) > 3 && data[0] == 0 && data[1] != 0 && data[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// EachLine visits the lines of a text file of any size, numbered from 1, as [Decode] would give them.
func EachLine(path string, longest int, visit func(number int, line string) error) error {
	f, err := os.Open(path)
	if err != nil {
		return pathFirst(path, err)
	}
	defer f.Close()
	buffered := bufio.NewReader(f)
	start, _ := buffered.Peek(4) // an error shows again below
	lines := bufio.NewScanner(buffered)
	if from := utf16Of(start); from != nil {
		lines = bufio.NewScanner(from.NewDecoder().Reader(buffered))
	}
	lines.Buffer(nil, longest)
	for number := 1; lines.Scan(); {
		text, err := Decode(append(bytes.Clone(lines.Bytes()), '\n'))
		if err != nil {
			return fmt.Errorf("%s: line %d: %w", path, number, err)
		}
		for line := range strings.Lines(text) {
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

func firstInvalidLine(data []byte) int {
	n := 1
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) {
			break
		}
		n++
	}
	return n
}
