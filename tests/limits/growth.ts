// Prints what each job costs at its usual size and at ten times that: `npm run bench:growth`.
import { JOBS } from './jobs.ts'

/** Processor time, which other programs on the machine disturb less than the clock's. */
function milliseconds(work: () => unknown) {
  const start = process.cpuUsage()
  let [runs, spent] = [0, 0]
  while (spent < 40) {
    work()
    runs++
    const { user, system } = process.cpuUsage(start)
    spent = (user + system) / 1000
  }
  return spent / runs
}

function keptKilobytes(work: () => unknown) {
  const held = [work()]
  gc()
  const withResult = process.memoryUsage().heapUsed
  held.pop()
  gc()
  return Math.max(0, Math.round((withResult - process.memoryUsage().heapUsed) / 1024))
}

console.log('| Job | Usual size | ms | ms at 10× | Ratio | kB kept | kB at 10× |')
console.log('| --- | --- | --- | --- | --- | --- | --- |')
for (const [name, usual, prepare] of JOBS) {
  if (!new RegExp(process.env.ONLY ?? '').test(name)) continue
  const works = [prepare(usual), prepare(usual * 10)]
  milliseconds(works[0])
  const kept = works.map(keptKilobytes)
  const [small, large] = works.map(milliseconds)
  const cells = [
    name,
    usual,
    small.toFixed(2),
    large.toFixed(1),
    Math.round(large / small),
    ...kept,
  ]
  console.log(`| ${cells.join(' | ')} |`)
}
