package verbs

import "github.com/salamander-cot/gonb-salamander/salamander"

type batchVerb struct {
	Attribute batchAttributeVerb `cmd:"" help:"Write the requests that attribute is missing." brief:"data,url,model,budget,limit,price,file-tokens,out,json"`
	Evaluate  batchEvaluateVerb  `cmd:"" help:"Write the requests that evaluate is missing." brief:"data,url,model,limit,price,file-tokens,out,json"`
	Read      batchReadVerb      `cmd:"" help:"Store the replies that a batch gave."`
}

// batchInputs are a study's inputs, less the flags that only a live run has a use for.
type batchInputs struct {
	demoArg
	dataFlag
	sampleFlags
	modelFlags
	promptFlags
	gradingFlags // they decide what a gold may be
	priceFlag
	FileTokens int `group:"Output" placeholder:"N" help:"The most tokens in a file, to fit the limit of a queue."`

	Out  string `group:"Output" placeholder:"FILE" default:"salamander-batch.jsonl" help:"The file of requests to write."`
	JSON bool   `group:"Output" help:"Print the files and the plan as JSON."`
}

func (in batchInputs) check() error { return checkWritable(in.Out) }

// A batchStudy calls the study whose missing requests are to be written.
type batchStudy func(salamander.Lab, *salamander.Demo, salamander.Problems) (salamander.Result, error)

func (in batchInputs) write(c *call, study batchStudy) error {
	flags := labFlags{modelFlags: in.modelFlags, promptFlags: in.promptFlags, priceFlag: in.priceFlag}
	flags.gradingFlags = in.gradingFlags
	lab, demo, problems, err := openInputs(c, flags, in.demoArg, in.problems)
	if err != nil {
		return err
	}
	// `vllm run-batch` has no URL, and the model's name is then no local model's.
	lab.Offline = lab.Offline || lab.IsLocal()
	b, err := lab.WriteBatch(in.Out, in.FileTokens, func(lab salamander.Lab) (salamander.Result, error) {
		return study(lab, demo, problems)
	})
	if err != nil {
		return err
	}
	return outputFlags{JSON: in.JSON}.emit(c, b)
}

type batchAttributeVerb struct {
	batchInputs
	methodFlags
}

func (v *batchAttributeVerb) Run(c *call) error {
	return v.write(c, func(lab salamander.Lab, d *salamander.Demo, p salamander.Problems) (salamander.Result, error) {
		return lab.Attribute(c.ctx, d, p, v.options(v.sampleFlags))
	})
}

type batchEvaluateVerb struct{ batchInputs }

func (v *batchEvaluateVerb) Run(c *call) error {
	return v.write(c, func(lab salamander.Lab, d *salamander.Demo, p salamander.Problems) (salamander.Result, error) {
		return lab.Evaluate(c.ctx, d, p, v.evaluateOptions())
	})
}

type batchReadVerb struct {
	Files []string `arg:"" help:"The batch's output files, and its error files too."`
	JSON  bool     `help:"Print the counts as JSON."`
}

func (v *batchReadVerb) Run(c *call) error {
	t, err := plainLab.ReadBatch(c.ctx, v.Files...)
	return outputFlags{JSON: v.JSON}.transferred(c, t, err)
}
