// Completing a method's mention, beside reading the source of its class and of every superclass.
// TEST_IMAGE=real measures a real Pharo.
import { openImage } from '../../../runner/image/index.ts'
import { completeCode } from '../../../runner/image/library/complete.ts'
import { imageLibrary } from '../../../runner/image/library/topic-libraries.ts'
import { systemClock } from '../../../shared/support/clock.ts'
import { ON_REAL_PHARO, startImage } from '../../support/pharo/driver.ts'
import { interleaved, type Measure, spread } from '../figures.ts'

const ROUNDS = 5
const TYPED = '@Array>>yours'

const timed = (library) => async () => {
  const start = performance.now()
  const found = await completeCode(library, TYPED)
  if (!found.includes('@Array>>yourself')) throw new Error(`${TYPED} gave: ${found}`)
  return performance.now() - start
}

export const measure: Measure = async (progress) => {
  const pharo = await startImage()
  const image = openImage({ url: pharo.url, clock: systemClock, report() {} })
  try {
    // The second look finds our package loaded.
    await image.refresh()
    await image.refresh()
    progress(`${ROUNDS} rounds`)
    const library = imageLibrary(image)
    const { ours, stock } = await interleaved(
      { rounds: ROUNDS },
      { ours: timed(library), stock: timed({ ...library, selectorsLike: undefined }) },
    )
    const measure = `Completing \`${TYPED}\` in a ${ON_REAL_PHARO ? 'Pharo' : 'stand-in'}`
    return [{ measure, unit: 'ms', ours: spread(ours), others: { 'stock routes': spread(stock) } }]
  } finally {
    image.close()
    await pharo.stop()
  }
}
