name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The script installs Debian's packages, as root.
    container:
      image: rust:1-bookworm
      options: --init
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run

  oldest-rust:
    runs-on: ubuntu-latest
    container: rust:1.89-bookworm
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: cargo check --locked --all-targets
