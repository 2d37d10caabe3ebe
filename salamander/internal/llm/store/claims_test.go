package store

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestAClaimEndsWithItsProcess(t *testing.T) {
	const variable = "SALAMANDER_TEST_CLAIM"
	key, other := Key{8: 1}, Key{8: 2}
	if path := os.Getenv(variable); path != "" {
		claims := openClaims(path)
		defer claims.file.Close()
		fmt.Println(claims.Claim(key))
		io.Copy(io.Discard, os.Stdin)
		return
	}
	path := filepath.Join(t.TempDir(), "cache.db")
	holder := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name())
	holder.Env = append(os.Environ(), variable+"="+path)
	holder.StdinPipe()
	output, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Fatal(err)
	}
	said, _ := bufio.NewReader(output).ReadString('\n')

	ours, third := openClaims(path), openClaims(path)
	if said != "true\n" || ours.Claim(key) || !ours.Claim(other) {
		t.Errorf("the holder said %q, and its claim does not stand, or not alone", said)
	}
	holder.Process.Kill()
	holder.Wait()
	if !ours.Claim(key) || third.Claim(key) {
		t.Error("the claim did not pass to one run")
	}
	ours.Release(key)
	if !third.Claim(key) {
		t.Error("the claim was not released")
	}
}
