// Uses every hook and capability once. Each language has the same plugin, under the same cases.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"tenter"
)

const settingsSchema = `{
	"type": "object",
	"properties": { "banned": { "type": "string" }, "greeting": { "type": "string" } }
}`

const argumentsSchema = `{
	"type": "object",
	"properties": { "action": { "type": "string" }, "text": { "type": "string" } },
	"required": ["action", "text"]
}`

var rules = []tenter.Rule{
	{ID: "banned", Description: "The program that the settings ban"},
	{ID: "unclear", Description: "A command that cannot be followed"},
	{ID: "harmless", Description: "pwd needs no approval"},
	{ID: "quiet", Description: "make runs with -s"},
	{ID: "lock", Description: "A write to a lock file"},
	{ID: "plain-http", Description: "A fetch without TLS"},
	{ID: "failed", Description: "A command that failed"},
	{ID: "password", Description: "A password in an output"},
	{ID: "unfinished", Description: "A stop with work left"},
	{ID: "silent", Description: "A subagent with nothing to say"},
	{ID: "leak", Description: "A password in a prompt"},
}

type settings struct {
	Banned   string `json:"banned"`
	Greeting string `json:"greeting"`
}

type arguments struct {
	Action string `json:"action"`
	Text   string `json:"text"`
}

var banned string

func keep(given settings) error {
	banned = given.Banned
	return nil
}

func before(call tenter.Call) (verdicts []tenter.Verdict, err error) {
	shell := call.Shell()
	for _, command := range shell.Commands {
		if banned != "" && command.Program == banned {
			reason := fmt.Sprintf("%s is banned in %s.", banned, command.Cwd.Text)
			verdicts = append(verdicts, tenter.Deny("banned", reason))
		}
	}
	if len(shell.Gaps) > 0 {
		verdicts = append(verdicts, tenter.Ask("unclear", "This cannot be followed."))
	}
	switch call.Command() {
	case "pwd":
		verdicts = append(verdicts, tenter.Allow("harmless", "It changes nothing."))
	case "make":
		input := call.Input()
		input["command"] = "make -s"
		verdicts = append(verdicts, tenter.Rewrite("quiet", "Less output.", input))
	case "crash":
		panic("crashed on purpose")
	}
	for _, file := range call.Paths() {
		if path.Ext(file.Resolved) == ".lock" {
			verdicts = append(verdicts, tenter.Deny("lock", "Leave lock files to their tools."))
		}
	}
	for _, text := range call.Written() {
		if strings.Contains(text, "TODO") {
			tenter.AddContext("Finish each TODO.")
		}
	}
	if strings.HasPrefix(call.URL(), "http://") {
		verdicts = append(verdicts, tenter.Deny("plain-http", "Use https."))
	}
	return verdicts, nil
}

func after(call tenter.Call, output tenter.Output) ([]tenter.OutputVerdict, error) {
	if text := output.Text(); strings.Contains(text, "hunter2") && tenter.RuleEnabled("password") {
		masked := strings.ReplaceAll(text, "hunter2", "***")
		return []tenter.OutputVerdict{tenter.Replace("password", "Masked.", masked)}, nil
	}
	if output.Failed {
		return []tenter.OutputVerdict{tenter.Feedback("failed", call.Name+" failed.")}, nil
	}
	return nil, nil
}

func stop(stop tenter.Stop) ([]tenter.Objection, error) {
	if stop.Continuations == 0 && strings.Contains(stop.LastMessage(), "TODO") {
		return []tenter.Objection{{Rule: "unfinished", Reason: "Finish the work."}}, nil
	}
	return nil, nil
}

func subagentStop(stop tenter.Stop) ([]tenter.Objection, error) {
	if stop.LastMessage() == "" {
		return []tenter.Objection{{Rule: "silent", Reason: "Say what you found."}}, nil
	}
	return nil, nil
}

func prompt(prompt string) ([]tenter.Objection, error) {
	if strings.Contains(prompt, "hunter2") {
		return []tenter.Objection{{Rule: "leak", Reason: "That is a password."}}, nil
	}
	return nil, nil
}

func start(source string) error {
	tenter.Log("a session starts")
	tenter.AddContext(fmt.Sprintf("Session %s: %s.", tenter.CurrentSession().ID, source))
	return nil
}

func end(reason string) error {
	return errors.Join(tenter.SessionState.Delete("count"), tenter.ProjectState.Set("ended", reason))
}

func inProject(name string) string {
	return path.Join(tenter.CurrentSession().Project, name)
}

func act(given arguments) (string, error) {
	switch text := given.Text; given.Action {
	case "greet":
		current, err := tenter.Settings[settings]()
		return fmt.Sprintf("%s, %s!", cmp.Or(current.Greeting, "Hello"), text), err
	case "analyse":
		var programs []string
		for _, command := range tenter.Analyse(text, "/").Commands {
			programs = append(programs, command.Program)
		}
		return strings.Join(programs, " "), nil
	case "count":
		count, err := tenter.Update(tenter.SessionState, "count", func(count int) int { return count + 1 })
		return fmt.Sprintf("count %d", count), err
	case "recall":
		value := "nothing"
		_, err := tenter.ProjectState.Get(text, &value)
		return value, err
	case "read":
		content, err := os.ReadFile(inProject(text))
		if err != nil {
			return "", fmt.Errorf("cannot read it: %w", err)
		}
		return string(content), nil
	case "write":
		return "written", os.WriteFile(inProject("notes/last.txt"), []byte(text), 0o644)
	case "variable":
		return cmp.Or(os.Getenv(text), "unset"), nil
	case "run":
		exit, err := tenter.Run([]string{"git", text}, "")
		return fmt.Sprintf("%d %s", exit.Code, exit.Output), err
	case "post":
		response, err := tenter.Send(tenter.Request{
			Method:  "POST",
			URL:     text,
			Headers: []tenter.Header{{Name: "accept", Value: "text/plain"}},
			Body:    []byte("ping"),
		})
		return fmt.Sprintf("%d %s", response.Status, response.Body), err
	case "clock":
		return strconv.FormatInt(time.Now().Unix(), 10), nil
	}
	return "", fmt.Errorf("no action is called %s", given.Action)
}

func init() {
	tenter.Register(tenter.Plugin{
		Name:        "everything",
		Description: "Uses every hook and capability",
		Rules:       rules,
		Settings:    settingsSchema,
		Wants: tenter.Wants{
			Read:     []string{"{project}/data"},
			Write:    []string{"{project}/notes"},
			Env:      []string{"TEAM"},
			Run:      []string{"git status"},
			HTTP:     []string{"api.example.com"},
			Verdicts: []tenter.Power{tenter.MayAllow, tenter.MayRewriteInput, tenter.MayRewriteOutput},
		},
		Init: tenter.WithSettings(keep),
		PreToolUse: tenter.PreToolUse{
			Kinds: []tenter.Kind{tenter.KindShell, tenter.KindWrite, tenter.KindFetch},
			Judge: before,
		},
		PostToolUse:  tenter.PostToolUse{Tools: []string{"Bash"}, Judge: after},
		Stop:         stop,
		SubagentStop: subagentStop,
		PromptSubmit: prompt,
		SessionStart: start,
		SessionEnd:   end,
		Tools: []tenter.Tool{{
			Name:        "act",
			Description: "Uses one capability.",
			Schema:      argumentsSchema,
			Run:         tenter.WithArguments(act),
		}},
	})
}

// Go asks for a main function, which is never called.
func main() {}
