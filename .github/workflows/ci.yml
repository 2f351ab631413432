name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, test: .ci/run }
          # The end-to-end specs need Linux's virtual desktop, and src-main's tests a POSIX shell.
          - { os: macos-15, test: npm test -- shared src-renderer src-main }
          - { os: windows-2025, test: npm test -- shared src-renderer }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20.19
          cache: npm

      - name: Install a virtual desktop, and allow Chromium's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y xvfb xauth dbus-x11 dunst trayer xdotool 7zip \
            libgtk-3-0t64 libnss3 libasound2t64 libgbm1 libnotify4
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0

      - name: Test
        run: ${{ matrix.test }}

      - name: Start the app and use it through the command line
        if: runner.os != 'Linux'
        run: |
          git config --global user.name Forge
          git config --global user.email ci@forge.invalid
          git init "$RUNNER_TEMP/project"
          git -C "$RUNNER_TEMP/project" commit --allow-empty -m Start
          forge() { npm run -s forge -- --project "$RUNNER_TEMP/project" "$@"; }
          forge project add "$RUNNER_TEMP/project"
          forge task add Greet
          forge task list | grep Greet
          forge quit

      - run: npm run package

      - uses: actions/upload-artifact@v4
        with:
          name: forge-${{ runner.os }}
          path: dist/forge-*
          if-no-files-found: error
