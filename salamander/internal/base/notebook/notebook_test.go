package notebook

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"
)

type lab struct {
	MaxTokens int
	Timeout   time.Duration
	ExtraBody map[string]any
	System    string
	seed      int
}

func TestFillGivesStoredValuesToZeroFields(t *testing.T) {
	f := Folder(t.TempDir())
	body := map[string]any{"seed": json.Number("9007199254740993")} // more digits than a float64 has
	// The texts are not those of the values, since nothing here may parse them.
	s := Settings{Defaults: map[string]string{"max-tokens": "a", "timeout": "b", "extra-body": "c", "limit": "d", "seed": "e"}}
	if err := f.SetUse(s, &lab{MaxTokens: 7, Timeout: time.Minute, ExtraBody: body, System: "no default", seed: 1}); err != nil {
		t.Fatal(err)
	}
	if got := f.Use().Settings; !reflect.DeepEqual(got, s) {
		t.Errorf("the settings are %+v, want %+v", got, s)
	}

	got := lab{MaxTokens: 3}
	summary := f.Use().Fill(&got)
	if want := (lab{MaxTokens: 3, Timeout: time.Minute, ExtraBody: body}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	const want = "From `use`, this Lab takes --extra-body, --timeout. " +
		"A Go call does not take --limit, --seed from `use`, only from its own arguments."
	if summary.String() != want {
		t.Errorf("the summary is %q", summary)
	}
}

func TestOnlyTheUserMayReadTheSettings(t *testing.T) {
	f := Folder(t.TempDir())
	if err := f.SetUse(Settings{}, &lab{}); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(f.path(useFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestAnEmptyReasonLetsStudiesStartAgain(t *testing.T) {
	f := Folder(t.TempDir())
	for _, step := range [][2]string{{"run cell 1", "run cell 1"}, {"", "<nil>"}} {
		if err := f.SetUnready(step[0]); err != nil {
			t.Fatal(err)
		}
		if err := f.Ready(); fmt.Sprint(err) != step[1] {
			t.Errorf("the reason %q gives %v", step[0], err)
		}
	}
}

func TestOutsideANotebookTheWorkingFolderIsNotRead(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SALAMANDER_SESSION", "")
	here := Folder(".")
	if here.SetUnready("no") != nil || here.SetUse(Settings{Defaults: map[string]string{"scale": "smoke"}}, &lab{}) != nil {
		t.Fatal("the working folder cannot be written")
	}
	if IsOpen() || Default("scale") != "" || OwnCopy("demos", "a") != "" || Current().Ready() != nil {
		t.Errorf("got %+v, and the copy %q", Current().Use(), OwnCopy("demos", "a"))
	}
}
