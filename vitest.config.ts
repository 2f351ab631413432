import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  test: {
    include: [
      mode === 'fixture' ? 'e2e/populate.ts' : '{shared,migrations,src-main,src-renderer}/**/*.test.ts',
    ],
    setupFiles: ['e2e/fixtures/scrub.ts'],
    // Limits for a hang, not for speed: the tests start real agents on machines of any size.
    testTimeout: 180_000,
    hookTimeout: 90_000,
    maxWorkers: 2,
  },
}))
