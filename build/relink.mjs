// npm's `prepare` script. To install from a git URL, npm runs `npm install` in a temporary clone. Under
// --global that links the clone into the global folder, which breaks the install. This puts a copy there.
import { execSync } from 'node:child_process'
import { unlinkSync } from 'node:fs'
import { join } from 'node:path'

const { env } = process
if (env._PACOTE_NO_PREPARE_ && env.npm_config_global && !env.npm_config_install_links) {
  unlinkSync(join(execSync('npm root', { encoding: 'utf8' }).trim(), 'forge'))
  execSync('npm install --install-links --ignore-scripts .')
}
