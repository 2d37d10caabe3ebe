package view

// A HeatMap colours a grid of values.
type HeatMap struct {
	Rows, Columns []string
	Axis          string       // names the columns
	Cells         [][]HeatCell // by row
	Largest       float64      // the colours run from −Largest to Largest
	Key           Key
	Numbered      bool     // each cell shows its value
	Replies       *Replies // what a click on a cell shows, if anything
}

// A HeatCell is left blank if its value is NaN.
type HeatCell struct {
	Value float64
	Tip   string // shown on hover
	// MayBeNoise says that its sign has not been shown.
	MayBeNoise bool
}

// Strength is the value that sets the cell's colour. What may be noise is faded.
func (c HeatCell) Strength() float64 {
	const faded = 0.15
	if c.MayBeNoise {
		return faded * c.Value
	}
	return c.Value
}

// Opacity is that of the strongest colour. It leaves numbers readable.
func (h HeatMap) Opacity() float64 {
	if h.Numbered {
		return BehindText
	}
	return 1
}

// Replies stand behind a heat map's cells. The script of the live charts reads them as JSON.
type Replies struct {
	Rows    []string        `json:"expressions"`
	Columns []ColumnReplies `json:"problems"`
}

// ColumnReplies are the replies of one column, each of which may serve several rows.
type ColumnReplies struct {
	Title     string     `json:"title"`
	Contrasts []Contrast `json:"contrasts"` // by row
	Replies   []Reply    `json:"replies"`
}

// A Contrast has the indices of the replies with a row's text, and without it.
type Contrast struct {
	With    int `json:"with"`
	Without int `json:"without"`
}

// A Reply is a model's text, and a line on how it did.
type Reply struct {
	Summary string `json:"summary"`
	Text    string `json:"text"`
}
