import { text as readAll } from 'node:stream/consumers'

/** The argument itself, or standard input for `-`. */
export async function promptText(argument: string): Promise<string> {
  return argument === '-' ? (await readAll(process.stdin)).replace(/\r?\n$/, '') : argument
}
