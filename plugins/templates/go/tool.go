// Gives the model a `count_words` tool.
package main

import (
	"fmt"
	"strings"

	"tenter"
)

const schema = `{
	"type": "object",
	"properties": { "text": { "type": "string" } },
	"required": ["text"]
}`

type arguments struct {
	Text string `json:"text"`
}

func count(given arguments) (string, error) {
	return fmt.Sprintf("%d words", len(strings.Fields(given.Text))), nil
}

func init() {
	tenter.Register(tenter.Plugin{
		Name: "word-count",
		Tools: []tenter.Tool{{
			Name:        "count_words",
			Description: "Counts the words in a text.",
			Schema:      schema,
			ReadOnly:    true,
			Run:         tenter.WithArguments(count),
		}},
	})
}

// Go asks for a main function, which is never called.
func main() {}
