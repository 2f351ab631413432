import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { App } from './app/App.tsx'
import { ErrorBoundary } from './app/ErrorBoundary.tsx'
import { followCommand } from './app/overlays.tsx'
import { followReveals, useRoute } from './app/route.ts'
import { boardRead } from './data/cards.ts'
import { queries, readOf } from './data/client.ts'
import { followChanges } from './data/feed.ts'
import './styles.css'

followChanges()
followReveals()
followCommand()

// With its reads and its font at hand, the first screen is rendered and laid out once.
const { route } = useRoute.getState()
await Promise.allSettled([
  queries.prefetchQuery(readOf('overview', {})),
  route.screen === 'board' && queries.prefetchQuery(boardRead(route.projectId)),
  document.fonts.load('1em "Inter Variable"'),
])
// Code that came before its font would stall the window on a search for a fallback.
requestIdleCallback(() => void document.fonts.load('1em "JetBrains Mono Variable"'))

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
)
