package plots

import (
	"github.com/salamander-cot/gonb-salamander/plots/internal/describe"
	"github.com/salamander-cot/gonb-salamander/plots/internal/page"
	"github.com/salamander-cot/gonb-salamander/salamander"
)

// WriteReport writes a result as one HTML file that needs no network, atomically.
// Its charts are live if ECharts is installed, and else still images.
// It holds the prompts, the settings and the examples that it shows, and no host or absolute path.
func WriteReport(path string, r salamander.Result) error {
	r = redacted(r, describe.Redaction{})
	d, err := documentOf(r)
	if err != nil {
		return err
	}
	report, err := describe.Report(d, whole(r))
	if err != nil {
		return err
	}
	library, _ := Library() // it is empty if ECharts is not installed
	html, err := page.Report(report, library, packedTemml())
	if err != nil {
		return err
	}
	return writeFile(path, []byte(html))
}
