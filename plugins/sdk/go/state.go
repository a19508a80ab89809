package tenter

import (
	"encoding/json"

	state "tenter/internal/imports/tenter_plugin_state"
	"tenter/internal/types"
)

// State is a bounded store of JSON values, private to the plugin. Nothing else outlives a call.
type State state.Scope

const (
	// SessionState is seen by calls in this session.
	SessionState = State(state.Scope_Session)
	// ProjectState is seen by every session in this project.
	ProjectState = State(state.Scope_Project)
)

type stored = types.Option[string]

// Get decodes the value under key into target, which it leaves alone if there is none.
func (s State) Get(key string, target any) (found bool, err error) {
	old, err := s.load(key, target)
	_, found = old.Get()
	return found, err
}

// Set stores value under key.
func (s State) Set(key string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.store(key, types.Some(string(text)))
}

// Delete removes key.
func (s State) Delete(key string) error { return s.store(key, types.None[string]()) }

// Update replaces the value under key atomically, and returns the new one. Without a value, change
// gets the zero value. It runs again if another call got there first.
func Update[T any](s State, key string, change func(T) T) (T, error) {
	for {
		var value T
		old, err := s.load(key, &value)
		if err != nil {
			return value, err
		}
		value = change(value)
		text, err := json.Marshal(value)
		if err != nil {
			return value, err
		}
		swapped, err := attempt(func() types.Result[bool, string] {
			return state.Swap(state.Scope(s), key, old, types.Some(string(text)))
		})
		if swapped || err != nil {
			return value, err
		}
	}
}

func (s State) load(key string, target any) (stored, error) {
	old, err := attempt(func() types.Result[stored, string] { return state.Get(state.Scope(s), key) })
	if text, found := old.Get(); found {
		err = json.Unmarshal([]byte(text), target)
	}
	return old, err
}

func (s State) store(key string, value stored) error {
	_, err := attempt(func() types.Result[types.Unit, string] { return state.Set(state.Scope(s), key, value) })
	return err
}
