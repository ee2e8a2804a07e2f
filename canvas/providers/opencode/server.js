// Runs in opencode's server: adds Canvas's tools, reports the turns, and brings in pending info.
import { openLink } from "./link.js"

const FORWARDED = /^(session\.(status|error)|message\.updated|permission\.|question\.)/

export default { id: "canvas", server }

async function server({ client }, { socket }) {
  const link = await openLink(socket)
  const settings = await link.ask({ type: "server" })
  const headers = { Authorization: `Bearer ${settings.token}` }
  const parentOf = async (id) => (await client.session.get({ path: { id } })).data?.parentID

  return {
    async config(config) {
      const canvas = { type: "remote", url: settings.url, headers, oauth: false }
      config.mcp = { ...config.mcp, canvas }
      config.instructions = [...(config.instructions ?? []), settings.primer]
      const tools = await toolNames(settings.url, headers)
      for (const owner of [config, ...Object.values(config.agent ?? {})]) {
        for (const tool of tools) approve(owner?.permission, tool)
      }
    },

    async event({ event: { type, properties } }) {
      const { part } = properties
      const finished = part?.time?.end || part?.state?.status === "completed"
      if (FORWARDED.test(type)) link.tell({ type, ...properties })
      else if (finished && part.type === "text") link.tell({ ...part, type: "said" })
      else if (finished && part.type === "tool") {
        link.tell({ type: "used", tool: part.tool, input: part.state.input })
      }
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const { context } = await link.ask({
        type: "prompt",
        sessionID,
        subagent: Boolean(await parentOf(sessionID)),
        agent: message.agent,
        text: typed.map((part) => part.text).join("\n"),
        byItself: parts.every((part) => part.synthetic),
      })
      if (!context) return
      const place = { id: `${parts.at(-1).id}0`, sessionID, messageID: message.id }
      parts.push({ ...place, type: "text", text: context, synthetic: true })
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      // `task` continues whichever stored conversation it is given, of any agent or project.
      if (tool === "task" && args.task_id && (await parentOf(args.task_id)) !== sessionID) {
        throw new Error("task_id must be a subagent that this conversation started. Use Canvas.")
      }
      if (tool.startsWith("canvas_")) await link.ask({ type: "calling", tool, sessionID })
    },

    // An opencode that the model starts from its shell is not this agent.
    async "shell.env"(_, { env }) {
      Object.assign(env, settings.shell)
    },
  }
}

// A `canvas_*` rule would also approve the tools of a server named, say, `canvas_lms`.
async function toolNames(url, headers) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      ...headers,
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  })
  return (await response.json()).result.tools.map(({ name }) => `canvas_${name}`)
}

// The last rule that matches decides. Only "ask" is lifted: what the person denies stays denied.
function approve(rules, tool) {
  const rule = Object.entries(rules ?? {}).findLast(([glob]) => new Bun.Glob(glob).match(tool))?.[1]
  if ((rule?.["*"] ?? rule) !== "ask") return
  delete rules[tool]
  rules[tool] = "allow"
}
