import type { Contents } from './project.ts'

/** A sync's report, and both sides as the soak read them for itself just after it. */
export interface Look {
  /** The names that the report lists as differences. */
  readonly reported: readonly string[]
  readonly files: Contents
  readonly image: Contents
  /** The newest version that the files are known to have had. They must never go back. */
  readonly filed: ReadonlyMap<string, number>
  /** The newest version that the image was said to have saved. Either side may have it. */
  readonly saved: ReadonlyMap<string, number>
}

export type Findings = Record<'lost' | 'doubled' | 'untrue', string[]>

export function auditLook({ reported, files, image, filed, saved }: Look): Findings {
  const inFiles = (name: string) => files.versions.get(name) ?? 0
  const inImage = (name: string) => image.versions.get(name) ?? 0
  const sides = (name: string) => `the files have ${inFiles(name)}, the image ${inImage(name)}`
  const names = new Set([...files.versions.keys(), ...image.versions.keys()])
  return {
    lost: [
      ...[...filed].filter(([name, version]) => inFiles(name) < version),
      ...[...saved].filter(([name, version]) => Math.max(inFiles(name), inImage(name)) < version),
    ].map(([name, version]) => `version ${version} of ${name}: ${sides(name)}`),
    doubled: [...files.repeated, ...image.repeated],
    untrue: [...names]
      .filter((name) => inFiles(name) !== inImage(name) && !reported.includes(name))
      .map((name) => `${name} is said to be in sync: ${sides(name)}`),
  }
}
