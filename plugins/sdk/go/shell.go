package tenter

import (
	shell "tenter/internal/imports/tenter_plugin_shell"
	"tenter/internal/runtime"
)

// Analyse says what shell text would run in the absolute directory cwd. For the call that is being
// judged, use [Call.Shell].
func Analyse(text, cwd string) Analysis {
	return runtime.Import(func() Analysis { return shell.AnalyseText(valid(text), valid(cwd)) })
}

// The parts of an analysis. wit/shell.wit describes each field.
type (
	// Analysis has the Commands that a text could run, and the Gaps that could not be followed.
	Analysis = shell.Analysis
	// Command is one program or builtin. Parent.Get() gives the index of its wrapper.
	Command = shell.Command
	// Word is an argument, a path or a piece of input, after expansion and without its quotes.
	Word = shell.Word
	// Assignment is an environment variable that the text sets for a command.
	Assignment = shell.Assignment
	// Redirect is a file that the shell opens for a command.
	Redirect = shell.Redirect
	// Stdin is where a command's input comes from. Its Tag says which of its methods applies.
	Stdin = shell.Input
	// Place is where a command runs. Its Tag says which of its methods applies.
	Place = shell.Place
	// WrittenFile is a file that an earlier command of the same text writes.
	WrittenFile = shell.WrittenFile
	// Gap is text that may run commands which are not listed.
	Gap = shell.Gap
)

// The values of Word.Kind.
const (
	WordLiteral = shell.WordKind_Literal
	WordGlob    = shell.WordKind_Glob
	WordUnknown = shell.WordKind_Unknown
)

// The values of Redirect.Mode.
const (
	RedirectRead   = shell.RedirectMode_Read
	RedirectWrite  = shell.RedirectMode_Write
	RedirectAppend = shell.RedirectMode_Append
)

// The values of Command.Stdin.Tag().
const (
	StdinInherited = shell.Input_Inherited
	StdinText      = shell.Input_Text
	StdinFile      = shell.Input_File
	StdinPipe      = shell.Input_Pipe
)

// The values of Command.Stdout.
const (
	StdoutInherited = shell.Output_Inherited
	StdoutPipe      = shell.Output_Pipe
	StdoutCaptured  = shell.Output_Captured
	StdoutFile      = shell.Output_File
)

// The values of Command.Place.Tag().
const (
	PlaceLocal     = shell.Place_Local
	PlaceRemote    = shell.Place_Remote
	PlaceContainer = shell.Place_Container
)

// The values of Gap.Kind.
const (
	GapSyntax      = shell.GapKind_Syntax
	GapLimit       = shell.GapKind_Limit
	GapUnknownCode = shell.GapKind_UnknownCode
)
