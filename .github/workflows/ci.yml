name: CI

on:
  push:
    # The release workflow calls this one for main.
    branches-ignore: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      # The oldest Node that the packages support, on the Debian whose programs the tests use.
      image: node:20.19-bookworm
      # Some tests make network namespaces, and some wait for orphans to be reaped.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: npm install --global npm@11
      - run: bash .ci/run
