package tenter

// Routes each WIT export to the author's function. wit_exports.go calls these by name.

import (
	"encoding/json"
	"fmt"
	"runtime/debug"
	"strings"

	wit "tenter/internal/imports/tenter_plugin_types"
	"tenter/internal/runtime"
	"tenter/internal/types"
)

// answer runs the author's code. A panic prints its stack, and is then an error like any other.
func answer[T any](run func() (T, error)) (result types.Result[T, string]) {
	runtime.Collecting(func() {
		defer func() {
			if cause := recover(); cause != nil {
				debug.PrintStack()
				result = types.Err[T](valid(fmt.Sprint("panic: ", cause)))
			}
		}()
		if value, err := run(); err != nil {
			result = types.Err[T](valid(err.Error()))
		} else {
			result = types.Ok[T, string](value)
		}
	})
	return result
}

func judge[V interface{ lower() W }, W any](run func() ([]V, error)) types.Result[[]W, string] {
	return answer(func() (lowered []W, err error) {
		verdicts, err := run()
		for _, verdict := range verdicts {
			lowered = append(lowered, verdict.lower())
		}
		return lowered, err
	})
}

func notify(run func() error) types.Result[types.Unit, string] {
	return answer(func() (types.Unit, error) { return types.Unit{}, run() })
}

// valid makes UTF-8, which is all that the host takes, of a string that may hold any bytes.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func export_describe() string {
	if registered == nil {
		panic("call tenter.Register from an init function; main is never run")
	}
	return string(must(json.Marshal(registered.manifest())))
}

func export_init(settings string) types.Result[types.Unit, string] {
	return notify(func() error { return registered.Init([]byte(settings)) })
}

func export_pre_tool_use(call wit.ToolCall) types.Result[[]wit.CallVerdict, string] {
	return judge(func() ([]Verdict, error) { return registered.PreToolUse.Judge(liftCall(call)) })
}

func export_post_tool_use(call wit.ToolCall, failed bool) types.Result[[]wit.OutputVerdict, string] {
	return judge(func() ([]OutputVerdict, error) {
		return registered.PostToolUse.Judge(liftCall(call), Output{failed})
	})
}

func export_stop(continuations uint32) types.Result[[]wit.Ruling, string] {
	return judge(func() ([]Objection, error) { return registered.Stop(Stop{int(continuations)}) })
}

func export_subagent_stop(continuations uint32) types.Result[[]wit.Ruling, string] {
	return judge(func() ([]Objection, error) { return registered.SubagentStop(Stop{int(continuations)}) })
}

func export_prompt_submit() types.Result[[]wit.Ruling, string] {
	return judge(func() ([]Objection, error) { return registered.PromptSubmit(eventText()) })
}

func export_session_start(source string) types.Result[types.Unit, string] {
	return notify(func() error { return registered.SessionStart(source) })
}

func export_session_end(reason string) types.Result[types.Unit, string] {
	return notify(func() error { return registered.SessionEnd(reason) })
}

func export_tools(name, arguments string) types.Result[string, string] {
	return answer(func() (string, error) {
		for _, tool := range registered.Tools {
			if tool.Name == name {
				result, err := tool.Run([]byte(arguments))
				return valid(result), err
			}
		}
		return "", fmt.Errorf("the plugin has no tool called %s", name)
	})
}
