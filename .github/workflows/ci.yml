name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          check-latest: true
          cache: npm
      - name: Install and build
        run: npm ci --engine-strict

      - name: Every check and test
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Lint and types
        if: runner.os != 'Linux'
        run: npm run lint && npm run typecheck
      - name: The quick tests
        if: runner.os == 'macOS'
        run: npm test
      # The others use POSIX signals, file modes or sh.
      - name: The quick tests that need no POSIX
        if: runner.os == 'Windows'
        run: npm test -- tests/shared/protocol tests/shared/smalltalk tests/simulation
      - name: Install the package, and use it
        if: ${{ !cancelled() && runner.os != 'Linux' }}
        run: npm run test:slow -- tests/install

  pharo:
    name: Pharo ${{ matrix.pharo }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        pharo: [12, 13]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - name: Install and build
        run: npm ci --engine-strict
      - name: The tests on a real image
        run: npm run test:pharo
        env:
          PHARO_VERSION: ${{ matrix.pharo }}
