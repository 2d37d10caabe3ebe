package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

const (
	debianSuite   = "forky" // the first with llama.cpp
	debianKeyring = "/usr/share/keyrings/debian-archive-keyring.gpg"
)

func hasDebianTools() bool {
	_, noApt := exec.LookPath("apt-get")
	_, noDpkg := exec.LookPath("dpkg-deb")
	return noApt == nil && noDpkg == nil && files.Exists(debianKeyring)
}

// mirrorURL finds a Debian mirror among the addresses that apt would update from.
var mirrorURL = regexp.MustCompile(`(?m)^'(\S+/debian(?:\.list)?)/dists/[a-z]+/InRelease'`)

// installFromDebian unpacks llama.cpp and its libraries, the C library too, into dir. It uses the user's
// own mirror and a private apt state, so signatures are checked and the system is left alone.
func installFromDebian(ctx context.Context, dir string) error {
	sources, err := RunProgram(ctx, nil, "apt-get", "update", "--print-uris")
	if err != nil {
		return err
	}
	var mirrors []string
	for _, m := range mirrorURL.FindAllStringSubmatch(sources, -1) {
		mirrors = append(mirrors, m[1])
	}
	state := filepath.Join(dir, "apt")
	err = errors.New("apt has no Debian mirror")
	for _, mirror := range slices.Compact(mirrors) {
		err = downloadPackages(ctx, state, mirror)
		if err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	archives := filepath.Join(state, "archives")
	for _, name := range match(archives, "*.deb") {
		if _, err := RunProgram(ctx, nil, "dpkg-deb", "--extract", name, dir); err != nil {
			return err
		}
	}
	return os.RemoveAll(state)
}

// privateApt is a configuration that keeps all of apt's files in the folder STATE, and runs none of the system's hooks.
const privateApt = `#clear APT::Update;
#clear APT::Default-Release;
#clear DPkg;
Dir::State "STATE"; Dir::State::status "STATE/status"; Dir::Cache "STATE"; Dir::Log "STATE";
Dir::Etc::SourceList "STATE/sources.list"; Dir::Etc::SourceParts "-";
Dir::Etc::Preferences "STATE/none"; Dir::Etc::PreferencesParts "STATE/lists/partial";
Debug::NoLocking "true";
`

// downloadPackages leaves llama.cpp's packages, and all that they need, in state's folder of archives.
func downloadPackages(ctx context.Context, state, mirror string) error {
	for _, sub := range []string{"lists", "archives"} {
		if err := os.MkdirAll(filepath.Join(state, sub, "partial"), 0o755); err != nil {
			return err
		}
	}
	sources := fmt.Sprintf("deb [signed-by=%s target=Packages] %s %s main\n", debianKeyring, mirror, debianSuite)
	for name, text := range map[string]string{
		"status":       "", // nothing is installed, so every library is fetched
		"sources.list": sources,
		"apt.conf":     strings.ReplaceAll(privateApt, "STATE", state),
	} {
		if err := files.Write(filepath.Join(state, name), []byte(text)); err != nil {
			return err
		}
	}
	config := filepath.Join(state, "apt.conf")
	if _, err := RunProgram(ctx, nil, "apt-get", "-c", config, "update"); err != nil {
		return err
	}
	// This build multiplies quantised matrices a row at a time, so OpenBLAS reads long prompts much faster.
	_, err := RunProgram(ctx, nil,
		"apt-get", "-c", config, "install", "--yes", "--download-only", "--no-install-recommends",
		"llama.cpp-tools", "libggml0-backend-blas", "libopenblas0-openmp")
	return err
}

// debianEngine runs the server through its own loader, in the folder where ggml then finds its backends.
func debianEngine(dir string) (Engine, error) {
	loaders := match(dir, "usr/lib/*-linux-*/ld-linux-*")
	backends := match(dir, "usr/lib/*-linux-*/ggml/backends*")
	if len(loaders) == 0 || len(backends) == 0 {
		return Engine{}, errors.New("the packages are not laid out as expected")
	}
	lib := filepath.Dir(loaders[0])
	libraries := strings.Join([]string{lib, filepath.Join(lib, "llama"), filepath.Join(lib, "openblas-openmp")}, ":")
	server := filepath.Join(dir, "usr", "bin", "llama-server")
	command := []string{loaders[0], "--library-path", libraries, server}
	return Engine{Kind: LlamaCpp, Command: command, Dir: backends[0]}, nil
}

// match globs below dir, whose own name may hold any character.
func match(dir, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a bad pattern
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}
