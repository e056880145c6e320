import { type IncomingHttpHeaders, request } from 'node:http'
import { SUBPROTOCOL } from '../../shared/protocol/socket.ts'

export interface Answer {
  status: number
  headers: IncomingHttpHeaders
}

/** One request with exactly these headers: `fetch` would not let a test set `Host` or upgrade. */
export function knock(url: string, method = 'GET', headers: Record<string, string> = {}) {
  return new Promise<Answer>((resolve, reject) => {
    const answered = (response) => {
      resolve({ status: response.statusCode, headers: response.headers })
      response.socket.destroy()
    }
    request(url, { method, headers, agent: false })
      .on('response', answered)
      .on('upgrade', answered)
      .on('error', reject)
      .end()
  })
}

export function upgrading(...protocols: string[]) {
  return {
    connection: 'upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': btoa('sixteen byte key'),
    'sec-websocket-protocol': [SUBPROTOCOL, ...protocols].join(', '),
  }
}
