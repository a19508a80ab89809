package tenter

import (
	"encoding/json"
	"strings"

	event "tenter/internal/imports/tenter_plugin_event"
	shell "tenter/internal/imports/tenter_plugin_shell"
	wit "tenter/internal/imports/tenter_plugin_types"
	"tenter/internal/runtime"
)

// Kind is what a tool does, whichever agent it belongs to and whatever it is called there.
type Kind string

// The kinds of tool.
const (
	KindShell    Kind = "shell"
	KindRead     Kind = "read"
	KindWrite    Kind = "write"
	KindSearch   Kind = "search"
	KindFetch    Kind = "fetch"
	KindMCP      Kind = "mcp"
	KindSubagent Kind = "subagent"
	KindOther    Kind = "other"
)

var kinds = [...]Kind{
	wit.ToolKind_Shell:    KindShell,
	wit.ToolKind_Read:     KindRead,
	wit.ToolKind_Write:    KindWrite,
	wit.ToolKind_Search:   KindSearch,
	wit.ToolKind_Fetch:    KindFetch,
	wit.ToolKind_Mcp:      KindMCP,
	wit.ToolKind_Subagent: KindSubagent,
	wit.ToolKind_Other:    KindOther,
}

// Call is a tool call. Each method fetches its part from the host.
type Call struct {
	// Name is the agent's own name for the tool.
	Name string
	Kind Kind
}

func liftCall(call wit.ToolCall) Call { return Call{call.Name, kinds[call.Kind]} }

// Input is the tool's input. Its numbers are [json.Number], so that a [Rewrite] keeps them exact.
func (c Call) Input() (input map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(c.InputJSON()))
	decoder.UseNumber()
	if err := decoder.Decode(&input); err != nil {
		panic(err)
	}
	return input
}

// InputJSON is the tool's input, as the JSON object that the agent sent.
func (Call) InputJSON() string { return runtime.Import(event.Input) }

// Command is the text of a shell call. It is empty for any other call.
func (Call) Command() string { return runtime.Import(event.Command).Some() }

// Shell is what a shell call would run. It is empty for any other call.
func (Call) Shell() Analysis { return runtime.Import(shell.Analyse) }

// Path is a file or folder that a call touches, as it is Named and with its links Resolved.
type Path = event.Path

// Paths are what a read, write or search touches. For a shell call, they are the words that lead
// through a link. For an MCP tool or an unknown one, the arguments that are named like paths.
func (Call) Paths() []Path { return runtime.Import(event.Paths) }

// Written is each piece of text that a write would put into a file.
func (Call) Written() []string { return runtime.Import(event.Written) }

// URL is what a fetch would fetch. It is empty for any other call.
func (Call) URL() string { return runtime.Import(event.Url).Some() }

// Output is what a tool call gave.
type Output struct {
	// Failed says whether the tool reported an error.
	Failed bool
}

// Text is what the model would be shown.
func (Output) Text() string { return eventText() }

// Stop is a model's wish to end its turn.
type Stop struct {
	// Continuations counts how often it has been sent back since the user's prompt.
	Continuations int
}

// LastMessage is what the model said last.
func (Stop) LastMessage() string { return eventText() }

func eventText() string { return runtime.Import(event.Text) }

// Session says where an event happens. All its paths are absolute.
type Session struct {
	ID string
	// Agent is "tenter", "claude-code", "codex", "gemini", "cursor" or "copilot".
	Agent string
	// Subagent is the subagent's id, if the event is a subagent's.
	Subagent string
	// Project is the project's root, fixed when the session started.
	Project string
	Cwd     string
	Home    string
	Temp    string
}

// CurrentSession is the session that the event or tool call belongs to.
func CurrentSession() Session {
	it := runtime.Import(event.Session)
	return Session{it.Id, it.Agent, it.Subagent.Some(), it.Project, it.Cwd, it.Home, it.Temp}
}
