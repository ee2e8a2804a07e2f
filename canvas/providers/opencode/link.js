// A plugin's end of the socket to Canvas. Each line is one JSON object with a `type`.
import { once } from "node:events"
import { connect } from "node:net"
import { createInterface } from "node:readline"

export async function openLink(path, handlers = {}) {
  const socket = connect(path)
  await once(socket, "connect")
  const answers = new Map()
  let asked = 0

  const lines = createInterface({ input: socket })
  lines.on("line", (line) => {
    const message = JSON.parse(line)
    if (message.type !== "answer") return handlers[message.type](message)
    answers.get(message.id)(message)
    answers.delete(message.id)
  })
  // With Canvas gone, opencode must neither crash nor wait for it.
  lines.on("error", () => {})
  socket.on("error", () => {})
  socket.on("close", () => answers.forEach((resolve) => resolve({})))

  const tell = (message) => void socket.write(JSON.stringify(message) + "\n")
  const ask = (message) =>
    new Promise((resolve) => {
      if (socket.destroyed) return resolve({})
      answers.set(++asked, resolve)
      tell({ ...message, id: asked })
    })
  return { tell, ask }
}
