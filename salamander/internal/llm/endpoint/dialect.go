package endpoint

import (
	"context"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/base/notice"
	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// dialects lists every kind of server. One that no dialect recognises is of the kind [Other].
var dialects = []dialect{
	vLLM{},
	sgLang{},
	llamaCpp{},
	ollama{},
	other{},
}

// A dialect is how one kind of server departs from OpenAI's API.
// Each embeds [standard], and has its traits and only the methods in which it differs.
type dialect interface {
	traits() traits

	// recognises reports whether a server is of this kind. It is asked only if the models' owner does not tell.
	recognises(ctx context.Context, c *Client, models []listedModel) bool
	// checkLoaded fails while a server that lists its model cannot yet run it.
	checkLoaded(ctx context.Context, c *Client) error
	// describe adds to s what the server's own routes say of it and of the chosen model.
	describe(ctx context.Context, c *Client, s *Server, chosen listedModel) error
	// describeLoaded adds what the server says only once the model has answered.
	describeLoaded(ctx context.Context, c *Client, s *Server) error
	// warn gives the dialect's own warnings.
	warn(p Profile, warn notice.Warn)

	// generate gets the reply to a request that scores nothing, by posting what was made of it.
	generate(ctx context.Context, c *Client, p Profile, r model.Request, post request) (completion, error)
	// promptEnd returns at least the end of what the chat template makes of a request, or "" if the server cannot tell.
	promptEnd(ctx context.Context, c *Client, p Profile, r model.Request) (string, error)
	// replyIDs returns the tokens of a chat request's prompt, followed by those of the start of its reply.
	replyIDs(ctx context.Context, c *Client, p Profile, r model.Request) ([]int, error)
	// scorers are the ways in which the server may be able to score a given text, best first.
	scorers() []scorer
}

// traits are the plain facts about a kind of server.
type traits struct {
	kind  string // as stored in [Server.Kind]
	owner string // the owned_by of the models that it lists, if that tells its kind

	startInFlight, mostInFlight int // requests, if it does not say how many slots it has

	penaltyField     string // its name for the repetition penalty, if it takes one
	thinksByTemplate bool   // its chat template switches reasoning, and not reasoning_effort alone
	tempersLogprobs  bool   // a sampled token's log-probability is from after the temperature
	seedFlag         string // without this flag, it ignores a request's seed
	hasBuilds        bool   // its path does not tell its precision
	buildInReplies   bool   // system_fingerprint is its build
	batchesOnlyChat  bool   // its batch files cannot hold completions
	continuesChat    bool   // it has replyIDs, and takes them as a prompt
	templatesText    bool   // it puts even a prompt for completions in the chat template

	defaultTag    string // what it adds to a model's name that has no tag
	takesAnyName  bool   // it answers with its one model, whichever is asked for
	takesUnlisted bool   // it may serve models that it does not list
	namedByHost   bool   // nothing but its host tells one such server from another
	runsLocally   bool   // the managed local model can run on it
}

// dialect looks up the server's kind. One that is not known, as from a newer version's cache, is taken as standard.
func (s Server) dialect() dialect {
	for _, d := range dialects {
		if d.traits().kind == s.Kind {
			return d
		}
	}
	return standard{}
}

func (s Server) traits() traits { return s.dialect().traits() }

// standard is OpenAI's API, with nothing added.
type standard struct{}

func (standard) traits() traits { return traits{startInFlight: 16, mostInFlight: 1024} }

func (standard) recognises(context.Context, *Client, []listedModel) bool { return false }

func (standard) checkLoaded(context.Context, *Client) error { return nil }

func (standard) describe(context.Context, *Client, *Server, listedModel) error { return nil }

func (standard) describeLoaded(context.Context, *Client, *Server) error { return nil }

func (standard) warn(Profile, notice.Warn) {}

func (standard) generate(ctx context.Context, c *Client, _ Profile, _ model.Request, post request) (completion, error) {
	return c.complete(ctx, post)
}

func (standard) promptEnd(context.Context, *Client, Profile, model.Request) (string, error) {
	return "", nil
}

func (standard) replyIDs(context.Context, *Client, Profile, model.Request) ([]int, error) {
	return nil, errCannotContinueChat
}

func (standard) scorers() []scorer { return []scorer{{name: ByEcho, text: scoreTextByEcho}} }

// tokenising is OpenAI's API with the /tokenize and /detokenize that vLLM and SGLang share.
type tokenising struct{ standard }
