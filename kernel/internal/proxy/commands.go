package proxy

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// gonbCommands are the words that GoNB knows after a %. It answers any other with success, and runs the rest.
var gonbCommands = strings.Fields(`% main args test exec wasm widgets widgets_hb env cd goflags autoget noautoget
	help version reset ls list rm remove with_inputs with_password track untrack goworkfix capture
	%writefile %script %bash %sh %gx`)

// variables are those that SalaMAnder reads.
var variables = strings.Fields(`SALAMANDER_URL SALAMANDER_MODEL SALAMANDER_API_KEY SALAMANDER_HOME SALAMANDER_DATA
	SALAMANDER_JUDGE_API_KEY SALAMANDER_ENGINE SALAMANDER_ECHARTS`)

// check refuses a cell that has a misspelt or misplaced magic, or sets a misspelt variable.
func (c cell) check() error {
	if c.isText {
		return nil
	}
	continued := false
	for i, line := range c.lines {
		if err := c.checkPlace(i); err != nil {
			return err
		}
		isCommand := !continued && (strings.HasPrefix(line, "%") || strings.HasPrefix(line, "!"))
		continued = (isCommand || continued) && strings.HasSuffix(line, `\`)
		if !isCommand || line[0] == '!' {
			continue
		}
		words := strings.Fields(strings.TrimSuffix(line[1:], `\`))
		if len(words) > 0 && !slices.Contains(gonbCommands, words[0]) {
			written := line[:1+strings.Index(line[1:], words[0])] + words[0]
			return fmt.Errorf("line %d: %s is no magic, so nothing in this cell was run. "+
				"SalaMAnder's are %%salamander and %%%%salamander, and %%help lists GoNB's", i+1, written)
		}
		if len(words) < 2 || words[0] != "env" {
			continue
		}
		name, _, _ := strings.Cut(words[1], "=")
		if strings.HasPrefix(strings.ToUpper(name), "SALAMAND") && !slices.Contains(variables, name) {
			return fmt.Errorf("line %d: nothing reads %s, so nothing in this cell was run. SalaMAnder reads %s",
				i+1, name, strings.Join(variables, ", "))
		}
	}
	return nil
}

// startOfGo matches what may open a Go cell.
var startOfGo = regexp.MustCompile(
	`^\s*(?:(?:package|import|func|var|const|type)\b|/\*|%%|%\s*(?:main|args|test|exec)\b)`)

// checkPlace catches two slips in pasting a prompt, for the magic on a line if there is one.
func (c cell) checkPlace(line int) error {
	magic, ok := c.magics[line]
	if magic.Cell != nil {
		if i := slices.IndexFunc(strings.Split(*magic.Cell, "\n"), magicLine.MatchString); i >= 0 {
			return fmt.Errorf("line %d: this magic would become part of the prompt above it, so nothing in this cell was run. "+
				"Move it to a cell of its own", len(c.lines)+i+1)
		}
	}
	if !ok || magic.Cell != nil || !strings.HasPrefix(magic.Line, "demo") {
		return nil
	}
	first := slices.IndexFunc(c.lines, func(text string) bool { return isGo(text) || startOfGo.MatchString(text) })
	if first > line && !startOfGo.MatchString(c.lines[first]) {
		return fmt.Errorf("line %d: to save the text below as a prompt, write %%%%salamander demo, with two %%", line+1)
	}
	return nil
}
