import type { Agent } from 'node:http'
import { BlockList, isIP } from 'node:net'
import { HttpsProxyAgent } from 'https-proxy-agent'
import { Problem } from '../../../shared/protocol/problem.ts'

type Environment = Readonly<Record<string, string | undefined>>

/** Chromium's name for the NO_PROXY entry that sends loopback through the proxy too. */
const PROXY_LOOPBACK = '<-loopback>'

/** The agent that reaches `url` through the environment's proxy, or undefined to go direct. */
export function agentFor(url: string): Agent | undefined {
  const proxy = proxyFor(url)
  return proxy && new HttpsProxyAgent(proxy)
}

export function proxyFor(url: string, env: Environment = process.env): URL | undefined {
  const target = new URL(url)
  const secure = target.protocol === 'https:' || target.protocol === 'wss:'
  const variable = secure ? 'HTTPS_PROXY' : 'HTTP_PROXY'
  const setting = read(env, variable)
  if (!setting) return undefined
  const exceptions = read(env, 'NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
  if (isLoopback(url) && !exceptions.includes(PROXY_LOOPBACK)) return undefined
  const port = target.port || (secure ? '443' : '80')
  if (exceptions.some((entry) => covers(entry, hostOf(target), port))) return undefined
  const proxy = setting.includes('://') ? setting : `http://${setting}`
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return new URL(proxy)
  // The setting may hold a password, so it is not repeated.
  const remedy = 'Set it to a URL such as http://proxy.example.com:3128.'
  throw new Problem('invalid', `${variable} does not name an HTTP proxy. ${remedy}`)
}

export function isLoopback(url: string): boolean {
  return /^(127(\.\d+){3}|::1|(.+\.)?localhost)$/.test(hostOf(new URL(url)))
}

function read(env: Environment, name: string): string {
  return (env[name.toLowerCase()] || env[name] || '').trim()
}

function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.$/g, '')
}

/**
 * Matches a NO_PROXY entry as curl does: `*`, a domain and its subdomains, or an address range,
 * with an optional port. The proxy libraries for Node do not match ranges.
 */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true
  if (entry.includes('/')) return inRange(entry, host)
  const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*)(?::(\d+))?$/.exec(entry) ?? []
  const domain = name.replace(/^\*?\.|^\[|\]$|\.$/g, '')
  return (onlyPort ?? port) === port && (host === domain || host.endsWith(`.${domain}`))
}

function inRange(range: string, host: string): boolean {
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(range) ?? []
  const version = isIP(network)
  if (version === 0 || isIP(host) !== version) return false
  if (Number(bits) > (version === 4 ? 32 : 128)) return false
  const family = version === 4 ? 'ipv4' : 'ipv6'
  const addresses = new BlockList()
  addresses.addSubnet(network, Number(bits), family)
  return addresses.check(host, family)
}
