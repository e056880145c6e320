/**
 * Runs `work` before the next frame, in its own task if the browser has task priorities. Any layout
 * that it forces then does not lengthen the current task or the paint. Returns a function that
 * cancels it.
 */
export function beforeFrame(work: () => void): () => void {
  let due = true
  function run(): void {
    if (!due) return
    due = false
    work()
  }
  requestAnimationFrame(run)
  void globalThis.scheduler?.postTask(run, { priority: 'user-blocking' })
  return () => (due = false)
}
