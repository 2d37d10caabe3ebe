package result

// A Plan is what a study needs. Tokens and costs are for the missing requests, and for those that their replies
// lead to, such as one with a longer cap. They leave out the repeats of requests that fail.
type Plan struct {
	Header
	Study     string   `json:"study"`
	Endpoint  Endpoint `json:"endpoint"`
	Data      Sample   `json:"data"`
	Estimator string   `json:"estimator,omitempty"`
	Reward    string   `json:"reward,omitempty"`
	// Parts are an experiment's sizes, and Saved the evaluations in its saved per-demo results, which need no requests.
	Parts []PlanPart `json:"parts,omitempty"`
	Saved int        `json:"saved,omitempty"`
	// DetectableGain is the smallest gain in accuracy that a refinement's check would find four times in five,
	// if a quarter of the verdicts change.
	DetectableGain float64 `json:"detectable_gain,omitempty"`
	// That is also the smallest loss that it would rule out for a prompt that does as well. If it is more than MaxLoss,
	// ProblemsNeeded is the number of held-out problems that would do.
	MaxLoss        float64 `json:"max_loss,omitempty"`
	ProblemsNeeded int     `json:"problems_needed,omitempty"`
	// SmallestEffect is about the smallest mean value that an attribution would decide four times in five,
	// or 1 if none would be. Forecasts are the likely costs of settling every player on the data, from the start.
	// Both assume the usual noise of a reward from 0 to 1, and other rewards have neither.
	SmallestEffect float64    `json:"smallest_effect,omitempty"`
	Forecasts      []Forecast `json:"forecasts,omitempty"`
	// Within is the margin of a study that works in rounds. Missing is then a forecast.
	Within float64 `json:"within,omitempty"`

	Requests int `json:"requests"` // distinct ones, cached or not
	Cached   int `json:"cached"`
	Missing  int `json:"missing"`
	// These are estimates, from the cached replies if there are any. Completion tokens include reasoning tokens.
	// Costs are undefined without a Lab.Price.
	PromptTokens       int   `json:"prompt_tokens"`
	CachedPromptTokens int   `json:"cached_prompt_tokens,omitempty"` // of those
	CompletionTokens   int   `json:"completion_tokens"`
	ReasoningTokens    int   `json:"reasoning_tokens"`
	Cost               Float `json:"cost"`
	// Range is the forecast.
	Range PlanRange `json:"range"`

	// These are bounds. Capless says that the last two are not, since the replies have no cap or the server has billed
	// beyond it. MaxCost is then undefined.
	MostRequests        int   `json:"most_requests,omitempty"`
	MaxCompletionTokens int   `json:"max_completion_tokens"`
	MaxCost             Float `json:"max_cost"`
	Capless             bool  `json:"capless,omitempty"`
}

// A PlanRange has a range for each thing that a run takes.
type PlanRange struct {
	Requests         Range `json:"requests"`
	PromptTokens     Range `json:"prompt_tokens"`
	CompletionTokens Range `json:"completion_tokens"`
	Cost             Range `json:"cost,omitzero"`    // zero without a Lab.Price
	Seconds          Range `json:"seconds,omitzero"` // zero until a run has shown the server's rate
	// Forecasts has the evaluations of each of [Plan.Forecasts].
	Forecasts []Range `json:"forecasts,omitempty"`
}

// A Range holds the true number in nine runs of ten, or more.
type Range struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// A PlanPart is the demos of one data set and shot count.
type PlanPart struct {
	Data     string `json:"data"`
	Shots    int    `json:"shots,omitempty"`
	Demos    int    `json:"demos"`
	Problems int    `json:"problems"`
	HeldOut  int    `json:"held_out"`
}
