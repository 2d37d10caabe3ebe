package proxy

import (
	"fmt"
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

// check refuses a cell that has a misspelt magic, or sets a misspelt variable.
func (c cell) check() error {
	if c.isText {
		return nil
	}
	continued := false
	for i, line := range c.lines {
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
