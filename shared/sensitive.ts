const AGENT_SETTINGS = /(^|\/)(\.(claude|codex|gemini|opencode)\/|\.mcp\.json$|opencode\.jsonc?$)/i

const HOOKS =
  /^\.(husky|githooks|git-hooks)\/|(^|\/)(\.?lefthook[\w.-]*|\.pre-commit-config\.ya?ml|\.lintstagedrc[\w.]*|\.gitattributes)$/

const SENSITIVE = [
  AGENT_SETTINGS,
  HOOKS,
  /(^|\/)(AGENTS|CLAUDE|GEMINI)(\.local)?\.md$/i,
  // CI
  /^\.(github\/(workflows|actions)|ci|circleci|buildkite)\/|^(\.gitlab-ci|\.travis|azure-pipelines|bitbucket-pipelines)\.ya?ml$|^Jenkinsfile$/,
  // Test, lint and type configuration
  /(^|\/)(vite|vitest|jest|playwright|cypress|karma|ava|eslint|oxlint)\.(config|conf|workspace|setup)\.\w+$/,
  /(^|\/)(\.(mocharc|nycrc|c8rc|eslintrc|eslintignore|oxlintrc|golangci|rspec|rubocop|coveragerc|npmrc)[\w.]*|tsconfig[\w.-]*\.json|biome\.jsonc?)$/,
  /(^|\/)(pytest\.ini|tox\.ini|setup\.cfg|conftest\.py|noxfile\.py|pyproject\.toml|mypy\.ini|\.?ruff\.toml|phpunit\.xml[\w.]*|Cargo\.toml|\.cargo\/config(\.toml)?)$/,
  // Task runners
  /(^|\/)((GNU)?[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|Rakefile)$/,
]

/** On a branch that other tasks start from, the file would take effect in their worktrees unasked. */
export function runsUnasked(path: string): boolean {
  return AGENT_SETTINGS.test(path) || HOOKS.test(path)
}

export function isAgentSetting(path: string): boolean {
  return AGENT_SETTINGS.test(path)
}

/**
 * Whether a change to the file can change what the checks prove or what runs unasked. `scripts` are
 * the command lines behind the checks: a file that one of them names counts too.
 */
export function isSensitive(path: string, scripts: string[]): boolean {
  const named = (script: string): boolean =>
    script.split(/[\s'"=;&|]+/).some((word) => word.replace(/^\.\//, '') === path)
  return SENSITIVE.some((pattern) => pattern.test(path)) || scripts.some(named)
}
