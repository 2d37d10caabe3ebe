// Salamander tells which calculations in a few-shot maths prompt help a language model.
package main

import (
	"context"
	"os"

	"github.com/salamander-cot/gonb-salamander/kernel/internal/verbs"
)

func main() {
	os.Exit(verbs.Run(verbs.WithSignals(context.Background()), os.Args[1:], os.Stdout, os.Stderr))
}
