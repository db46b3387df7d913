# A tag such as v1.2.3 drafts a release. Run by hand, this only builds and tries the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: "22"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -Fx "__version__ = \"${GITHUB_REF_NAME#v}\"" pings_py/__init__.py
      - name: Build the zips, the packs and the wheel
        run: python tools/dev.py package
      - name: List their checksums
        working-directory: dist
        run: sha256sum -- *.zip *.pack *.whl | tee SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist
          if-no-files-found: error

  # Everything was cross-compiled, so each system runs its own part before anything is released.
  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, platform: linux-x86_64, python: bin/python3 }
          - { runner: ubuntu-24.04-arm, platform: linux-arm64, python: bin/python3 }
          - { runner: windows-2022, platform: windows-x86_64, python: python.exe }
          - { runner: macos-15, platform: macos, python: bin/python3 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      PACKS_PYTHON: unpacked/base/${{ matrix.python }}
      TRIAL: |
        import sys, pings_py, pings_py.compiled
        pings_py.World().step(0.1)
        sys.exit(pings_py.compiled.complaint() or 0)
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Run the compiled engine from the wheel
        run: |
          python -m pip install dist/*.whl
          python -c "$TRIAL"
      - name: Run it from the pack
        run: |
          python -m zipfile -e dist/pings-*-"$PLATFORM".pack unpacked
          chmod +x "$PACKS_PYTHON"
          "$PACKS_PYTHON" -c "$TRIAL"

  draft:
    if: github.event_name == 'push'
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: >-
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag
          --title "Pings ${GITHUB_REF_NAME#v}" --notes "CHANGELOG.md lists the changes."
