package view

import "github.com/salamander-cot/gonb-salamander/internal/latex"

// A Formula is LaTeX in a text.
type Formula = latex.Formula

// Formulas finds the LaTeX in a text.
func Formulas(text string) []Formula { return latex.Formulas(text) }
