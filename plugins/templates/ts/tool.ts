// Gives the model a `count_words` tool.

import { definePlugin } from "tenter";

export default definePlugin({
  name: "word-count",
  tools: {
    count_words: {
      description: "Counts the words in a text.",
      schema: { type: "object", properties: { text: { type: "string" } }, required: ["text"] },
      readOnly: true,
      run: ({ text }: { text: string }) => `${text.match(/\S+/g)?.length ?? 0} words`,
    },
  },
});
