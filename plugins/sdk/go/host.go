package tenter

import (
	"cmp"
	"errors"
	"fmt"

	host "tenter/internal/imports/tenter_plugin_host"
	http "tenter/internal/imports/tenter_plugin_http"
	programs "tenter/internal/imports/tenter_plugin_programs"
	"tenter/internal/runtime"
	"tenter/internal/types"
)

// Settings decodes the plugin's settings table, which the host has checked against its schema.
func Settings[T any]() (T, error) {
	return decode[T]("the settings", []byte(runtime.Import(host.Settings)))
}

// RuleEnabled is false if the operator has switched this rule off.
func RuleEnabled(rule string) bool { return host.RuleEnabled(rule) }

// AddContext tells the model something, whatever the verdict.
func AddContext(text string) { host.AddContext(valid(text)) }

// Log writes a line for the plugin's author, formatted as by [fmt.Printf]. The model never sees it.
func Log(format string, values ...any) { host.Log(valid(fmt.Sprintf(format, values...))) }

// OwnFolders are Tenter's own folders and its program, for guards that protect them.
func OwnFolders() []string { return runtime.Import(host.OwnFolders) }

// Exit has a program's exit Code, its Output and its Errors.
type Exit = programs.Exit

// Run runs a granted program in the project's root, with no shell. Any exit code is a success.
func Run(arguments []string, input string) (Exit, error) {
	return attempt(func() types.Result[Exit, string] { return programs.Run(arguments, input) })
}

// Request is an HTTP request.
type Request struct {
	// Method is GET if it is left out.
	Method  string
	URL     string
	Headers []Header
	Body    []byte
}

// Header has a Name and a Value.
type Header = http.Header

// Response has a Status, Headers and a Body.
type Response = http.Response

// Send sends a request to a granted host. Any status is a success; redirects are not followed.
func Send(request Request) (Response, error) {
	return attempt(func() types.Result[Response, string] {
		method := cmp.Or(request.Method, "GET")
		return http.Send(http.Request{Method: method, Url: request.URL, Headers: request.Headers, Body: request.Body})
	})
}

// attempt calls a function of the host that can fail.
func attempt[T any](call func() types.Result[T, string]) (T, error) {
	result := runtime.Import(call)
	if result.Tag() == types.ResultErr {
		return result.Ok(), errors.New(result.Err())
	}
	return result.Ok(), nil
}
