- uses: actions/checkout@v5
  with:
    # Merges need the whole history. A stored token would be within the agent's reach.
    fetch-depth: 0
    persist-credentials: false

- uses: actions/setup-node@v5
  with:
    node-version: 24
    package-manager-cache: false

- name: Install Ralph
  env:
    RALPH_SOURCE: ${{ vars.RALPH_SOURCE }}
  run: |
    # npm cannot build a package that it installs globally from git, but it can pack one.
    cd "$(mktemp -d)"
    npm pack --allow-git=all "git+${RALPH_SOURCE#git+}"
    npm install --global ./*.tgz

- name: Set up git
  run: |
    git config --global user.name 'github-actions[bot]'
    git config --global user.email '41898282+github-actions[bot]@users.noreply.github.com'
    git config --global "credential.$GITHUB_SERVER_URL.helper" \
      "!f() { echo username=x-access-token; echo \"password=\$GH_TOKEN\"; }; f"
