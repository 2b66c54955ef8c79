name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: write
  pull-requests: write
  # npm trusts this workflow by its file name, and takes a short-lived OIDC token from it.
  id-token: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      # pnpm hands each package to npm, which needs 11.5.1 or later for trusted publishing.
      - run: npm install --global npm@^11.5.1 pnpm@10.34.10
      - run: npm test
      - uses: changesets/action@v1
        with:
          version: npm run version-packages
          publish: bash .ci/publish
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
