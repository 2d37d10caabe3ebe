package salamander

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/kballard/go-shellquote"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/run/reward"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/answer"
	"github.com/salamander-cot/gonb-salamander/salamander/result"
)

// hasGrader reports whether replies are scored by the user's command or judge, which take any gold.
func (l Lab) hasGrader() bool {
	l, _ = l.withUse()
	return l.Grader != "" || l.Judge != ""
}

func (l Lab) checkGrading() error {
	switch {
	case l.Grader != "" && l.Judge != "":
		return option.Bad("--grader and --judge both score replies; give one")
	case l.Judge == "" && l.Grader == "" && l.JudgeURL+l.JudgeModel != "":
		return option.Bad("--judge-url and --judge-model need --judge, a file with the judge's prompt")
	case l.hasGrader() && l.grading() != answer.Rules{}:
		return option.Bad("--answer-field and --tolerance are for the built-in grader, not for --grader or --judge")
	case l.JudgeURL != "":
		if err := checkURL(l.JudgeURL); err != nil {
			return reward.OfJudge(err)
		}
	}
	return l.grading().Check()
}

// readyGrader checks the user's grader against the session's problems. It starts nothing.
func (s *session) readyGrader() error {
	l := &s.lab
	switch {
	case l.Grader != "":
		if l.command == nil {
			s.command = &reward.Command{Line: l.Grader, Patience: cmp.Or(l.Timeout, time.Minute)}
			l.command = s.command
		}
		s.grading = run.Grading{Grader: l.command, Record: describeCommand(l.Grader)}
	case l.Judge != "":
		template, err := files.ReadText(l.Judge)
		if err != nil {
			return fmt.Errorf("--judge: %w", err)
		}
		template = strings.TrimSpace(template)
		judge, err := reward.NewJudge(template, s.asking.Problems)
		if err != nil {
			return fmt.Errorf("--judge %s: %w", l.Judge, err)
		}
		record := result.Grader{Name: "--judge " + shellquote.Join(filepath.Base(l.Judge)), Hash: hashOf(template)}
		s.grading = run.Grading{Grader: judge, Record: record}
	}
	return nil
}

// describeCommand names only a command's program and script, since the rest may hold a key.
// Its script is the first text file that it names.
func describeCommand(line string) result.Grader {
	const longestScript = 1 << 20
	parts, _ := shellquote.Split(line) // a shell may take what this does not
	var shown []string
	var script []byte
	for _, word := range parts {
		if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() && info.Size() < longestScript {
			script, _ = os.ReadFile(word) // the command itself will say if it needs to read it
		}
		if !utf8.Valid(script) {
			script = nil
		}
		if script != nil || shown == nil && !strings.Contains(word, "=") {
			shown = append(shown, filepath.Base(word))
		}
		if script != nil {
			break
		}
	}
	return result.Grader{Name: "--grader " + shellquote.Join(strings.Join(shown, " ")), Hash: hashOf(line, string(script))}
}

func hashOf(texts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

// connectJudge hands the run the judge's model, if the Lab has a judge. The session is open.
func (s *session) connectJudge(ctx context.Context) error {
	judge, isJudged := s.grading.Grader.(*reward.Judge)
	if !isJudged {
		return nil
	}
	l := s.lab
	if l.planner != nil && l.planner.then != nil { // a batch has the model's requests alone
		s.grading.Grader = reward.Func(func(reward.Submission) (float64, error) { return 0, nil })
		return nil
	}
	settings := l.connectionSettings(s.Warn, s.Progress)
	settings.Config, settings.Like, settings.API = l.judgeConfig(), model.Request{}, ""
	if settings.URL != l.URL {
		settings.Model, settings.CacheTag, settings.Build = "", "", ""
	}
	settings.Model = cmp.Or(l.JudgeModel, settings.Model)
	asking := run.Settings{Offline: l.Offline, Retries: l.Retries, Timeout: l.Timeout}
	m, err := s.Connect(ctx, s.dial(settings), s.file, asking)
	if err != nil {
		return reward.OfJudge(err)
	}
	judge.Base, judge.Model, s.grading.Judge = m.Prompter.Base, m.Prompter.Model, m
	at, record := m.Endpoint(), &s.grading.Record
	record.Name += " --judge-model " + shellquote.Join(at.Model)
	record.Hash = hashOf(record.Hash, at.Identity)
	return nil
}
