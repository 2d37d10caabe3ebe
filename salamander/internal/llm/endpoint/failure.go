package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/salamander-cot/gonb-salamander/salamander/internal/llm/model"
)

// A Failure is a request that gave no reply. Its text holds no secret.
type Failure struct {
	Status  int // 0 if the server did not answer
	Message string
	// Incurable means that this prompt will always fail, while others need not.
	Incurable bool

	url         string
	fix         string // what the user can do about it
	passing     bool   // another attempt may work
	timedOut    bool
	unexplained bool // the prompt may be at fault, or the server
	unknownHost bool
	retryAfter  time.Duration // as the server asked
}

func (f *Failure) Error() string {
	text := fmt.Sprintf("%s: %s", f.url, f.Message)
	if f.Status >= http.StatusBadRequest {
		text = fmt.Sprintf("%s: HTTP %d: %s", f.url, f.Status, f.Message)
	}
	if f.fix == "" {
		return text
	}
	return strings.TrimRight(text, ".") + "; " + f.fix
}

// Is lets a failure match [model.ErrUnanswerable] or [model.ErrUnexplained].
func (f *Failure) Is(target error) bool {
	return f.Incurable && target == model.ErrUnanswerable || f.unexplained && target == model.ErrUnexplained
}

// isBusy reports a refusal that fewer requests at once may avoid.
func (f *Failure) isBusy() bool {
	return f.passing && slices.Contains(busyStatuses, f.Status)
}

// statusNoCapacity is Groq's answer while its flex tier is full.
const statusNoCapacity = 498

var busyStatuses = []int{
	http.StatusPaymentRequired, http.StatusTooManyRequests, statusNoCapacity, http.StatusServiceUnavailable,
}

// IsRefusal reports whether a server turned a request down, rather than failed at it.
func IsRefusal(err error) bool {
	f, ok := errors.AsType[*Failure](err)
	if !ok || f.passing {
		return false
	}
	switch f.Status {
	case http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusUnprocessableEntity, http.StatusNotImplemented:
		return true
	}
	return false
}

// isUnavailable reports whether a server is up and well, but does not offer what was asked for.
func isUnavailable(err error) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Status > 0 && f.Status < http.StatusInternalServerError
}

var (
	tooLong   = regexp.MustCompile(`(?i)context (?:size|length|window)|maximum context|too long|max_model_len`)
	incurable = regexp.MustCompile(
		`(?i)utf-?8|content[_ ](?:filter|management)|does not match the expected .*format|failed to parse input`)
	markup = regexp.MustCompile(`(?s)<(?:style|script).*?</(?:style|script)>|</?[a-zA-Z!][^>]*>`)
)

const shortenPrompt = "use fewer shots or a lower --max-tokens, or give the server a longer context"

// failure classifies a response that holds no reply. readErr says why, or is nil if the status does.
func (c *Client) failure(got response, readErr error) *Failure {
	message, namedStatus := explain(got.body, readErr)
	oneLine := strings.Join(strings.Fields(message), " ")
	f := &Failure{
		Status:     got.status,
		Message:    shorten(c.scrub(oneLine)),
		url:        c.URL(),
		retryAfter: retryAfter(got.header),
	}
	if f.Status < http.StatusBadRequest && namedStatus >= http.StatusBadRequest { // an error under HTTP 200
		f.Status = namedStatus
	}
	switch {
	case f.Status == http.StatusPaymentRequired && f.retryAfter > 0: // OpenRouter's budget for requests in flight
		f.passing = true
		f.fix = "lower --concurrency, or add credit to the account"
	case f.Status == statusNoCapacity:
		f.passing = true
	case bytes.Contains(got.body, []byte("insufficient_quota")), f.Status == http.StatusPaymentRequired:
		f.fix = "add credit to the account"
	case f.Status == http.StatusUnauthorized:
		f.fix = c.keyAdvice()
	case f.Status == http.StatusForbidden: // also OpenRouter's answer to a flagged prompt
		f.unexplained = true
		f.fix = "if every prompt gets this, " + c.keyAdvice()
	case strings.Contains(message, "only supported in v1/responses"):
		f.fix = "SalaMAnder does not speak the Responses API, so choose another --model"
	case f.Status == http.StatusNotFound:
		f.fix = "check --url, --model and --api"
	case f.Status == http.StatusTooManyRequests:
		f.passing = true
		f.fix = "the server is limiting the rate of requests"
	case tooLong.MatchString(message):
		f.Incurable = true
		f.fix = shortenPrompt
	case incurable.MatchString(message):
		f.Incurable = true
	default:
		f.passing = mayPass(f.Status)
		f.unexplained = slices.Contains(mayBlamePrompt, f.Status)
	}
	if advice, err := strconv.ParseBool(got.header.Get("X-Should-Retry")); err == nil { // OpenAI's own word
		f.passing = advice
	}
	return f
}

// mayBlamePrompt are the statuses that one prompt may get every time, while others are answered.
var mayBlamePrompt = []int{
	http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity,
	http.StatusInternalServerError, http.StatusBadGateway,
}

func mayPass(status int) bool {
	if status >= http.StatusInternalServerError {
		return status != http.StatusNotImplemented
	}
	return status < http.StatusBadRequest || status == http.StatusRequestTimeout || status == http.StatusConflict
}

// unreachable classifies a request that got no whole response.
func (c *Client) unreachable(err error) *Failure {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the wrapper repeats the URL with its query
	}
	f := &Failure{Message: c.scrub(err.Error()), url: c.URL(), unexplained: errors.Is(err, errTooLarge)}

	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	if badCertificate || errors.Is(err, errRedirect) || errors.Is(err, errTooLarge) {
		return f
	}
	if errors.Is(err, context.DeadlineExceeded) && !strings.Contains(f.Message, "dial") {
		f.passing = true
		f.timedOut = true
		f.Message = "no reply in time"
		f.fix = "raise --timeout or lower --concurrency"
		return f
	}
	lookUp, ok := errors.AsType[*net.DNSError](err)
	f.unknownHost = ok && lookUp.IsNotFound
	f.passing = !f.unknownHost
	f.fix = "check that the server is running and that --url is right"
	return f
}

// ErrorMessage returns what an error's body says.
func ErrorMessage(body []byte) string {
	message, _ := explain(body, nil)
	return shorten(message)
}

func shorten(message string) string { return fmt.Sprintf("%.400s", message) }

// explain returns an error body's message, and the status that it names, if any.
// A body that is no known form of error is quoted, after readErr if there is one.
func explain(body []byte, readErr error) (message string, status int) {
	var standard openai.ErrorResponse
	if json.Unmarshal(body, &standard) == nil && standard.Error != nil && standard.Error.Message != "" {
		status, _ = standard.Error.Code.(int)
		return standard.Error.Message + providerError(body), status
	}
	if message, status, ok := readOtherError(body); ok {
		return message, status
	}
	text := cmp.Or(strings.TrimSpace(markup.ReplaceAllString(string(body), " ")), "an empty body")
	if readErr != nil {
		return fmt.Sprintf("%v: %s", readErr, text), 0
	}
	return text, 0
}

// providerError is the cause that OpenRouter passes on, beside a message that says only that there was one.
func providerError(body []byte) string {
	var reply struct {
		Error struct{ Metadata struct{ Raw string } }
	}
	if json.Unmarshal(body, &reply) != nil || reply.Error.Metadata.Raw == "" {
		return ""
	}
	cause, _ := explain([]byte(reply.Error.Metadata.Raw), nil)
	return ": " + cause
}

// readOtherError reads the forms that are not OpenAI's: a bare string, flat fields, a detail, or one in a list.
func readOtherError(body []byte) (message string, status int, ok bool) {
	var reply struct {
		Error                 json.RawMessage
		Message, Detail, Code any
	}
	if json.Unmarshal(bytes.Trim(body, "[] \n"), &reply) != nil { // Gemini's is in a list
		return "", 0, false
	}
	if json.Unmarshal(reply.Error, &message) == nil && message != "" {
		return message, 0, true
	}
	_ = json.Unmarshal(reply.Error, &reply) // the nested form, if there is one, has the same fields
	code, _ := reply.Code.(float64)
	switch {
	case reply.Message != nil:
		return fmt.Sprint(reply.Message), int(code), true
	case reply.Detail != nil:
		return fmt.Sprint(reply.Detail), int(code), true
	}
	return "", 0, false
}

// retryAfter returns how long the server asks to be left alone, or 0.
func retryAfter(header http.Header) time.Duration {
	if wait := parseWait(header.Get("Retry-After-Ms"), time.Millisecond); wait > 0 {
		return wait
	}
	value := header.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(at))
	}
	return parseWait(value, time.Second)
}

// parseWait returns 0 for anything but a positive number.
func parseWait(number string, unit time.Duration) time.Duration {
	const most = 1e9 // so many seconds still fit a Duration
	if n, err := strconv.ParseFloat(number, 64); err == nil && n > 0 {
		return time.Duration(min(n, most) * float64(unit))
	}
	return 0
}
