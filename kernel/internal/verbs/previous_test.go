package verbs

import "testing"

func TestANameKeepsItsPreviousVersion(t *testing.T) {
	useMock(t, plantedModel)
	t.Chdir(t.TempDir())
	k := newKernel(t)
	k.want("demo p\nQ: First?\nA: So 3 + 4 = 7.", "!error")
	k.want("demo p@previous", "error: ")
	for range 2 { // running a cell again pushes nothing out
		k.want("demo p\nQ: Second?\nA: So 1 + 4 = 5.", "!error")
		k.want("demo p@previous", "First?")
	}
	k.want("demo p@previous --name p", "!error")
	k.want("export p", "First?")
	k.want("export p@previous", "Second?")
	k.want("demo p --name p@previous", "error: ", "no valid name")

	k.want("evaluate p --data starter --limit 2 --name r", "!error")
	for range 2 {
		k.want("evaluate p --data starter --limit 3 --name r", "!error")
		k.want("show r@previous --json", `"used": 2`)
	}
	succeed(t, "evaluate p --data starter --limit 5")
	k.want("show last@previous --json", `"used": 2`)
	k.want("compare r@previous r", "!error")
}
