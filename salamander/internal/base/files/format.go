package files

import (
	"errors"
	"fmt"
)

// ErrNewerFormat marks what a later version stored.
var ErrNewerFormat = errors.New("upgrade SalaMAnder")

// CheckFormat refuses a stored format that is newer than the known one.
func CheckFormat(stored, known int) error {
	if stored > known {
		return fmt.Errorf("it has format %d, and this version reads up to format %d; %w",
			stored, known, ErrNewerFormat)
	}
	return nil
}
