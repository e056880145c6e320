import { routePartykitRequest, Server } from 'partyserver'

/** The usual way to relay with partyserver: a row and a frame for each event. */
export class Room extends Server {
  static options = { hibernate: true }

  onStart() {
    this.ctx.storage.sql.exec('CREATE TABLE IF NOT EXISTS log (seq INTEGER PRIMARY KEY, body TEXT)')
  }

  onMessage(sender, message) {
    this.ctx.storage.sql.exec('INSERT INTO log (body) VALUES (?)', message)
    this.broadcast(message, [sender.id])
    sender.send('saved')
  }
}

export default { fetch: (request, env) => routePartykitRequest(request, env) }
