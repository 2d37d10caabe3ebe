package verbs

import "github.com/salamander-cot/gonb-salamander/kernel/internal/setup"

type installVerb struct {
	Remove bool `help:"Remove the kernel instead. Replies, results and tools stay."`
}

func (v *installVerb) Run(c *call) error {
	dir, err := setup.JupyterDataDir()
	if err != nil {
		return err
	}
	if v.Remove {
		if err := setup.RemoveKernel(dir); err != nil {
			return err
		}
		return c.screen.text("Removed the kernel salamander.\n")
	}
	if err := setup.InstallKernel(c.ctx, dir, c.screen.note); err != nil {
		return err
	}
	return c.screen.text("Installed the kernel salamander in " + dir + ". In Jupyter, choose SalaMAnder (Go).\n")
}

type labVerb struct {
	Dir       string `placeholder:"DIR" help:"The folder to open. Missing notebooks are copied there. Default: notebooks in SALAMANDER_HOME."`
	Port      uint16 `positive:"" placeholder:"8888" help:"The port to listen on, on loopback."`
	NoBrowser bool   `help:"Only print the address."`
}

func (v *labVerb) Run(c *call) error {
	if c.session != "" {
		return usage("this is a notebook already; run `salamander lab` in a shell")
	}
	return setup.Lab{Dir: v.Dir, Port: v.Port, NoBrowser: v.NoBrowser}.Open(c.ctx, c.screen.note)
}
