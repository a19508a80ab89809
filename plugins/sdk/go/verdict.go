package tenter

import (
	"encoding/json"

	wit "tenter/internal/imports/tenter_plugin_types"
)

// Verdict is an answer about a call that has not run yet: [Deny], [Ask], [Allow] or [Rewrite].
type Verdict struct{ verdict *wit.CallVerdict }

// Deny says that the call must not run. The reason should say what to do instead.
func Deny(rule, reason string) Verdict {
	return Verdict{new(wit.MakeCallVerdictDeny(ruling(rule, reason)))}
}

// Ask says that a person must approve the call.
func Ask(rule, reason string) Verdict {
	return Verdict{new(wit.MakeCallVerdictAsk(ruling(rule, reason)))}
}

// Allow runs the call without asking, unless another guard objects. It needs [MayAllow].
func Allow(rule, reason string) Verdict {
	return Verdict{new(wit.MakeCallVerdictAllow(ruling(rule, reason)))}
}

// Rewrite runs the call with this as its whole input. It needs [MayRewriteInput], and panics if the
// input cannot be encoded as JSON.
func Rewrite(rule, reason string, input any) Verdict {
	text := string(must(json.Marshal(input)))
	return Verdict{new(wit.MakeCallVerdictRewrite(change(rule, reason, text)))}
}

func (v Verdict) lower() wit.CallVerdict {
	if v.verdict == nil {
		panic("an empty tenter.Verdict; to pass, return none")
	}
	return *v.verdict
}

// OutputVerdict is an answer about a call that has run: [Feedback] or [Replace].
type OutputVerdict struct{ verdict *wit.OutputVerdict }

// Feedback tells the model the reason, beside the output.
func Feedback(rule, reason string) OutputVerdict {
	return OutputVerdict{new(wit.MakeOutputVerdictFeedback(ruling(rule, reason)))}
}

// Replace shows the model this text instead of the output. It needs [MayRewriteOutput].
func Replace(rule, reason, text string) OutputVerdict {
	return OutputVerdict{new(wit.MakeOutputVerdictReplace(change(rule, reason, text)))}
}

func (v OutputVerdict) lower() wit.OutputVerdict {
	if v.verdict == nil {
		panic("an empty tenter.OutputVerdict; to pass, return none")
	}
	return *v.verdict
}

// Objection sends the model back to work at a stop, and refuses a prompt.
type Objection struct {
	Rule   string
	Reason string
}

func (o Objection) lower() wit.Ruling { return ruling(o.Rule, o.Reason) }

func ruling(rule, reason string) wit.Ruling {
	return wit.Ruling{Rule: rule, Reason: valid(reason)}
}

func change(rule, reason, text string) wit.Change {
	return wit.Change{Ruling: ruling(rule, reason), Text: valid(text)}
}
