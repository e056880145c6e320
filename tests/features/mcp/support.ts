import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import {
  StdioClientTransport,
  type StdioServerParameters,
} from '@modelcontextprotocol/sdk/client/stdio.js'

export function counterPackage(name: string, className: string) {
  return [
    `"\nI count.\n"\nClass { #name : '${className}', #superclass : 'Object', #package : '${name}' }
{ #category : 'accessing' }\n${className} >> one [\n\t^ 1\n]
{ #category : 'accessing' }\n${className} >> two [\n\t^ self one + 1\n]\n`,
    `Class { #name : '${className}Test', #superclass : 'TestCase', #package : '${name}' }
{ #category : 'tests' }\n${className}Test >> testOne [\n\t${className} new\n]
{ #category : 'tests' }\n${className}Test >> testTwo [\n\tself assert: true\n]\n`,
  ]
}

export async function replaceIn(dir: string, path: string, old: string, text: string) {
  const file = join(dir, path)
  await writeFile(file, (await readFile(file, 'utf8')).replace(old, text))
}

/** The official client, on a server that it starts. */
export async function connect(server: StdioServerParameters) {
  const client = new Client({ name: 'test', version: '0' })
  await client.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }))

  async function call(name: string, input: Record<string, unknown> = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input })
    const [{ text }, picture] = content as { text: string; data: string }[]
    return { text, picture, failed: isError === true }
  }
  const expecting =
    (failure: boolean) =>
    async (name: string, input = {}) => {
      const { text, failed } = await call(name, input)
      if (failed !== failure) throw new Error(`${name} ${failed ? 'failed' : 'succeeded'}: ${text}`)
      return text
    }
  return { client, call, answer: expecting(false), refusal: expecting(true) }
}
