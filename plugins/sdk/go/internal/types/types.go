// Package types has the WIT types that the generated bindings share.
package types

// Unit stands for a result that carries nothing.
type Unit struct{}

// The tags of an [Option].
const (
	OptionNone uint8 = iota
	OptionSome
)

// Option is a value that may be missing.
type Option[T any] struct {
	tag   uint8
	value T
}

// None is a missing value.
func None[T any]() Option[T] { return Option[T]{} }

// Some is a value that is there.
func Some[T any](value T) Option[T] { return Option[T]{OptionSome, value} }

// Tag is [OptionNone] or [OptionSome].
func (o Option[T]) Tag() uint8 { return o.tag }

// Some is the value, or the zero value if it is missing.
func (o Option[T]) Some() T { return o.value }

// Get returns the value, and whether it is there.
func (o Option[T]) Get() (T, bool) { return o.value, o.tag == OptionSome }

// The tags of a [Result].
const (
	ResultOk uint8 = iota
	ResultErr
)

// Result is a value or an error.
type Result[T, E any] struct {
	tag   uint8
	value T
	err   E
}

// Ok is a success.
func Ok[T, E any](value T) Result[T, E] { return Result[T, E]{tag: ResultOk, value: value} }

// Err is a failure.
func Err[T, E any](err E) Result[T, E] { return Result[T, E]{tag: ResultErr, err: err} }

// Tag is [ResultOk] or [ResultErr].
func (r Result[T, E]) Tag() uint8 { return r.tag }

// Ok is the value of a success.
func (r Result[T, E]) Ok() T { return r.value }

// Err is the error of a failure.
func (r Result[T, E]) Err() E { return r.err }
