import './composer.css'
import { lazy } from '../ui/lazy.tsx'

/** The transcript is painted first. An empty box of the same size keeps it from jumping. */
export const LazyComposer = lazy(
  async () => (await import('./composer.tsx')).Composer,
  () => (
    <div class="composer">
      <div class="composer-row" />
    </div>
  ),
  { preload: true },
)
