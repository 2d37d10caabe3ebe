package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
)

// releaseTag is the build that the tests run on, as Debian packages it.
const releaseTag = "b11669"

// releaseURL lists the release's files, each with the digest that was recorded when its makers uploaded it.
var releaseURL = "https://api.github.com/repos/ggml-org/llama.cpp/releases/tags/" + releaseTag

type asset struct {
	Name   string `json:"name"`
	URL    string `json:"browser_download_url"`
	Digest string `json:"digest"`
}

// archive names the machine's file in a release. The Vulkan build has the CPU's code too, and a Mac's uses Metal.
func (m machine) archive() string {
	system := "ubuntu"
	if m.system == "darwin" {
		system = "macos"
	} else if m.gpu {
		system += "-vulkan"
	}
	return fmt.Sprintf("llama-%s-bin-%s-%s.tar.gz", releaseTag, system, strings.Replace(m.processor, "amd64", "x64", 1))
}

// installRelease unpacks llama.cpp's own build into dir. Downloads are kept beside it until they are whole.
func (m machine) installRelease(ctx context.Context, dir string) error {
	downloads := dir + ".parts"
	list, archive := filepath.Join(downloads, "release.json"), filepath.Join(downloads, m.archive())
	if err := files.Download(ctx, releaseURL, list, "", nil); err != nil {
		return err
	}
	data, err := os.ReadFile(list)
	var release struct {
		Assets []asset `json:"assets"`
	}
	if err := errors.Join(err, json.Unmarshal(data, &release)); err != nil {
		return fmt.Errorf("reading the list of its files: %w", err)
	}
	i := slices.IndexFunc(release.Assets, func(a asset) bool { return a.Name == m.archive() })
	if i < 0 {
		return fmt.Errorf("it has no %s", m.archive())
	}
	sum, _ := strings.CutPrefix(release.Assets[i].Digest, "sha256:")
	if sum == "" {
		return fmt.Errorf("it gives no digest to check %s against", m.archive())
	}
	if err := files.Download(ctx, release.Assets[i].URL, archive, sum, nil); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	_, err = RunProgram(ctx, nil, "tar", "-xzf", archive, "-C", dir, "--strip-components=1", "--no-same-owner")
	return errors.Join(err, os.RemoveAll(downloads))
}
