package salamander

import (
	"cmp"
	"maps"
	"os"
	"reflect"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/files"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notebook"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/option"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/connection"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/endpoint"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/text/prompt"
)

// Values of [Lab.ShotsAs].
const (
	asText  = "text"
	asTurns = "turns"
)

// resolve checks the settings and fills in those that need no server.
func (l Lab) resolve() (Lab, error) {
	if err := l.checkRanges(); err != nil {
		return l, err
	}
	l.API = option.WithoutAuto(l.API)
	l.Reasoning = option.WithoutAuto(l.Reasoning)
	l.ShotsAs = cmp.Or(l.ShotsAs, asText)
	if l.ShotsAs == asTurns || l.Reasoning != "" {
		if l.API == endpoint.Completions {
			return l, option.Bad("--shots-as turns and --reasoning need the chat API, not --api completions")
		}
		l.API = endpoint.Chat
	}
	l.Timeout = cmp.Or(l.Timeout, 10*time.Minute)
	l.Retries = max(0, cmp.Or(l.Retries, 6))

	l = l.withNotebookEndpoint()
	l.URL = cmp.Or(l.URL, os.Getenv("SALAMANDER_URL"), os.Getenv("OPENAI_BASE_URL"), connection.LocalURL)
	l.Model = cmp.Or(l.Model, os.Getenv("SALAMANDER_MODEL"))
	var noHome error
	l.Home, noHome = files.Home(l.Home)
	return l, cmp.Or(checkURL(l.URL), noHome)
}

// following returns the Lab with the settings of its notebook, and then of the demos' own files,
// where it has none itself. A study has one way to ask, so the demos must agree.
func (l Lab) following(demos []*Demo, warn notice.Warn) (Lab, error) {
	if err := l.checkUse(); err != nil {
		return l, err
	}
	l, use := l.withUse(demos...)
	use.Announce()
	if len(demos) == 0 {
		return l, nil
	}
	followed := l.followingOne(demos[0])
	for _, d := range demos[1:] {
		other := l.followingOne(d)
		sameLimits := other.MaxTokens == followed.MaxTokens && other.Temperature == followed.Temperature
		if !sameLimits || other.ShotsAs != followed.ShotsAs || !reflect.DeepEqual(other.ExtraBody, followed.ExtraBody) {
			return l, option.Bad("the files of %s and %s ask for different requests; "+
				"give --shots-as, --max-tokens, --temperature or --reasoning for all", demos[0].Name, d.Name)
		}
	}
	if l.ShotsAs == "" && l.API == endpoint.Completions && demos[0].Messages != nil {
		warn("chat-as-text", "--api completions takes no messages, so the chat prompt was sent as one text, "+
			"as with --shots-as text. Leave that flag out to send its own turns.")
	}
	return followed, nil
}

func (l Lab) followingOne(d *Demo) Lab {
	own := prompt.Settings(orDefault(d.Settings))
	l.MaxTokens = cmp.Or(l.MaxTokens, own.MaxTokens)
	if l.IgnoreUse || notebook.Default("temperature") == "" { // else a 0 was meant
		l.Temperature = cmp.Or(l.Temperature, own.Temperature)
	}
	if d.Messages != nil && l.API != endpoint.Completions {
		l.ShotsAs = cmp.Or(l.ShotsAs, asTurns)
	}
	if fields := own.OfTemplate(); len(fields) > 0 && option.WithoutAuto(l.Reasoning) == "" {
		maps.Copy(fields, l.ExtraBody)
		l.ExtraBody = fields
	}
	return l
}

func (l Lab) checkRanges() error {
	if err := l.checkUse(); err != nil {
		return err
	}
	l, _ = l.withUse() // its price may be the one that MaxCost needs
	return cmp.Or(
		option.OneOf("--api", l.API, option.Auto, endpoint.Chat, endpoint.Completions),
		option.OneOf("--shots-as", l.ShotsAs, asText, asTurns),
		option.OneOf("--absent", l.Absent, prompt.StandIns...),
		option.OneOf("--reasoning", l.Reasoning, option.Auto, "off", "on", "minimal", "low", "medium", "high", "xhigh"),
		option.NotNegative("--temperature", l.Temperature),
		option.NotNegative("--max-tokens", l.MaxTokens),
		option.NotNegative("--concurrency", l.Concurrency),
		option.NotNegative("--timeout", l.Timeout),
		checkExtraBody(l.ExtraBody),
		l.checkGrading(),
		l.checkCaps(),
	)
}

// connectionSettings is for a Lab that has been resolved.
func (l Lab) connectionSettings(warn notice.Warn, report notice.Listener) connection.Settings {
	like := model.Request{Temperature: l.Temperature, Reasoning: l.Reasoning}
	if len(l.ExtraBody) > 0 {
		like.Extra = l.ExtraBody
	}
	return connection.Settings{
		Config:      l.endpointConfig(),
		Model:       l.Model,
		API:         l.API,
		Concurrency: l.Concurrency,
		Home:        l.Home,
		CacheTag:    l.CacheTag,
		Build:       l.Build,
		Offline:     l.Offline,
		Like:        like,
		Warn:        warn,
		Progress:    report,
	}
}

func (l Lab) listener() notice.Listener {
	if l.Progress == nil {
		return nil
	}
	return notice.OneAtATime(func(r notice.Progress) { l.Progress(Progress(r)) })
}
