package reward

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/words"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/stat/stats"
)

// A Command is a grader that is a program of the user's. One process is started for the first reply, and kept.
// It reads a line of JSON for each reply, and writes one with the score. Its first fault is that of every later reply.
type Command struct {
	Line     string        // for sh
	Patience time.Duration // for one reply

	mu     sync.Mutex // is held for an exchange, and guards the rest
	cmd    *exec.Cmd
	in     *os.File
	out    *os.File
	lines  *bufio.Reader
	stderr tail
	err    error
	broken bool // err is the program's fault, and no interruption
}

const (
	longestLine = 1 << 20
	// leaving is how long the program has to finish its work once the run is over.
	leaving = 2 * time.Second
)

// A commandInput is the line that the program reads.
type commandInput struct {
	ID       string         `json:"id"`
	Question string         `json:"question"`
	Choices  []string       `json:"choices,omitempty"`
	Gold     *string        `json:"gold"`
	Reply    string         `json:"reply"`
	Fields   map[string]any `json:"fields"`
}

// Grade implements [Grader].
func (c *Command) Grade(ctx context.Context, _ model.Backend, s Submission) (Mark, error) {
	p := s.Problem
	input := commandInput{ID: p.ID, Question: p.Question, Choices: p.Choices, Reply: s.visible(), Fields: p.Fields}
	if p.Answer != "" {
		input.Gold = &p.Answer
	}
	if p.Fields == nil {
		input.Fields = map[string]any{}
	}
	line, err := json.Marshal(input)
	if err != nil {
		return Mark{}, fmt.Errorf("its fields cannot go to the grader: %w", err)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if err := cmp.Or(c.err, context.Cause(ctx)); err != nil {
		return Mark{}, err
	}
	if c.cmd == nil {
		if err := c.start(); err != nil {
			return Mark{}, fmt.Errorf("the grader could not be started: %w", err)
		}
	}
	score, fault := c.exchange(ctx, append(line, '\n'))
	if fault != nil {
		c.fail(fault, context.Cause(ctx))
	}
	return s.scored(score), c.err
}

func (c *Command) start() error {
	stdin, in, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	out, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, in.Close())
	}
	defer stdout.Close()

	cmd := exec.Command("/bin/sh", "-c", c.Line)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &c.stderr
	cmd.Env = append(os.Environ(), "PYTHONUNBUFFERED=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that it outlasts a Ctrl-C, and its children end with it
	cmd.WaitDelay = leaving
	if err := cmd.Start(); err != nil {
		return errors.Join(err, in.Close(), out.Close())
	}
	c.cmd, c.in, c.out, c.lines = cmd, in, out, bufio.NewReaderSize(out, longestLine)
	return nil
}

func (c *Command) allow(d time.Duration) {
	deadline := time.Now().Add(d)
	_, _ = c.in.SetDeadline(deadline), c.out.SetDeadline(deadline) // only a closed pipe takes none
}

func (c *Command) exchange(ctx context.Context, input []byte) (float64, error) {
	c.allow(c.Patience)
	defer context.AfterFunc(ctx, func() { c.allow(leaving) })()
	_, _ = c.in.Write(input) // if the program does not take it, reading tells why
	line, err := c.lines.ReadSlice('\n')
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return 0, notice.Mark(fmt.Errorf("wrote no whole line in %v; flush its output after each, or raise --timeout",
			c.Patience), err)
	case len(line) == 0:
		return 0, io.EOF
	}
	var output struct{ Score any }
	_ = json.Unmarshal(line, &output) // a bad line has no score
	switch score := output.Score.(type) {
	case bool:
		return stats.OneIf(score), nil
	case float64:
		if score >= 0 && score <= 1 {
			return score, nil
		}
	}
	return 0, fmt.Errorf(`wrote %#q, and not a line such as {"score": 1}, with a score from 0 to 1`,
		words.Excerpt(string(line)))
}

// fail ends the process after a fault. interruption is nil unless the run was ending already.
func (c *Command) fail(fault, interruption error) {
	ended := errors.Is(fault, io.EOF)
	state := c.stop()
	if interruption != nil && errors.Is(fault, os.ErrDeadlineExceeded) {
		c.err = interruption
		return
	}
	if ended {
		fault = fmt.Errorf("ended before it had scored every reply (%v)", state)
	}
	message := "the grader " + fault.Error()
	if said := strings.TrimSpace(strings.ToValidUTF8(string(c.stderr), "")); said != "" {
		message += ". Its last words were:\n" + said
	}
	c.err, c.broken = errors.New(message), true
}

// stop ends the process and its children.
func (c *Command) stop() *os.ProcessState {
	_ = c.in.Close()
	kill := func() { _ = syscall.Kill(-c.cmd.Process.Pid, syscall.SIGKILL) } // they may be gone
	timer := time.AfterFunc(leaving, kill)
	_ = c.cmd.Wait() // the state tells how it ended
	timer.Stop()
	kill()
	_ = c.out.Close()
	return c.cmd.ProcessState
}

// Close ends the program, and reports any fault of its own. That includes scores that it wrote beyond one for each
// reply, since others were then taken for the wrong replies'. A nil Command has nothing to close.
func (c *Command) Close() error {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cmd != nil && c.err == nil {
		c.allow(leaving)
		_ = c.in.Close()
		rest, _ := io.ReadAll(io.LimitReader(c.lines, longestLine)) // it need not end by itself
		if bytes.Contains(rest, []byte(`"score"`)) {
			c.fail(errors.New("wrote more scores than there were replies; it must write one line for each"), nil)
		} else {
			c.stop()
			c.err = errors.New("the grader has been closed")
		}
	}
	if c.broken {
		return c.err
	}
	return nil
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 2000
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-kept):]
	return len(data), nil
}
