import { BaseSequencer, type TestSpecification } from 'vitest/node'

/** Long for their size, by which Vitest orders the files that it has never timed. */
const LONGEST = ['simulation/simulation.test.ts', 'deploy/deploy.test.ts']

const isLong = ({ moduleId }: TestSpecification) => LONGEST.some((end) => moduleId.endsWith(end))

/** Keeps a run from ending with one long file on one core. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const sorted = await super.sort(files)
    return [...sorted.filter(isLong), ...sorted.filter((file) => !isLong(file))]
  }
}
