// Package tables lets package salamander read xlsx workbooks and Parquet files, such as Hugging Face's.
// It is apart because it slows linking, and so every notebook cell. The command line and the magics have it already.
//
//	import _ "github.com/salamander-cot/gonb-salamander/salamander/tables"
package tables

import "github.com/salamander-cot/gonb-salamander/salamander/internal/text/dataset"

func init() { dataset.FromXLSX, dataset.FromParquet = fromXLSX, fromParquet }
