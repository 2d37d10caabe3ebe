// Package source embeds this module, so that an installed binary can give Go cells the library without a checkout.
// Only the kernel imports it.
package source

import "embed"

// Module is the module's path.
const Module = "github.com/salamander-cot/gonb-salamander"

// Files holds the module's definition, its public packages and the notebooks with their recorded results.
//
//go:embed go.mod go.sum LICENSE internal salamander plots notebooks/*.ipynb notebooks/results
var Files embed.FS
