// Runs in opencode's terminal interface, which alone knows what is on screen and what is selected.
import { openLink } from "./link.js"

export default { id: "canvas", tui }

async function tui(api, { socket }) {
  const link = await openLink(socket, { wake, abort })
  let agents, composer, selection, told, restoring

  link.tell({ type: "tui" })
  api.renderer.addPostProcessFn(look)
  api.event.on("server.instance.disposed", load)
  void load() // the interface is drawn only once its plugins have returned

  async function load() {
    const sessionID = shown()
    const [listed, history] = await Promise.all([
      api.client.app.agents(),
      sessionID && api.client.session.messages({ sessionID, limit: 1 }),
      api.client.mcp.status(), // answers once the servers have connected
    ])
    restoring = history?.data?.length ? sessionID : undefined
    agents = listed.data
    api.renderer.requestRender()
  }

  // The conversation on screen, or the one whose subagent is.
  function shown() {
    const id = api.route.current.params?.sessionID
    return id && (api.state.session.get(id)?.parentID ?? id)
  }

  // Runs after every frame, and tells Canvas only of changes.
  function look() {
    if (!agents || !api.state.ready) return
    const focused = api.renderer.currentFocusedRenderable
    if (focused?.getClipboardText) composer = focused
    if (composer && !composer.isDestroyed) selection = readSelection() ?? selection
    // A resumed conversation gets its mode and model back with its messages.
    if (restoring === shown() && restoring && !api.state.session.messages(restoring).length) return
    const view = JSON.stringify({
      type: "view",
      sessionID: shown(),
      agent: selection?.agent,
      readOnly: agents.filter(cannotEdit).map(({ name }) => name),
      login: !api.state.provider.length,
    })
    if (view !== told) link.tell(JSON.parse((told = view)))
  }

  // The plugin API does not give the selection. The line under the composer does:
  // agent, an optional "auto", then a dot, model and provider, then a dot and the variant, if any.
  function readSelection() {
    const words = texts(composer.parent)
    const dot = words.indexOf("·")
    const [modelName, providerName, , variantName] = words.slice(dot + 1)
    const agent = agents.find(({ name }) => name.toLowerCase() === words[0]?.toLowerCase())
    const matches = api.state.provider
      .filter(({ name }) => name === providerName)
      .flatMap(({ models }) => Object.values(models).filter(({ name }) => name === modelName))
    if (!agent) return
    // Two models of one name cannot be told apart.
    if (matches.length !== 1) return { agent: agent.name }
    const [{ providerID, id, variants }] = matches
    const variant = variants?.[variantName] ? variantName : undefined
    return { agent: agent.name, model: { providerID, modelID: id }, variant }
  }

  function texts(box) {
    return box
      .getChildren()
      .filter((child) => child !== composer)
      .flatMap((child) => child.plainText ?? texts(child))
  }

  async function wake({ text }) {
    const strict = { throwOnError: true }
    try {
      if (!selection?.model) throw new Error("the selected mode and model cannot be read")
      const sessionID = shown() ?? (await api.client.session.create({}, strict)).data.id
      const parts = [{ type: "text", text }]
      await api.client.session.promptAsync({ sessionID, ...selection, parts }, strict)
      if (!shown()) api.route.navigate("session", { sessionID })
    } catch (error) {
      link.tell({ type: "refused", reason: String(error) })
    }
  }

  // The dialogs of an aborted turn would stay on screen, in the composer's place.
  async function abort({ sessionID, dialogs }) {
    const refuse = ({ type, id: requestID }) =>
      type === "question.asked"
        ? api.client.question.reject({ requestID })
        : api.client.permission.reply({ requestID, reply: "reject" })
    await Promise.allSettled(dialogs.map(refuse))
    return api.client.session.abort({ sessionID })
  }
}

function cannotEdit({ permission }) {
  const applies = (rule) => ["edit", "*"].includes(rule.permission) && rule.pattern === "*"
  return permission.findLast(applies)?.action === "deny"
}
