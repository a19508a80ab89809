// Package tenter is for writing a Tenter plugin in Go.
//
// A plugin is a main package that calls [Register] from its init function. A hook that returns an
// error or panics has failed; a tool's error goes to the model.
//
// Files, variables and the clock are reached through the standard library, as far as they are
// granted. Paths must be absolute. For HTTP use [Send], since net/http has no sockets here.
package tenter

import (
	"encoding/json"
	"fmt"
)

// Plugin says what a plugin is, handles and wants. Only the name is required.
type Plugin struct {
	// Name is what operators know it by: lower-case letters, digits, - and _.
	Name        string
	Version     string
	Description string
	Rules       []Rule
	Tools       []Tool
	// Settings is the JSON Schema that its settings must fit.
	Settings string
	Wants    Wants

	// Init takes the settings at the start of every call. See [WithSettings].
	Init        func(settings json.RawMessage) error
	PreToolUse  PreToolUse
	PostToolUse PostToolUse
	// Stop judges whether the model may end its turn.
	Stop func(Stop) ([]Objection, error)
	// SubagentStop judges whether a subagent may end its turn.
	SubagentStop func(Stop) ([]Objection, error)
	// PromptSubmit judges a person's prompt.
	PromptSubmit func(prompt string) ([]Objection, error)
	// SessionStart runs when a session begins, with the agent's word for why, such as "startup".
	SessionStart func(source string) error
	// SessionEnd runs when a session ends, with the agent's word for why.
	SessionEnd func(reason string) error
}

// Rule is something that verdicts name, and that an operator can switch off.
type Rule struct {
	ID string `json:"id"`
	// Description is one line on what it stops.
	Description string `json:"description"`
}

// PreToolUse judges tool calls before they run: those that fit either list, or all without one.
type PreToolUse struct {
	Kinds []Kind `json:"kinds,omitempty"`
	// Tools are an agent's own tool names. One that ends in * is a prefix.
	Tools []string `json:"tools,omitempty"`
	// Mentions narrows those to the calls whose input holds one of these texts.
	Mentions []string `json:"mentions,omitempty"`
	// Judge returns a verdict for each rule that applies. None is a pass.
	Judge func(Call) ([]Verdict, error) `json:"-"`
}

// PostToolUse judges tools' outputs before the model sees them. It matches as [PreToolUse] does.
type PostToolUse struct {
	Kinds    []Kind                                      `json:"kinds,omitempty"`
	Tools    []string                                    `json:"tools,omitempty"`
	Mentions []string                                    `json:"mentions,omitempty"`
	Judge    func(Call, Output) ([]OutputVerdict, error) `json:"-"`
}

// Tool is a tool for the model.
type Tool struct {
	Name string
	// Description tells the model what it does and when to use it.
	Description string
	// Schema is the JSON Schema of its arguments. The host checks them before Run.
	Schema string
	// ReadOnly says that it changes nothing, so that it may run beside other calls.
	ReadOnly bool
	// Run returns the result. See [WithArguments].
	Run func(arguments json.RawMessage) (string, error)
}

// Wants lists the capabilities that a plugin asks for. It gets those that the operator grants.
type Wants struct {
	// Read has folders or globs to read, such as "{project}/data".
	Read []string `json:"read,omitempty"`
	// Write has folders or globs to read and write.
	Write []string `json:"write,omitempty"`
	// HTTP has the hosts for [Send].
	HTTP []string `json:"http,omitempty"`
	// Env has the environment variables to read.
	Env []string `json:"env,omitempty"`
	// Run has the argument patterns for [Run].
	Run      []string `json:"run,omitempty"`
	Verdicts []Power  `json:"verdicts,omitempty"`
}

// Power is a verdict that needs a grant, because it widens what happens.
type Power string

// The powers to give [Allow], [Rewrite] and [Replace].
const (
	MayAllow         Power = "allow"
	MayRewriteInput  Power = "rewrite-input"
	MayRewriteOutput Power = "rewrite-output"
)

var registered *Plugin

// Register makes this program a plugin. Call it once, from an init function.
func Register(plugin Plugin) {
	if registered != nil {
		panic("tenter.Register was called twice")
	}
	registered = &plugin
}

// WithArguments makes a [Tool.Run] that decodes its arguments into a T.
func WithArguments[T any](run func(T) (string, error)) func(json.RawMessage) (string, error) {
	return func(text json.RawMessage) (string, error) {
		arguments, err := decode[T]("the arguments", text)
		if err != nil {
			return "", err
		}
		return run(arguments)
	}
}

// WithSettings makes a [Plugin.Init] that decodes the settings into a T.
func WithSettings[T any](start func(T) error) func(json.RawMessage) error {
	return func(text json.RawMessage) error {
		settings, err := decode[T]("the settings", text)
		if err != nil {
			return err
		}
		return start(settings)
	}
}

func decode[T any](what string, text []byte) (value T, err error) {
	if err := json.Unmarshal(text, &value); err != nil {
		return value, fmt.Errorf("cannot decode %s: %w", what, err)
	}
	return value, nil
}

// manifest is what wit/manifest.schema.json describes.
func (p *Plugin) manifest() map[string]any {
	hooks := map[string]any{}
	handle := func(hook string, isSet bool, matcher any) {
		if isSet {
			hooks[hook] = matcher
		}
	}
	handle("pre-tool-use", p.PreToolUse.Judge != nil, p.PreToolUse)
	handle("post-tool-use", p.PostToolUse.Judge != nil, p.PostToolUse)
	handle("stop", p.Stop != nil, struct{}{})
	handle("subagent-stop", p.SubagentStop != nil, struct{}{})
	handle("prompt-submit", p.PromptSubmit != nil, struct{}{})
	handle("session-start", p.SessionStart != nil, struct{}{})
	handle("session-end", p.SessionEnd != nil, struct{}{})

	tools := []any{}
	for _, tool := range p.Tools {
		tools = append(tools, map[string]any{
			"name":        tool.Name,
			"description": tool.Description,
			"schema":      schema(tool.Name, tool.Schema),
			"read-only":   tool.ReadOnly,
		})
	}
	manifest := map[string]any{
		"name":        p.Name,
		"version":     p.Version,
		"description": p.Description,
		"hooks":       hooks,
		"rules":       append([]Rule{}, p.Rules...),
		"tools":       tools,
		"wants":       p.Wants,
		"init":        p.Init != nil,
	}
	if p.Settings != "" {
		manifest["settings"] = schema("the settings", p.Settings)
	}
	return manifest
}

func schema(owner, text string) json.RawMessage {
	return must(decode[json.RawMessage]("the schema of "+owner, []byte(text)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
