import { once } from 'node:events'
import { connect } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openImage } from '../../../../runner/image/index.ts'
import { copySavedImage } from '../../../../runner/image/managed/index.ts'
import { systemClock } from '../../../../shared/support/clock.ts'
import { startImage } from '../../../support/pharo/driver.ts'
import { answerIn, DEMO, openPool } from './support.ts'

test('an image that was saved in the middle of a request starts headless', async () => {
  const { pool, vm, dir } = await openPool()
  const human = await startImage({ packages: DEMO })
  const image = openImage({ url: human.url, clock: systemClock, report() {} })
  const socket = connect(Number(new URL(human.url).port), '127.0.0.1')
  onTestFinished(() => {
    socket.destroy()
    image.close()
    return human.stop()
  })
  await once(socket, 'connect')
  await image.refresh()
  socket.write('GET /list-packages HTTP/1.1\r\n')
  await human.compile('Answer', 'value\n\t^ 2')

  for (const [name, saver] of Object.entries({ human, image })) {
    await saver.save()
    const copy = pool.manage({ name, vm, file: await copySavedImage(human.path, join(dir, name)) })
    await copy.start()
    expect(await answerIn(copy.image)).toBe(2)
  }
})
