package salamander

// takesAnyGold reports whether the Lab's grader can use a gold that is any text, or none.
func (l Lab) takesAnyGold() bool { return false }
