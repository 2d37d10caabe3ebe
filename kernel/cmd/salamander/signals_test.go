package main

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/salamander-cot/gonb-salamander/salamander"
	"github.com/salamander-cot/gonb-salamander/salamander/salamandertest"
)

func TestSignalsWaitForTheRequestsInFlight(t *testing.T) {
	for name, c := range map[string]struct {
		first        os.Signal
		again        bool
		code, stored int
	}{
		"one interrupt":  {os.Interrupt, false, 130, 4},
		"two interrupts": {os.Interrupt, true, 130, 0},
		"SIGTERM":        {syscall.SIGTERM, false, 3, 4},
	} {
		full, answer := make(chan struct{}), make(chan struct{})
		server := salamandertest.NewServer(salamandertest.Model{
			Problems: must(salamander.Lab{}.LoadProblems(t.Context(), "starter")).Rows,
			Intercept: func(_ http.ResponseWriter, r *http.Request, n int) bool {
				if n == 4 {
					close(full)
				}
				select {
				case <-answer:
				case <-r.Context().Done():
				}
				return false
			},
		})
		defer server.Close()
		home := t.TempDir()
		cmd := exec.Command(binary, "attribute", "starter:demos:12", "--estimator", "auto", "--reward", "confidence", "--concurrency", "4", "--price", "1,1", "--url", server.URL)
		cmd.Env = append(os.Environ(), "SALAMANDER_HOME="+home)
		lines := bufio.NewScanner(must(cmd.StderrPipe()))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		<-full
		cmd.Process.Signal(c.first)
		said := ""
		for lines.Scan() {
			said += lines.Text() + "\n"
			switch {
			case !strings.HasPrefix(lines.Text(), "Waiting for 4 requests"):
			case c.again:
				cmd.Process.Signal(os.Interrupt)
			default:
				close(answer)
			}
		}
		cmd.Wait()
		stored := must(salamander.Lab{Home: home}.Cache(t.Context())).Replies
		if cmd.ProcessState.ExitCode() != c.code || stored != c.stored || server.Requests() != 4 ||
			!strings.Contains(said, "sent 4 requests") || !strings.Contains(said, " spent") {
			t.Errorf("%s: %v, with %d of %d replies stored:\n%s", name, cmd.ProcessState, stored, server.Requests(), said)
		}
	}
}
