// Package runtime manages the memory that crosses between Go and the host.
//
// The host hands over text by calling cabi_realloc, during which a component may not call the host.
// Go would, to read a clock. A collection reads both clocks, so the collector runs only during the
// author's code: it is off while an export takes its arguments, and around each call to the host.
// Growing the heap reads the monotonic clock, which the WASI adapter can hold still.
package runtime

import (
	"runtime"
	"runtime/debug"
	"sync"
	"unsafe"
)

const (
	collectorOff = -1
	wordSize     = 8
)

var (
	started bool
	// The setting that Go began with.
	usualPercent int
	// Changing the collector's setting can let another goroutine run.
	crossing sync.Mutex

	// The WASI adapter takes a page for its stack and one for its state, before Go has a heap.
	early     [2 << 16 / wordSize]uint64
	earlyUsed uintptr
)

func init() {
	usualPercent = debug.SetGCPercent(collectorOff)
	started = true
}

// Collecting runs the author's code, with the collector on.
func Collecting(run func()) {
	debug.SetGCPercent(usualPercent)
	defer debug.SetGCPercent(collectorOff)
	run()
}

// Import calls a function of the host, with the collector off.
func Import[T any](call func() T) T {
	crossing.Lock()
	defer crossing.Unlock()
	defer debug.SetGCPercent(debug.SetGCPercent(collectorOff))
	return call()
}

func words(size uintptr) uintptr { return max(1, (size+wordSize-1)/wordSize) }

// Words meet the strictest alignment that WIT has.
func allocate(size uintptr) unsafe.Pointer {
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, words(size))))
}

// Allocate returns memory that lasts until the pinner lets go of it.
func Allocate(pinner *runtime.Pinner, size, _ uintptr) unsafe.Pointer {
	memory := allocate(size)
	pinner.Pin(memory)
	return memory
}

// Unpin is called by the bindings when they have read an export's arguments. Those need no pins,
// since nothing is collected until Go values refer to them.
func Unpin() {}

//go:wasmimport wasi_snapshot_preview1 adapter_monotonic_clock_set_paused
func pauseClock(paused bool)

//go:wasmexport cabi_realloc
func reallocate(old unsafe.Pointer, oldSize, _, size uintptr) unsafe.Pointer {
	if !started {
		memory := early[earlyUsed:][:words(size)]
		earlyUsed += words(size)
		return unsafe.Pointer(&memory[0])
	}
	pauseClock(true)
	memory := allocate(size)
	pauseClock(false)
	copy(unsafe.Slice((*byte)(memory), size), unsafe.Slice((*byte)(old), oldSize))
	return memory
}
