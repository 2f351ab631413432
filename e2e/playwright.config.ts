import { defineConfig } from '@playwright/test'

export default defineConfig({
  testMatch: '*.spec.ts',
  testIgnore: 'agents/**',
  outputDir: '../test-results',
  // The specs share one display, and with it the focus, the tray and the notifications.
  workers: 1,
  // Limits for a hang, not for speed: the specs start real agents on machines of any size.
  timeout: 420_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: 'list',
})
