// Makes the vercel.* records in the current folder: npm install ai zod; node vercel.mjs
import { writeFileSync } from "node:fs"
import { generateText, readUIMessageStream, simulateReadableStream, stepCountIs, streamText, tool } from "ai"
import { MockLanguageModelV3 } from "ai/test"
import { z } from "zod"

const [URL, OTHER] = ["https://harbour.test/hours", "https://ferry.test/fares"]
const QUESTION = "When does it open?"
const PAGE = "The harbour office opens at nine and closes at five on every weekday. ".repeat(4)
const ANSWER = `It opens at nine (${URL}). Fares rose (${OTHER}).`

const save = (name, value) => writeFileSync(name, JSON.stringify(value) + "\n")
const get_page = tool({
  inputSchema: z.object({ url: z.string() }),
  execute: async ({ url }) => {
    if (url !== URL) throw new Error("The site said no.")
    return PAGE
  },
})
const calls = [URL, OTHER].map((url, n) => (
  { type: "tool-call", toolCallId: `call_${n}`, toolName: "get_page", input: JSON.stringify({ url }) }
))
const end = (unified) => ({ finishReason: { unified }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] })
const run = { prompt: QUESTION, tools: { get_page }, stopWhen: stepCountIs(3) }

const spans = []
const tracer = {
  startActiveSpan(name, { attributes }, work) {
    const span = { name, context: { trace_id: "t", span_id: `s${spans.length}` }, start_time: spans.length, attributes }
    span.parent_id = spans[0]?.context.span_id
    spans.push(span)
    const setAttributes = (more) => Object.assign(span.attributes, more)
    return work({ setAttributes, setStatus: (status) => (span.status = status), recordException() {}, end() {} })
  },
}
const replies = [{ content: calls, ...end("tool-calls") }, { content: [{ type: "text", text: ANSWER }], ...end("stop") }]
const model = new MockLanguageModelV3({ doGenerate: async () => replies.shift() })
const result = await generateText({ ...run, model, experimental_telemetry: { isEnabled: true, tracer } })
save("vercel.model.json", [{ role: "user", content: QUESTION }, ...result.response.messages])
save("vercel.result.json", result)
save("vercel.spans.json", spans)

const words = [{ type: "text-start", id: "w" }, { type: "text-delta", id: "w", delta: ANSWER }, { type: "text-end", id: "w" }]
const streams = [[...calls, { type: "finish", ...end("tool-calls") }], [...words, { type: "finish", ...end("stop") }]]
const streaming = new MockLanguageModelV3({ doStream: async () => ({ stream: simulateReadableStream({ chunks: streams.shift() }) }) })
let message
for await (message of readUIMessageStream({ stream: streamText({ ...run, model: streaming }).toUIMessageStream() }));
save("vercel.ui.json", [{ id: "u", role: "user", parts: [{ type: "text", text: QUESTION }] }, message])
