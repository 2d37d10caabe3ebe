package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A download may take any time, but not this long without progress.
const stallLimit = 5 * time.Minute

// Download stores what address serves at path if its SHA-256 is sum. With no sum it uses the one that a
// model hub announces, if any. It calls progress, which may be nil, with the bytes done and expected.
func Download(ctx context.Context, address, path, sum string, progress func(done, total int64)) error {
	u, err := url.Parse(address)
	if err != nil { // its text would repeat a mirror's password
		return errors.New("the address to download from is not a URL")
	}
	_, err = backoff.Retry(ctx, func() (struct{}, error) {
		return struct{}{}, download(ctx, address, path, sum, progress)
	}, backoff.WithMaxTries(3), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return fmt.Errorf("downloading %s: %w", u.Redacted(), err)
	}
	return nil
}

// download is one try. It marks the errors that another would not mend as permanent.
func download(ctx context.Context, address, path, sum string, progress func(done, total int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("the transfer stalled")) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	response, err := http.DefaultClient.Do(request)
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return backoff.Permanent(dns)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= 500 {
		return errors.New(response.Status)
	}
	if response.StatusCode != http.StatusOK {
		return backoff.Permanent(errors.New(response.Status))
	}
	sum = cmp.Or(sum, announcedSum(response))
	return Create(path, func(w io.Writer) error {
		hash := sha256.New()
		var done int64
		for {
			n, err := io.CopyN(io.MultiWriter(w, hash), response.Body, 1<<18)
			stall.Reset(stallLimit)
			done += n
			if progress != nil {
				progress(done, response.ContentLength)
			}
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return err
			}
		}
		if got := hex.EncodeToString(hash.Sum(nil)); sum != "" && got != sum {
			return backoff.Permanent(fmt.Errorf("its SHA-256 is %s, not %s", got, sum))
		}
		return nil
	})
}

// announcedSum finds the SHA-256 that a model hub gives for a large file, in the redirect that leads to it.
func announcedSum(r *http.Response) string {
	for ; r != nil; r = r.Request.Response {
		if sum := strings.Trim(r.Header.Get("X-Linked-Etag"), `"`); len(sum) == 2*sha256.Size {
			return sum
		}
	}
	return ""
}
