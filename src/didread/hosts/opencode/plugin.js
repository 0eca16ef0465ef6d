// Written by `didread install opencode`, and removed by `didread uninstall opencode`.
// It only carries events to `didread hook`, which does the checking.
import { execFile } from "node:child_process"

const HOOK = []
const WEB_TOOLS = ["webfetch", "websearch"]
// `opencode run` stops printing at the first answer, and then ends.
const IS_ONE_SHOT = process.argv.slice(2).includes("run")
const PRINTS_JSON = process.argv.some((word) => /^(--format=)?json$/.test(word))
const EVENT_OF_PART = { "step-start": "step_start", "step-finish": "step_finish", text: "text", tool: "tool_use" }

const print = (part) => {
  const event = { type: EVENT_OF_PART[part.type], timestamp: Date.now(), sessionID: part.sessionID, part }
  if (PRINTS_JSON && event.type) process.stdout.write(`${JSON.stringify(event)}\n`)
  else if (part.type === "text") process.stdout.write(`${part.text}\n`)
}

// Shared, since a follow-up to `opencode run` starts the plugin a second time.
const underWay = new Set()
const lastReviewed = new Map()
let isUnattended = false

export const Didread = async ({ client }) => {
  const tell = async (message) => {
    if (IS_ONE_SHOT) return console.error(message)
    await client.tui.showToast({ body: { message, variant: "warning", duration: 20_000 } })
  }

  // A fault in the hook never stops the agent.
  const ask = (event) =>
    new Promise((resolve) => {
      const child = execFile(HOOK[0], HOOK.slice(1), { timeout: 30_000 }, (error, stdout, stderr) => {
        try {
          resolve(error ? { notice: stderr.trim() || `didread hook: ${error.message}` } : JSON.parse(stdout))
        } catch {
          resolve({})
        }
      })
      child.stdin.on("error", () => {})
      child.stdin.end(JSON.stringify(event))
    })

  const messagesOf = async (id) => (await client.session.messages({ path: { id } })).data ?? []
  const toolsIn = (messages) => messages.flatMap(({ parts }) => parts.filter(({ type }) => type === "tool"))

  const rootOf = async (id) => {
    const parent = (await client.session.get({ path: { id } })).data?.parentID
    return parent ? rootOf(parent) : id
  }

  const subagentsIn = async (messages, found = {}) => {
    for (const { state } of toolsIn(messages)) {
      const id = state.metadata?.sessionId
      if (id && !found[id]) await subagentsIn((found[id] = await messagesOf(id)), found)
    }
    return found
  }

  // Nothing can hold back an answer here, so a complaint follows it in the same conversation.
  const review = async (id) => {
    const messages = await messagesOf(id)
    const last = messages.at(-1)?.info
    if (!last || lastReviewed.get(id) === last.id) return
    lastReviewed.set(id, last.id)
    if (!toolsIn(messages).length || (await rootOf(id)) !== id) return
    const subagents = await subagentsIn(messages)
    const { follow_up, notice } = await ask({ event: "idle", session_id: id, messages, subagents })
    if (notice) await tell(notice)
    if (!follow_up) return
    const { agent, model } = messages.findLast(({ info }) => info.role === "user").info
    const body = { agent, model, parts: [{ type: "text", text: follow_up }] }
    if (!IS_ONE_SHOT) return client.session.promptAsync({ path: { id }, body })
    isUnattended = true
    console.error("didread sent that answer back to the model.")
    await client.session.prompt({ path: { id }, body })
    const since = (await messagesOf(id)).slice(messages.length + 1)
    const next = since.findIndex(({ info }) => info.role === "user")
    for (const { parts } of next < 0 ? since : since.slice(0, next)) parts.forEach(print)
  }

  return {
    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length) return
      await ask({ event: "prompt", session_id: sessionID, prompt: typed.map(({ text }) => text).join("\n") })
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!WEB_TOOLS.includes(tool)) return
      const { deny } = await ask({ event: "tool", session_id: await rootOf(sessionID), tool, args })
      if (deny) throw new Error(deny)
    },
    event: async ({ event }) => {
      if (event.type === "permission.asked" && isUnattended) {
        // As `opencode run` itself does, while it listens.
        const path = { id: event.properties.sessionID, permissionID: event.properties.id }
        await client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } })
      }
      if (event.type !== "session.idle") return
      const work = review(event.properties.sessionID)
        .catch((error) => tell(`didread: nothing was checked: ${error}`))
        .catch(() => {})
        .finally(() => underWay.delete(work))
      underWay.add(work)
    },
    dispose: async () => {
      while (IS_ONE_SHOT && underWay.size) await Promise.all(underWay)
    },
  }
}
