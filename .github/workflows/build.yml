name: build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
        with:
          components: clippy, rustfmt
      - uses: mamba-org/setup-micromamba@v2
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the glibc that it was built with, and this one's is older than Debian 12's.
          - { os: ubuntu-latest, container: "buildpack-deps:22.04" }
          - { os: windows-latest, container: "" }
          - { os: macos-latest, container: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # LuaJIT's makefile refuses to build on macOS without it.
      MACOSX_DEPLOYMENT_TARGET: "11.0"
    steps:
      - uses: actions/checkout@v4
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked
      - run: cargo install --locked --profile dist --path . --root dist
      - name: Archive the binary
        shell: bash
        run: |
          cp LICENSE dist/bin && cd dist/bin
          archive="../../towerhost-$RUNNER_OS-$RUNNER_ARCH"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$archive.zip" .; else tar -czf "$archive.tar.gz" -- *; fi
      - uses: actions/upload-artifact@v4
        with:
          name: towerhost-${{ runner.os }}
          path: towerhost-*

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: towerhost-vscode
          path: editors/vscode/towerhost.vsix

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [lint, build, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: for file in towerhost*; do sha256sum "$file" > "$file.sha256"; done
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes towerhost*
        env:
          GH_TOKEN: ${{ github.token }}
