// What a hook answers.

/** Why a plugin answers as it does. At a stop or a prompt, this is the whole answer. */
export interface Objection {
  rule: string;
  reason: string;
}

type Change = { ruling: Objection; text: string };

/** An answer about a call that has not run yet. */
export type Verdict = { tag: "allow" | "ask" | "deny"; val: Objection } | { tag: "rewrite"; val: Change };

/** An answer about a call that has run. */
export type OutputVerdict = { tag: "feedback"; val: Objection } | { tag: "replace"; val: Change };

/** Nothing or `false` is a pass. If several rules apply, return them all, in an array or by `yield`. */
export type Answer<V> = V | Iterable<V> | false | null | undefined;

/** At a stop, sends the model back to work. At a prompt, refuses it. */
export function objection(rule: string, reason: string): Objection {
  // A reason that quotes part of a text may end in half a character, which cannot cross to the host.
  return { rule, reason: reason.toWellFormed() };
}

/** The call must not run. The reason should say what to do instead. */
export function deny(rule: string, reason: string): Verdict {
  return { tag: "deny", val: objection(rule, reason) };
}

/** A person must approve the call. */
export function ask(rule: string, reason: string): Verdict {
  return { tag: "ask", val: objection(rule, reason) };
}

/** The call runs without asking, unless another guard objects. Needs the `allow` grant. */
export function allow(rule: string, reason: string): Verdict {
  return { tag: "allow", val: objection(rule, reason) };
}

/** The call runs with this as its whole input. Needs the `rewrite-input` grant. */
export function rewrite(rule: string, reason: string, input: Record<string, unknown>): Verdict {
  return { tag: "rewrite", val: { ruling: objection(rule, reason), text: JSON.stringify(input) } };
}

/** The model is told the reason, beside the output. */
export function feedback(rule: string, reason: string): OutputVerdict {
  return { tag: "feedback", val: objection(rule, reason) };
}

/** The model is shown `text` instead of the output. Needs the `rewrite-output` grant. */
export function replace(rule: string, reason: string, text: string): OutputVerdict {
  return { tag: "replace", val: { ruling: objection(rule, reason), text: text.toWellFormed() } };
}
