// Loaded into the runner. Node's resident size shows when it last collected, not what it holds.
process.on('SIGUSR2', () => {
  globalThis.gc()
  globalThis.gc()
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  process.stdout.write(`${JSON.stringify({ heap: heapUsed + arrayBuffers })}\n`)
})
