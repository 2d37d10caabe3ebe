package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
)

// unpackChromium needs no root: apt keeps its own state, and downloads only what the system lacks.
const unpackChromium = `set -e
mkdir -p apt/lists/partial apt/archives/partial
printf '#clear APT::Update; #clear DPkg; Debug::NoLocking "true"; Dir::State::lists "%s/apt/lists"; Dir::Cache "%s/apt"; Dir::Log "%s/apt";\n' "$PWD" "$PWD" "$PWD" >apt/conf
apt-get -c apt/conf update || true # another source may be down
apt-get -c apt/conf install --yes --download-only --no-install-recommends chromium fonts-dejavu-core
for package in apt/archives/*.deb; do dpkg-deb --extract "$package" .; done
echo "<fontconfig><dir>$PWD/usr/share/fonts</dir><dir>/usr/share/fonts</dir><cachedir>$PWD/fonts</cachedir></fontconfig>" >fonts.conf
rm -r apt
touch unpacked`

// chromium is the one on PATH. If there is none, it is Debian's, kept in the user's cache, or elsewhere rod's download.
func chromium(t *testing.T) *launcher.Launcher {
	t.Helper()
	if path, found := launcher.LookPath(); found {
		return launcher.New().Bin(path).NoSandbox(os.Geteuid() == 0)
	} else if release, _ := os.ReadFile("/etc/os-release"); !strings.Contains(string(release), "\nID=debian\n") {
		return launcher.New().NoSandbox(os.Geteuid() == 0)
	}
	dir := filepath.Join(must(os.UserCacheDir()), "salamander-ci", "chromium")
	if _, err := os.Stat(filepath.Join(dir, "unpacked")); err != nil {
		os.MkdirAll(dir, 0o755)
		cmd := exec.Command("sh", "-c", unpackChromium)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("unpacking Debian's Chromium: %v: %s", err, output)
		}
	}
	var libraries []string
	for _, pattern := range []string{"lib/*-linux-*", "usr/lib/*-linux-*", "usr/lib/*-linux-*/pulseaudio"} {
		libraries = append(libraries, must(filepath.Glob(filepath.Join(dir, pattern)))...)
	}
	// The sandbox's helper works only if root installed it. The browser sees our own pages alone.
	return launcher.New().Bin(filepath.Join(dir, "usr/lib/chromium/chromium")).NoSandbox(true).
		Env(append(os.Environ(), "LD_LIBRARY_PATH="+strings.Join(libraries, ":"), "FONTCONFIG_FILE="+filepath.Join(dir, "fonts.conf"))...)
}

func newBrowser(t *testing.T) *rod.Browser {
	t.Helper()
	l := chromium(t).Leakless(false).Set("disable-quic").Set("disable-component-update").Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	url, err := l.Launch()
	if err != nil {
		t.Fatalf("%v\nInstall Chromium or Chrome, and put it on PATH.", err)
	}
	b := rod.New().ControlURL(url).MustConnect()
	t.Cleanup(func() {
		b.Close()
		l.Cleanup()
	})
	return b
}
