package source

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are folders, from the lowest. A package may import only those of its own folder and of lower ones.
var layers = []string{
	"internal",
	"salamander/internal/base",
	"salamander/internal/text",
	"salamander/result",
	"salamander/internal/stat",
	"salamander/internal/engine",
	"salamander/local",
	"salamander/internal/llm",
	"salamander/internal/run",
	"salamander/internal/study",
	"salamander/internal/paper",
	"salamander/internal/home",
	"salamander",
	"salamander/tables",
	"salamander/salamandertest",
	"salamander/internal/testenv",
	"salamander/internal/benchmark",
	"plots",
	"",
	"kernel",
}

// layerOf is −1 for a package in no layer. The library's root and the module's are layers without their subfolders.
func layerOf(path string) int {
	dir := strings.TrimPrefix(strings.TrimPrefix(path, Module), "/")
	return slices.IndexFunc(layers, func(layer string) bool {
		return dir == layer || layer != "salamander" && strings.HasPrefix(dir, layer+"/")
	})
}

func TestImportsRunOneWay(t *testing.T) {
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		own := layerOf(paths[0])
		if own < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, Module) && layerOf(imported) > own {
				t.Errorf("%s imports %s, which is in a higher layer", paths[0], imported)
			}
		}
	}
}
