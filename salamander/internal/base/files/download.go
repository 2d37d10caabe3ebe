package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/gofrs/flock"
)

// A download may take any time, but not this long without progress.
const stallLimit = 5 * time.Minute

// Download stores what address serves at path if its SHA-256 is sum. With no sum it uses the one that the
// model hub announces, if any. A transfer that was cut goes on from where it stopped, also in a later call.
// It calls progress, which may be nil, with the bytes done and expected.
func Download(ctx context.Context, address, path, sum string, progress func(done, total int64)) error {
	u, err := url.Parse(address)
	if err != nil { // its text would repeat a mirror's password
		return errors.New("the address to download from is not a URL")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(path), ".download.lock")) // two runs must not add to one partial file
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	d := download{address: address, partial: path + ".partial", sum: sum, progress: progress}
	_, err = backoff.Retry(ctx, func() (struct{}, error) { return struct{}{}, d.try(ctx) },
		backoff.WithMaxTries(5), backoff.WithMaxElapsedTime(0))
	if err != nil {
		return fmt.Errorf("downloading %s: %w", u.Redacted(), err)
	}
	return os.Rename(d.partial, path)
}

type download struct {
	address, partial, sum string
	progress              func(done, total int64)
}

// try completes the partial file and checks it. It marks the errors that another try would not mend as permanent.
func (d download) try(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("the transfer stalled")) })
	defer stall.Stop()
	response, from, err := d.request(ctx)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	f, err := os.OpenFile(d.partial, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return backoff.Permanent(err)
	}
	defer f.Close()
	err = f.Truncate(from)
	for done := from; err == nil; stall.Reset(stallLimit) {
		var n int64
		n, err = io.CopyN(f, response.Body, 1<<18)
		if done += n; d.progress != nil {
			d.progress(done, from+response.ContentLength)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	return cmp.Or(f.Sync(), d.check(cmp.Or(d.sum, announcedSum(response)), from > 0))
}

// request asks for what the partial file lacks, and returns the offset that the response starts at.
func (d download) request(ctx context.Context) (_ *http.Response, from int64, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.address, nil)
	if err != nil {
		return nil, 0, backoff.Permanent(err)
	}
	if have, err := os.Stat(d.partial); err == nil && have.Size() > 0 {
		from = have.Size() - 1 // a range is never empty, even if the file is whole
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := (&http.Client{Transport: hubTransport{}}).Do(request)
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return nil, 0, backoff.Permanent(dns)
	}
	switch {
	case err != nil:
		return nil, 0, err
	case response.StatusCode == http.StatusOK:
		return response, 0, nil
	case response.StatusCode == http.StatusPartialContent:
		return response, from, nil
	}
	response.Body.Close()
	return nil, 0, d.refusal(response)
}

// waitAsked finds the seconds in a Retry-After header, or in the hub's RateLimit.
var waitAsked = regexp.MustCompile(`(?:^|;\s*t=)(\d+)\b`)

func (d download) refusal(r *http.Response) error {
	err := errors.New(r.Status)
	wait := waitAsked.FindStringSubmatch(cmp.Or(r.Header.Get("Retry-After"), r.Header.Get("RateLimit")))
	switch {
	case r.StatusCode == http.StatusRequestedRangeNotSatisfiable: // the file has become shorter
		return errors.Join(err, os.Remove(d.partial))
	case r.StatusCode == http.StatusTooManyRequests && wait != nil:
		seconds, _ := strconv.Atoi(wait[1])
		if err = fmt.Errorf("%w: %w", err, backoff.RetryAfter(seconds)); float64(seconds) <= stallLimit.Seconds() {
			return err
		}
	case r.StatusCode == http.StatusTooManyRequests, r.StatusCode >= 500:
		return err
	}
	return backoff.Permanent(err)
}

// check removes a wrong file. Pieces may be of two versions, so a resumed one that no sum vouches for is fetched anew.
func (d download) check(sum string, resumed bool) error {
	got, err := SHA256(d.partial)
	if err != nil || got == sum || sum == "" && !resumed {
		return err
	}
	err = errors.Join(fmt.Errorf("its SHA-256 is %s, not %s", got, cmp.Or(sum, "known")), os.Remove(d.partial))
	if resumed {
		return err
	}
	return backoff.Permanent(err)
}

// SHA256 returns a file's digest in hexadecimal.
func SHA256(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
