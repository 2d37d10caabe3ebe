// Salamander tells which calculations in a few-shot maths prompt help a language model.
package main

import (
	"context"
	"log"
	"os"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/proxy"
	"github.com/salamander-cot/gonb-salamander/kernel/internal/setup"
	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
)

func main() {
	log.SetPrefix("salamander: ")
	err := setup.UseBundle()
	// The first two are for Jupyter and the kernel to call. Some clients add arguments of their own.
	switch args := os.Args[1:]; {
	case err != nil:
	case len(args) >= 5 && args[0] == "kernel":
		err = proxy.Run(proxy.Config{Home: args[1], Source: args[2], GoDir: args[3], ConnectionFile: args[4]})
	case len(args) == 2 && args[0] == "magic":
		err = proxy.RunMagic(args[1], os.Stdout)
	default:
		os.Exit(verbs.Run(verbs.WithSignals(context.Background()), args, os.Stdout, os.Stderr))
	}
	if err != nil {
		log.Fatal(err)
	}
}
