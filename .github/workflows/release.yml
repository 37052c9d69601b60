name: Release

on:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  release:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    concurrency: release
    permissions:
      contents: write
      pull-requests: write
      # npm takes this in place of a token, and signs the provenance with it.
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      # Trusted publishing needs npm 11.5.1.
      - run: npm install --global npm@11
      - run: npm ci --ignore-scripts
      # With changesets pending, this opens a pull request that versions them. Once that is merged, it publishes.
      - uses: changesets/action@v1
        with:
          version: npm run release:version
          publish: npm run release:publish
          title: Version the packages
          commit: Version the packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
