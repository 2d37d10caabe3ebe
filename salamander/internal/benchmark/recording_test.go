package benchmark

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/store"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/sample"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/accuracy"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/study/attribute"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/testenv"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/catalogue"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"
	"github.com/salamander-cot/gonb-salamander/salamander/local"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// sixShots is a prompt with nothing planted in it.
const sixShots = "gsm8k:train:1,2,3,4,5,6"

var concurrency = flag.Int("concurrency", 192, "requests in flight on the recording server")

// recordingLab asks the server at SALAMANDER_URL, or else starts the recording server.
// It has the usual cache, so a recording can be stopped and started again.
func recordingLab(b *testing.B, model string) salamander.Lab {
	if !*record {
		b.Skip("takes hours, and needs -record")
	}
	lab := salamander.Lab{URL: os.Getenv("SALAMANDER_URL"), Concurrency: *concurrency, Timeout: time.Hour}
	if lab.URL == "" {
		lab.URL, _ = testenv.ServeRecording(b, model)
	}
	return lab
}

// cappedLab is a recordingLab with a cap on replies. Some of the small model's replies never end,
// and with more room each would hold up its round for minutes.
func cappedLab(b *testing.B) salamander.Lab {
	lab := recordingLab(b, localModel)
	lab.MaxTokens = 512
	return lab
}

// keep writes what a recording found to a folder of testdata.
func keep(b *testing.B, folder, name string, found any) {
	if err := files.Write(filepath.Join("testdata", folder, name+".json"), append(must(result.Marshal(found, " ")), '\n')); err != nil {
		b.Fatal(err)
	}
}

// printProgress prints a line a minute.
func printProgress(name string) func(salamander.Progress) {
	var last time.Time
	return func(p salamander.Progress) {
		if time.Since(last) > time.Minute {
			last = time.Now()
			fmt.Printf("%s %s: %s, %d of about %d\n", last.Format(time.TimeOnly), name, p.Step, p.Done, p.Total)
		}
	}
}

// verdicts puts some prompts to all of some problems as attribute would, and returns a column for each prompt.
func verdicts(b *testing.B, lab salamander.Lab, rows []dataset.Problem, trials ...run.Trial) []accuracy.Column {
	ctx, home := b.Context(), must(lab.HomeDir())
	file := must(store.Open(ctx, store.PathIn(home, notice.Ignore)))
	defer file.Close()
	config := endpoint.Config{URL: lab.URL, APIKey: lab.APIKey, Timeout: time.Hour}
	conn := connection.New(connection.Settings{Config: config, Home: home, Concurrency: lab.Concurrency, Warn: notice.Ignore}, file)
	defer conn.Close()
	decoding := result.Decoding{MaxTokens: lab.MaxTokens, Absent: attribute.StandIn}
	m := must(run.New().Connect(ctx, conn, file, run.Settings{Decoding: decoding, Timeout: time.Hour}))

	var sheets []*accuracy.Sheet
	for _, t := range trials {
		sheets = append(sheets, accuracy.NewSheet(t))
	}
	problems := must(sample.Data{Rows: rows}.Take(sample.Window{Limit: len(rows)}, notice.Ignore)).Problems
	_, columns, err := accuracy.Measure(ctx, m, "Checking", problems, sheets...)
	if err != nil {
		b.Fatal(err)
	}
	return columns
}

// spread returns n rows of a data set, evenly spaced.
func spread(b *testing.B, data string, n int) (rows []dataset.Problem) {
	all := must(catalogue.Catalogue{Warn: notice.Ignore}.Problems(b.Context(), data))
	for k := range n {
		rows = append(rows, all[k*len(all)/n])
	}
	return rows
}

// BenchmarkRecordingServer times the six-shot prompt on MultiArith, on the stock local server and on the recording
// server. Each first answers eight other problems, so that all its slots hold the prompt. The local server's batch is
// full with eight, so it gets only every sixth problem.
func BenchmarkRecordingServer(b *testing.B) {
	whole := accuracy.Trial(must(result.PromptOf(must(salamander.Lab{}.LoadDemo(b.Context(), sixShots, nil)))))
	rate := func(name string, lab salamander.Lab, problems int) float64 {
		lab.Home, lab.MaxTokens = b.TempDir(), 256
		verdicts(b, lab, spread(b, "svamp", 8), whole)
		rows, start := spread(b, "multiarith", problems), time.Now()
		column := verdicts(b, lab, rows, whole)[0]
		perSecond := float64(len(column)) / time.Since(start).Seconds()
		b.Logf("%s: %.2f requests a second, %.0f%% right", name, perSecond, 100*column.Accuracy().Value)
		return perSecond
	}
	server := must(local.Start(b.Context(), &local.Options{Model: localModel, Engine: "llama.cpp"}))
	stock := rate("local server", salamander.Lab{URL: server.URL, APIKey: server.APIKey}, 32)
	server.Close()
	url, _ := testenv.ServeRecording(b, localModel)
	b.ReportMetric(rate("recording server", salamander.Lab{URL: url, Concurrency: *concurrency}, 192)/stock, "recording/local-speed")
}
