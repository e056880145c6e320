import type { ImageStatus } from '../../../shared/protocol/image.ts'
import { methodSource } from '../../../shared/smalltalk/tonel/index.ts'
import { packagesIn } from '../../image/library/source-folder.ts'
import { PackageFolder } from '../sync/index.ts'
import { packagesOfBaseline } from './baseline.ts'

export const BASELINE_PREFIX = 'BaselineOf'

/** Until an image has said which it is, what any of these versions would load counts. */
const SUPPORTED_MAJORS = [12, 13, 14]

/** The names of the baselines' packages, which are those of their classes too. */
export function baselinesIn(srcDir: string): string[] {
  return packagesIn(srcDir).filter((name) => name.startsWith(BASELINE_PREFIX))
}

/**
 * The packages in the folder that none of its baselines loads on this image. None where it has no
 * baseline, or one that cannot be read.
 */
export async function unloadedIn(srcDir: string, { version }: ImageStatus): Promise<string[]> {
  const major = /^Pharo(\d+)/.exec(version ?? '')?.[1]
  const baselines = baselinesIn(srcDir)
  if (baselines.length === 0) return []
  const loaded = new Set(baselines)
  for (const baseline of baselines) {
    const methods = await methodsOf(srcDir, baseline)
    const packages = packagesOfBaseline(methods, major ? [Number(major)] : SUPPORTED_MAJORS)
    if (!packages) return []
    for (const name of packages) loaded.add(name)
  }
  return packagesIn(srcDir).filter((name) => !loaded.has(name))
}

async function methodsOf(srcDir: string, baseline: string): Promise<Map<string, string>> {
  const { definitions } = await new PackageFolder(srcDir, baseline).read()
  const methods = new Map<string, string>()
  for (const { definition } of definitions.values()) {
    const { className, classSide, selector } = definition
    if (className !== baseline || classSide || !selector) continue
    methods.set(selector, methodSource(definition))
  }
  return methods
}
