package salamander

import "testing"

// LowerDefaultCap spares a test the sending of 20,000 requests.
func LowerDefaultCap(t *testing.T, requests int) {
	usual := defaultCap
	defaultCap = requests
	t.Cleanup(func() { defaultCap = usual })
}
