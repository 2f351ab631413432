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

// Main answers these while React starts.
const { route } = useRoute.getState()
void queries.prefetchQuery(readOf('overview', {}))
if (route.screen === 'board') void queries.prefetchQuery(boardRead(route.projectId))

// Left until some text needs it, the font would have the board laid out twice.
void document.fonts.load('1em "Inter Variable"')
// Code that came before its font would stall the window on a search for a fallback.
requestIdleCallback(() => void document.fonts.load('1em "JetBrains Mono Variable"'))

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
)
