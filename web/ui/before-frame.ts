/**
 * Does `work` before the next frame, in a task of its own where the browser has priorities. Work that
 * measures then lays the page out apart from the script that changed it, and from the painting.
 * Returns a function that withdraws it.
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
