package setup

import (
	"os"
	"path/filepath"
)

// bundled returns the path of a file that a release archive carries, or "" if this program is from none.
func bundled(name string) string {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	path := filepath.Join(filepath.Dir(self), "bundle", name)
	if _, missing := os.Stat(path); err != nil || missing != nil {
		return ""
	}
	return path
}

// UseBundle lets the library find a release archive's micromamba, after the user's own, and its ECharts.
func UseBundle() error {
	dir := bundled("")
	if dir == "" {
		return nil
	}
	if script := bundled("echarts.min.js"); script != "" && os.Getenv("SALAMANDER_ECHARTS") == "" {
		if err := os.Setenv("SALAMANDER_ECHARTS", script); err != nil {
			return err
		}
	}
	return os.Setenv("PATH", os.Getenv("PATH")+string(filepath.ListSeparator)+dir)
}
