package verbs

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/salamander-cot/gonb-salamander/salamander"
)

// Flags have no defaults here: a zero value is the library's default.

type modelFlags struct {
	URL         string   `group:"Endpoint" placeholder:"URL" help:"OpenAI-compatible base URL, or 'local'. Default: SALAMANDER_URL, OPENAI_BASE_URL, else local."`
	Model       string   `group:"Endpoint" placeholder:"NAME" help:"Model name. Default: SALAMANDER_MODEL, else the only one served."`
	API         string   `group:"Endpoint" choices:"auto,chat,completions" placeholder:"auto" help:"auto, chat or completions."`
	Header      []string `group:"Endpoint" sep:"none" placeholder:"'NAME: VALUE'" help:"An HTTP header to add. Repeatable. Keys go in SALAMANDER_API_KEY."`
	CacheTag    string   `group:"Endpoint" placeholder:"TAG" help:"Keep replies apart from others under the same model name."`
	Build       string   `group:"Endpoint" placeholder:"BUILD" help:"Share the stored replies of this build of vLLM or SGLang."`
	Offline     bool     `group:"Endpoint" help:"Use stored replies only, and no network."`
	Temperature float64  `group:"Request" placeholder:"0" help:"Sampling temperature. 0 is greedy."`
	Reasoning   string   `group:"Request" choices:"auto,off,on,minimal,low,medium,high,xhigh" placeholder:"auto" help:"auto, off, on, minimal, low, medium, high or xhigh."`
	ExtraBody   string   `group:"Request" placeholder:"JSON" help:"A JSON object of fields to add to each request."`
}

// cutHeader matches a header that lacks its value, because it was not quoted, and the word that follows.
var cutHeader = regexp.MustCompile(`(?i)\n--header[\n=][^\n]*(?::|bearer|basic)\n(?:(bearer|basic)\n)?([^-\n][^\n]*)`)

// repeatsHeader reports whether a message holds a word of an unquoted header, which is likely a key.
func repeatsHeader(args []string, message string) bool {
	for _, match := range cutHeader.FindAllStringSubmatch(strings.Join(args, "\n"), -1) {
		scheme, key := match[1], match[2]
		if strings.Contains(message, key) || scheme != "" && strings.Contains(message, scheme) {
			return true
		}
	}
	return false
}

func (f modelFlags) headers() (map[string]string, error) {
	headers := map[string]string{}
	for _, header := range f.Header {
		i := strings.IndexAny(header, ":=")
		if i <= 0 || strings.ContainsAny(header[:i], " \t") || strings.ContainsAny(header, "\r\n") {
			return nil, usage("--header must look like 'Name: value'") // its text may be a secret
		}
		headers[header[:i]] = strings.TrimSpace(header[i+1:])
	}
	return headers, nil
}

func (f modelFlags) extraBody() (map[string]any, error) {
	if f.ExtraBody == "" {
		return nil, nil
	}
	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(f.ExtraBody))
	decoder.UseNumber() // so that numbers are sent as they were written
	if !json.Valid([]byte(f.ExtraBody)) || decoder.Decode(&fields) != nil {
		return nil, usage(`--extra-body must be a JSON object, such as '{"top_k": 1}'`)
	}
	return fields, nil
}

type promptFlags struct {
	System    string `group:"Request" placeholder:"TEXT" help:"A system prompt."`
	ShotsAs   string `group:"Request" choices:"text,turns" placeholder:"text" help:"Send the shots as one text, or as chat turns. A chat prompt goes as its own turns by default."`
	Absent    string `group:"Method" choices:"delete,result,step,placeholder" placeholder:"WAY" help:"What stands in for an absent calculation: delete, result, placeholder, or step to drop its sentence. Default: result in attribute and with --within, else delete."`
	MaxTokens int    `group:"Request" positive:"" placeholder:"N" help:"A fixed cap on a reply. By default, one that is cut off gets more room."`
}

type gradingFlags struct {
	AnswerField string  `group:"Method" placeholder:"NAME" help:"Grade only this part of a reply: a JSON key or dotted path, an XML tag, a DSPy field or a line's label."`
	Tolerance   float64 `group:"Method" positive:"" placeholder:"0.01" help:"Accept a number within this share of the gold. By default only rounding is allowed for."`
	Grader      string  `group:"Method" placeholder:"COMMAND" help:"Score replies with this program. It reads a line of JSON for each, and writes one with a score from 0 to 1."`
	Judge       string  `group:"Method" placeholder:"FILE" help:"Score replies with a second model, whose prompt this is. Its last PASS or FAIL is the score."`
	JudgeURL    string  `group:"Method" placeholder:"URL" help:"The judge's server. Default: --url. Its key goes in SALAMANDER_JUDGE_API_KEY."`
	JudgeModel  string  `group:"Method" placeholder:"NAME" help:"The judge's model. Default: --model, or the only one that --judge-url serves."`
}

type patienceFlags struct {
	Concurrency int           `group:"Endpoint" positive:"" placeholder:"N" help:"Most requests in flight. By default it finds its own level."`
	Timeout     time.Duration `group:"Endpoint" positive:"" placeholder:"10m" help:"Time limit for one attempt."`
	Retries     *int          `group:"Endpoint" placeholder:"6" help:"How often to try a failed request again."`
}

// retries is the flag as the library takes it, where 0 means the default and -1 means none.
func (f patienceFlags) retries() (int, error) {
	if f.Retries == nil {
		return 0, nil
	}
	if *f.Retries < 0 {
		return 0, usage("--retries must be 0 or more")
	}
	return cmp.Or(*f.Retries, -1), nil
}

type priceFlag struct {
	Price string `group:"Spending" placeholder:"IN,OUT" help:"Dollars for a million prompt and completion tokens, and optionally cached prompt tokens."`
}

func (f priceFlag) price() (salamander.Price, error) {
	if f.Price == "" {
		return salamander.Price{}, nil
	}
	var dollars [3]float64
	parts := strings.Split(f.Price, ",")
	for i, part := range parts {
		value, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(part), "$"), 64)
		if err != nil || len(parts) < 2 || len(parts) > len(dollars) {
			return salamander.Price{}, usage(
				"--price is %q; it must look like 0.15,0.60, for a million prompt and completion tokens", f.Price)
		}
		dollars[i] = value
	}
	return salamander.Price{Prompt: dollars[0], Completion: dollars[1], CachedPrompt: dollars[2]}, nil
}

type capFlags struct {
	MaxRequests int           `group:"Spending" positive:"" placeholder:"N" help:"Send at most this many requests. On an endpoint, the default is 20000 unless another cap is given."`
	MaxTime     time.Duration `group:"Spending" positive:"" placeholder:"2h" help:"Stop after this long."`
	MaxCost     float64       `group:"Spending" positive:"" placeholder:"DOLLARS" help:"Spend no more than this, at --price."`
}

// plainLab is for verbs that ask no model. Like every verb's Lab, it leaves a notebook's defaults to the parser.
var plainLab = salamander.Lab{IgnoreUse: true}

type labFlags struct {
	modelFlags
	patienceFlags
	promptFlags
	gradingFlags
	priceFlag
	capFlags
}

func (f labFlags) lab(c *call) (salamander.Lab, error) {
	lab, err := f.quietLab()
	lab.Progress = c.screen.progress
	return lab, err
}

// quietLab gives each flag to the field of its name, which is where a Go cell looks for a notebook's default.
func (f labFlags) quietLab() (salamander.Lab, error) {
	lab := salamander.Lab{
		URL: f.URL, Model: f.Model, API: f.API, CacheTag: f.CacheTag, Build: f.Build, Offline: f.Offline,
		Temperature: f.Temperature, Reasoning: f.Reasoning,
		System: f.System, ShotsAs: f.ShotsAs, Absent: f.Absent, MaxTokens: f.MaxTokens,
		AnswerField: f.AnswerField, Tolerance: f.Tolerance,
		Grader: f.Grader, Judge: f.Judge, JudgeURL: f.JudgeURL, JudgeModel: f.JudgeModel,
		Concurrency: f.Concurrency, Timeout: f.Timeout,
		MaxRequests: f.MaxRequests, MaxTime: f.MaxTime, MaxCost: f.MaxCost,
		IgnoreUse: true,
	}
	var err error
	lab.Price, err = f.price()
	if err != nil {
		return lab, err
	}
	lab.Retries, err = f.retries()
	if err != nil {
		return lab, err
	}
	lab.Header, err = f.headers()
	if err != nil {
		return lab, err
	}
	lab.ExtraBody, err = f.extraBody()
	return lab, err
}

type demoArg struct {
	Demo string `arg:"" name:"prompt" help:"A file, a saved name, or rows such as gsm8k:train:1126 or starter:demos:11."`
	playersFlag
}

type playersFlag struct {
	Players string `choices:"auto,expressions,steps,shots,marked,rules,instruction,system" placeholder:"auto" help:"expressions, steps, shots, rules (of the instructions), marked (between [[ and ]]), or auto: marked if there are marks, else expressions, and in attribute the shots and rules too; in refine, those alone. Add ,rules ,instruction or ,system to make those play too."`
	Labels  string `placeholder:"Q,A" help:"The labels of a shot's question and answer. Default: those that repeat."`
}

func (a demoArg) load(c *call, lab salamander.Lab) (*salamander.Demo, error) {
	demo, err := lab.LoadDemo(c.ctx, a.Demo, &salamander.DemoOptions{Players: a.Players, Labels: a.Labels})
	if err == nil && demo.Settings != nil && c.has("temperature") { // a Lab takes 0 for a setting that was not given
		demo.Settings.Temperature = 0
	}
	return demo, err
}

type windowFlags struct {
	Limit int   `group:"Problems" positive:"" placeholder:"N" help:"How many problems to take from the shuffle. Default: all in a run that goes on until it is settled; else the scale's, or 50."`
	Skip  int   `group:"Problems" placeholder:"0" help:"How many to pass over first."`
	Seed  int64 `group:"Problems" placeholder:"0" help:"Seed of the shuffle and of every draw."`
}

type sampleFlags struct {
	windowFlags
	Shard string `group:"Problems" placeholder:"I/N" help:"Take only the i-th of n equal shares of the problems."`
}

func (s sampleFlags) evaluateOptions() *salamander.EvaluateOptions {
	return &salamander.EvaluateOptions{Limit: s.Limit, Skip: s.Skip, Seed: s.Seed, Shard: s.Shard}
}

type withinFlag struct {
	Within float64 `group:"Method" positive:"" placeholder:"0.1" help:"The smallest change in accuracy that matters. Halving it takes about four times the requests."`
}

type scaleFlag struct {
	Scale string `group:"Method" choices:"smoke,laptop,gpu,paper" placeholder:"NAME" help:"smoke, laptop, gpu or paper: the defaults of the sizes and the estimator."`
}

type rewardFlag struct {
	Reward string `group:"Method" placeholder:"NAME" help:"${rewards}. Default: correct in attribute, else auto."`
}

type estimatorFlags struct {
	Estimator string `group:"Method" placeholder:"auto" help:"${estimators}, or auto: exact if it fits the budget, else paired."`
	Samples   int    `group:"Method" positive:"" placeholder:"1" help:"The paper's m, for salama."`
	Budget    int    `group:"Method" positive:"" placeholder:"N" help:"Evaluations a problem. Default: the scale's; else 64, or 8 for choose."`
}

type methodFlags struct {
	scaleFlag
	rewardFlag
	estimatorFlags
	Lambda float64 `group:"Method" placeholder:"0" help:"Penalty of CoSP-λ. CoSP-0 and CoSP-1 are always given."`
}

func (m methodFlags) options(s sampleFlags) *salamander.AttributeOptions {
	return &salamander.AttributeOptions{
		Limit: s.Limit, Skip: s.Skip, Seed: s.Seed, Shard: s.Shard,
		Reward: m.Reward, Estimator: m.Estimator, Samples: m.Samples, Budget: m.Budget,
		Lambda: m.Lambda, Scale: m.Scale,
	}
}
