import tailwindcss from '@tailwindcss/vite'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

// A sandboxed preload must be CommonJS, and the main process starts sooner with it.
const commonJs = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } as const

export default defineConfig({
  main: {
    build: {
      rolldownOptions: {
        input: {
          index: 'src-main/index.ts',
          cli: 'src-main/cli/index.ts',
          bin: 'src-main/cli/bin.ts',
          copier: 'src-main/store/copier.ts',
          encoder: 'src-main/tree/search/encoder.ts',
          'sample-agent': 'src-main/sample/agent.ts',
        },
        output: commonJs,
      },
    },
  },
  preload: {
    build: { rolldownOptions: { input: { index: 'src-preload/index.ts' }, output: commonJs } },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react(), tailwindcss()],
    worker: { format: 'es' },
    build: {
      minify: true,
      rolldownOptions: {
        input: 'src-renderer/index.html',
        // What the board needs loads as one file, however lazy screens share it.
        output: { codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] } },
      },
    },
  },
})
