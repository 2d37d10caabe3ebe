package verbs

import (
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// expandTildes puts the home folder for the ~ that starts a path. A magic has no shell to do that,
// and a shell does not do it in --data=~/problems.csv. Other values are text, and stay as they are.
func expandTildes(line *kong.Context) {
	for _, path := range line.Path {
		value := path.Positional
		if f := path.Flag; f != nil && (f.Name == "data" || slices.Contains([]string{"FILE", "DIR", "DATA"}, f.PlaceHolder)) {
			value = f.Value
		}
		if value == nil {
			continue
		}
		switch target := value.Target.Addr().Interface().(type) {
		case *string:
			*target = expandTilde(*target)
		case *[]string:
			for i, name := range *target {
				(*target)[i] = expandTilde(name)
			}
		}
	}
}

// expandTilde takes a path, or several joined by commas.
func expandTilde(list string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return list
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			names[i] = home + "/" + rest
		}
	}
	return strings.Join(names, ",")
}
