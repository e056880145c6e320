import { release } from 'node:os'

export interface System {
  readonly platform: string
  readonly arch: string
  /** The kernel's version. */
  readonly release: string
  /** Absent where the C library is another, such as Alpine's musl. */
  readonly glibc?: string
}

const OLDEST_GLIBC = '2.35'
/** The kernel of macOS 13.5. */
const OLDEST_DARWIN = '22.6'

/**
 * Why workerd cannot run on this system, with the remedy. Call it only after a failure, since
 * workerd does run on some systems that it does not support.
 */
export function unmetRequirement(system: System = thisSystem()): string | undefined {
  const { platform, arch, release, glibc } = system
  const workerd = "The relay's runtime, workerd,"
  if (platform === 'win32' && arch === 'arm64') {
    return `${workerd} has no build for Windows on ARM. Run pharo-relay in WSL.`
  }
  if (!['linux', 'darwin', 'win32'].includes(platform) || !['x64', 'arm64'].includes(arch)) {
    return `${workerd} has no build for ${platform} on ${arch}. Deploy from another computer, and \`join\` that relay.`
  }
  const remedy = 'Upgrade the system, or put the relay on Cloudflare with `pharo-relay deploy`.'
  if (platform === 'darwin' && isOlder(release, OLDEST_DARWIN)) {
    return `${workerd} needs macOS 13.5 or later. ${remedy}`
  }
  if (platform === 'linux' && (!glibc || isOlder(glibc, OLDEST_GLIBC))) {
    return `${workerd} needs glibc ${OLDEST_GLIBC} or later, and this system has ${glibc ?? 'none'}. ${remedy}`
  }
  return undefined
}

function thisSystem(): System {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } }
  const { platform, arch } = process
  return { platform, arch, release: release(), glibc: header.glibcVersionRuntime }
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0
}
