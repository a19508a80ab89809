// Denies any shell command that runs sudo, however it is wrapped or quoted.
package main

import "tenter"

func judge(call tenter.Call) ([]tenter.Verdict, error) {
	for _, command := range call.Shell().Commands {
		if command.Program == "sudo" {
			return []tenter.Verdict{tenter.Deny("sudo", "sudo is not allowed here. Do without it.")}, nil
		}
	}
	return nil, nil
}

func init() {
	tenter.Register(tenter.Plugin{
		Name:       "no-sudo",
		Rules:      []tenter.Rule{{ID: "sudo", Description: "Any command that runs sudo"}},
		PreToolUse: tenter.PreToolUse{Kinds: []tenter.Kind{tenter.KindShell}, Judge: judge},
	})
}

// Go asks for a main function, which is never called.
func main() {}
