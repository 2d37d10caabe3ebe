package demofile

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/nikolalohinski/gonja/v2/exec"
)

// The limits on a task's templates. Work is counted in bytes read or written.
const (
	mostSource = 64 << 10  // bytes of a template
	mostTokens = 2000      // of a template: its names, literals, operators and brackets
	mostValue  = 256 << 10 // bytes of any value in a template, and of its text
	mostDepth  = 100       // of lists and mappings in a value
	mostWork   = 32 << 20  // for all that a task reads and fills in

	stepWork = 64 // of any operation
	yamlWork = 8  // for each byte of an included file
	itemSize = 32 // of a list or a mapping, besides what the item holds
)

// errLimit matches the refusal of a template that could take any time or memory, whatever it is given.
var errLimit = errors.New("templates are limited")

var (
	errTooMuchWork = fmt.Errorf("%w, and the task takes too much work", errLimit)
	errLongValue   = fmt.Errorf("%w to values of %d KB", errLimit, mostValue>>10)
)

func notAllowed(kind, name string) error {
	return fmt.Errorf("%w, and cannot use the %s %.40q", errLimit, kind, name)
}

// A stop is what [abort] panics with.
type stop struct{ error }

// abort ends the filling in of a template. An error value would not do, since a template can test for one and go on.
func abort(err error) { panic(stop{err}) }

// A meter counts the work that a task has taken.
type meter struct{ work float64 }

// add counts work that is about to be done. A float cannot overflow.
func (m *meter) add(work float64) error {
	if m.work += max(0, work); m.work > mostWork {
		return errTooMuchWork
	}
	return nil
}

// spend is add, for use inside a template.
func (m *meter) spend(work float64) {
	if err := m.add(work); err != nil {
		abort(err)
	}
}

// admit counts a value that has been made or looked up, and returns it.
func (m *meter) admit(v *exec.Value) *exec.Value {
	size := sizeOf(v, 0)
	if size > mostValue {
		abort(errLongValue)
	}
	m.spend(stepWork + size)
	return v
}

// spendOnCall counts a filter or a method before it runs. At worst, it uses its arguments at each byte of its input.
func (m *meter) spendOnCall(in *exec.Value, args *exec.VarArgs) {
	const ownPasses = 4
	m.spend((1 + sizeOf(in, 0)) * (ownPasses + sizeOf(args.Args, 0) + sizeOf(args.KwArgs, 0) -
		float64(itemSize*len(args.Args))))
}

// sizeOf is about how many bytes a value takes. A part that it holds twice counts twice.
func sizeOf(value any, depth int) (size float64) {
	if depth > mostDepth {
		abort(fmt.Errorf("%w to values %d deep", errLimit, mostDepth))
	}
	switch v := value.(type) {
	case *exec.Value:
		if v == nil {
			return 0
		}
		return sizeOf(v.Interface(), depth)
	case *exec.Dict:
		return sizeOf(v.Pairs, depth)
	case *exec.Pair:
		return sizeOf(v.Key, depth) + sizeOf(v.Value, depth)
	}
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.String:
		return float64(v.Len())
	case reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			size += itemSize + sizeOf(item.Interface(), depth+1)
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			size += itemSize + sizeOf(key.Interface(), depth+1) + sizeOf(item.Interface(), depth+1)
		}
	case reflect.Func:
		abort(fmt.Errorf("%w, and cannot hold a function", errLimit))
	}
	return size
}
