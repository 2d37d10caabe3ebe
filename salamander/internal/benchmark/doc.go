// Package benchmark measures the figures of docs/results.md. It has only benchmarks, and the data they replay.
// Each compares two ways within one run, and reports their ratio.
package benchmark
