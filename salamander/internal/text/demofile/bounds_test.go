package demofile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
)

const plainTask = "doc_to_text: 'Q: {{question}}'\n"

// refuses checks that a task is refused for a cause, with few bytes allocated and nothing left running.
func refuses(t *testing.T, dir, task, cause string) {
	t.Helper()
	const most = 512 << 20 // in all, and nearly all of it soon freed
	var before, after runtime.MemStats
	running := runtime.NumGoroutine()
	runtime.ReadMemStats(&before)
	_, err := Reader{Path: filepath.Join(dir, "task.yaml")}.Parse(task, dataset.YAML)
	runtime.ReadMemStats(&after)
	if err == nil || !strings.Contains(err.Error(), cause) || len(err.Error()) > 1000 {
		t.Errorf("got %.1000v, want %q", err, cause)
	}
	if used := after.TotalAlloc - before.TotalAlloc; used > most || runtime.NumGoroutine() > running {
		t.Errorf("it allocated %d MB, and left %d goroutines", used>>20, runtime.NumGoroutine()-running)
	}
}

func TestTemplatesAreBounded(t *testing.T) {
	const (
		tooMuch = "too much work"
		tooLong = "256 KB"
		long    = "{% set s = 'a' * 9000 %}"
	)
	repeat := strings.Repeat
	for name, c := range map[string]struct{ template, cause string }{
		"nested loops":      {repeat("{% for i in range(999) %}", 4) + repeat("{% endfor %}", 4), tooMuch},
		"loops over text":   {long + repeat("{% for i in s %}", 3) + repeat("{% endfor %}", 3), tooMuch},
		"a filtered loop":   {long + "{% for i in s if s | list is defined %}{% endfor %}", tooLong},
		"a recursive loop":  {"{% for i in [1] recursive %}{{ loop([1]) }}{% endfor %}", "recursive"},
		"a recursive macro": {"{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "macro"},
		"a recursive block": {"{% block b %}{{ self.b() }}{% endblock %}", "block"},
		"including itself":  {"{% include '/task' %}", "include"},
		"extending itself":  {"{% extends '/task' %}", "extends"},
		"repetition":        {"{{ 'a' * 9999999999 }}", tooMuch},
		"an overflow":       {"{{ 'aaaa' * 4611686018427387904 }}", tooMuch},
		"a power":           {"{{ 'a' * (9 ** 11) | int }}", tooMuch},
		"a repeated list":   {"{{ [1] * 2 }}", "operator"},
		"a format":          {"{{ '%s pens' % 4 }}", "operator"},
		"a swallowed error": {"{{ ('a' * 9999999999) is defined }}", tooMuch},
		"a range":           {"{{ range(9999999999) }}", tooMuch},
		"a range that wraps": {
			"{{ range(-9000000000000000000, 9000000000000000000) | first }}", tooMuch},
		"doubled text":        {"{% set s = 'ab' %}" + repeat("{% set s = s ~ s %}", 60), tooLong},
		"a doubled list":      {"{% set s = [1] %}" + repeat("{% set s = [s, s] %}", 60) + "{{ s }}", tooLong},
		"a doubled block":     {"{% set s %}a{% endset %}" + repeat("{% set s %}{{s}}{{s}}{% endset %}", 60), "set"},
		"a list in itself":    {"{% set s = [1] %}{{ s.append(s) }}{{ s }}", "append"},
		"a mapping in itself": {"{% set s = {'a': 1} %}{% set s.a = s %}{{ s }}", "set"},
		"a replacing filter":  {long + "{{ s | replace('a', s) }}", tooMuch},
		"a replacing method":  {long + "{{ s.replace('a', s) }}", tooMuch},
		"a mapped filter":     {long + "{{ [s] | map('replace', 'a', s) | join }}", tooMuch},
		"a join":              {long + "{{ s.join(s) }}", tooMuch},
		"a padding filter":    {"{{ 'a' | center(9999999999) }}", "center"},
		"a mapped padding":    {"{{ ['a'] | map('center', 9999999999) | join }}", "center"},
		"a padding method":    {"{{ 'a'.zfill(9999999999) }}", "zfill"},
		"an indent":           {"{{ 'a\nb' | indent(9999999999) }}", "indent"},
		"a filled batch":      {"{{ [1] | batch(9999999999, 0) }}", "batch"},
		"a format's width":    {"{{ '{:9999999999}'.format(1) }}", "format"},
		"a filter's width":    {"{{ '%999999d' | format(1) }}", "format"},
		"filler text":         {"{{ lipsum(9999999999) }}", "lipsum"},
		"much output":         {long + "{% for i in range(999) %}{{ s }}{% endfor %}", tooLong},
		"deep brackets":       {"{{" + repeat("(", 30000) + "1" + repeat(")", 30000) + "}}", "2000 names"},
		"a long template":     {repeat("{{ 1 }}", 100000), "64 KB"},
	} {
		t.Run(name, func(t *testing.T) {
			refuses(t, "", plainTask+"description: "+strconv.Quote(c.template), c.cause)
			refuses(t, "", "doc_to_text: "+strconv.Quote("{{question}}"+c.template), c.cause)
		})
	}
}

func TestATasksWorkIsBoundedOverAllItsShots(t *testing.T) {
	samples := "fewshot_config: {samples: [" + strings.Repeat("{question: a, answer: b}, ", 5000) + "]}\n"
	refuses(t, "", plainTask+samples+"doc_to_target: '{% for i in range(999) %}{% endfor %}1'", "too much work")
	refuses(t, "", plainTask+samples+"fewshot_delimiter: "+strings.Repeat("a", 1<<20), "too much work")
}

func TestIncludesAreBounded(t *testing.T) {
	dir := t.TempDir()
	includes := func(level int) string {
		return "include: [" + strings.Repeat(fmt.Sprintf("%d.yaml, ", level), 30) + "]\n"
	}
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for level := 1; level < 9; level++ {
		write(fmt.Sprintf("%d.yaml", level), includes(level+1))
	}
	write("9.yaml", plainTask)
	refuses(t, dir, includes(1), "more than 32 files")

	write("large.yaml", "a: "+strings.Repeat("a", 10<<20))
	refuses(t, dir, "include: ["+strings.Repeat("large.yaml, ", 30)+"]", "too much work")
	refuses(t, dir, "include: "+os.DevNull, "not a plain file")
	refuses(t, dir, plainTask+"num_fewshot: 1\nfewshot_split: train\ndataset_kwargs: {data_files: "+os.DevNull+"}",
		"not a plain file")
}

func TestAliasesAreBounded(t *testing.T) {
	laughs := "a0: &a0 ha\n"
	for i := 1; i < 70; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	long := "a: &a " + strings.Repeat("a", 1<<20) + "\nb: &b [" + strings.Repeat("*a, ", 5000) + "]\n"
	for _, task := range []string{
		laughs + plainTask + "description: *a69",
		long + plainTask + "description: *b",
		long + plainTask + "generation_kwargs: {until: *b}",
		long + "messages: [{role: user, content: hi}]\nstop: *b",
		long + "prompt: hi\nmodel: *b",
	} {
		refuses(t, "", task, "aliases")
	}
	refuses(t, "", plainTask+"description: &a [*a]", "aliases")
}

// These have the constructs that lm-evaluation-harness's own tasks use. The texts are what Jinja2 gives.
func TestUsualTemplatesAreFilledIn(t *testing.T) {
	row := object{"q": " Why? ", "a": "So.\n#### 4", "n": 1, "none": nil, "options": []any{"x", "y"},
		"by": object{"text": []any{"p", "q"}}}
	for template, want := range map[string]string{
		"{{q.strip()}} {{a.split('####')[-1].lstrip()}} {{q | trim | upper}}":           "Why? 4 WHY?",
		"{% for o in options %}{{'AB'[loop.index0]}}. {{o}}\n{% endfor %}":              "A. x\nB. y\n",
		"{% for i in range(by.text|length-1, -1, -1) -%} {{by['text'][i]}}{% endfor %}": "qp",
		"{% for k, v in by.items() %}{{k}}{{v | join('+')}}{% endfor %}":                "textp+q",
		"{% for o in options if o != 'x' %}{{o}}{% else %}none{% endfor %}":             "y",
		"{% set s = 'yes' if n > 0 else 'no' %}{{s ~ (n + 1) ~ '-' * 3}}":               "yes2---",
		"{% if lost is defined and lost %}a{% elif n == 1 %}b{% else %}c{% endif %}":    "b",
		"{{lost | default('d')}}{{a[:2] if not lost is defined}}{{'' or 'e'}}":          "dSoe",
		"{{ {'x': 'one'}[options[0]] }} {{options | map('upper') | join(', ')}}":        "one X, Y",
		"{# note #}{% raw %}{{q}}{% endraw %} {{a | replace('#', '') | length}}":        "{{q}} 6",
		"{{q.split('####')[-1].rstrip()}}{{options[-2]}}":                               " Why?x",
		"{{q" + strings.Repeat(".strip()", 60) + "}}":                                   "Why?",
	} {
		got, err := newRenderer().render(object{"t": template}, "t", row)
		if err != nil || got != want {
			t.Errorf("%s gives %q, %v; want %q", template, got, err, want)
		}
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add("{% for i in range(n * 3) if i > 1 %}{{ (q ~ i).strip()[1:] | upper }}{% endfor %}")
	f.Add("{% set s = [q, {'a': n}] %}{% if s is defined %}{{ s | join('a') }}{% endif %}{# a #}{% raw %}b{% endraw %}")
	f.Fuzz(func(t *testing.T, template string) {
		text, err := newRenderer().render(object{"t": template}, "t", object{"q": "Why?", "n": 2})
		if len(text) > max(mostValue, len(template)) {
			t.Errorf("got %d bytes, %v", len(text), err)
		}
	})
}
