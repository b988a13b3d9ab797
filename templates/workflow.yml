# Works through the backlog with Ralph. Start it from the Actions tab, or with: gh workflow run ralph.yml
#
# One run is a round: it gives each issue that is ready a runner of its own, then starts the next round.
# It needs the repository variable RALPH_SOURCE, the secret RALPH_TOKEN and the agent's secret.
# To run as a GitHub App, set the variable RALPH_APP_ID and the secret RALPH_APP_PRIVATE_KEY in place of RALPH_TOKEN.
name: Ralph
run-name: Ralph ${{ inputs.label }} (round ${{ inputs.round }})

on:
  workflow_dispatch:
    inputs:
      label:
        description: Take the issues labelled prd/<label> into feat/<label>. Leave empty for the main backlog.
        type: string
        default: ""
      round:
        description: Set by the previous round.
        type: string
        default: "1"
      before:
        description: Set by the previous round.
        type: string
        default: ""

permissions:
  contents: read

concurrency:
  group: ralph-${{ inputs.label }}
  cancel-in-progress: false

defaults:
  run:
    shell: bash

env:
  LABEL: ${{ inputs.label }}
  MOST_ROUNDS: 50
  # The agents that this workflow installs. These beat ralph.toml.
  #<agents>

jobs:
  plan:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    outputs:
      work: ${{ steps.plan.outputs.work }}
      fingerprint: ${{ steps.plan.outputs.fingerprint }}
    steps:
      - name: Check the variable and the secrets
        env:
          RALPH_SOURCE: ${{ vars.RALPH_SOURCE }}
          HAS_TOKEN: ${{ secrets.RALPH_TOKEN != '' }}
          RALPH_APP_ID: ${{ vars.RALPH_APP_ID }}
          HAS_APP_KEY: ${{ secrets.RALPH_APP_PRIVATE_KEY != '' }}
          #<has-agent-secret>
        run: |
          missing() { echo "::error::$1"; failed=1; }
          [ -n "$RALPH_SOURCE" ] ||
            missing "Set the repository variable RALPH_SOURCE to the git URL that Ralph is installed from."
          if [ -n "$RALPH_APP_ID" ] || [ "$HAS_APP_KEY" = true ]; then
            [ -n "$RALPH_APP_ID" ] || missing "Set the repository variable RALPH_APP_ID to the id of the GitHub App."
            [ "$HAS_APP_KEY" = true ] || missing "Set the secret RALPH_APP_PRIVATE_KEY to the GitHub App's private key."
          elif [ "$HAS_TOKEN" != true ]; then
            missing "Set the secret RALPH_TOKEN to a personal access token, or set up a GitHub App. CI would not run on pull requests made with GITHUB_TOKEN."
          fi
          #<check-agent-secret>
          exit "${failed:-0}"

      #<prepare>

      #<check-settings>

      - name: Read the backlog
        env:
          GH_TOKEN: ${{ secrets.RALPH_TOKEN }}
          RALPH_APP_ID: ${{ vars.RALPH_APP_ID }}
          RALPH_APP_PRIVATE_KEY: ${{ secrets.RALPH_APP_PRIVATE_KEY }}
        run: ralph status --json ${LABEL:+"--label=$LABEL"} > "$RUNNER_TEMP/status.json"

      - name: Write the summary
        run: |
          # Titles are other people's text. As entities within <code>, they form no markup, link or mention.
          jq -r '
            def inert: (. // "")[:120] | explode
              | map(if . < 32 then " " elif . < 128 and ([.] | implode | test("[A-Za-z0-9 ]") | not) then "&#\(.);" else [.] | implode end)
              | "<code>\(join(""))</code>";
            "## Backlog", "",
            (.tasks | group_by(.state) | map("\(length) \(.[0].state)") | join(", ") | if . == "" then "No issues are in scope." else . end), "",
            if .tasks == [] then empty else "| Issue | Title | State | Why |", "| --- | --- | --- | --- |" end,
            (.tasks[:500][] | "| #\(.id | tonumber) | \(.title | inert) | \(.state) | \(.why | inert) |"), ""
          ' "$RUNNER_TEMP/status.json" >> "$GITHUB_STEP_SUMMARY"

      - name: Choose the issues for this round
        id: plan
        env:
          ROUND: ${{ inputs.round }}
          BEFORE: ${{ inputs.before }}
        run: |
          # A job for a waiting issue waits with it, and one for a claimed issue takes over if that runner has died.
          # A matrix holds at most 256 jobs. The rest get their turn in a later round.
          work=$(jq -c --arg feature "$LABEL" '
            if $feature != "" and all(.tasks[]; .state | IN("done", "ignored")) then ["feature"]
            else [.tasks | (.[] | select(.state == "ready")), (.[] | select(.state | IN("waiting", "working"))) | .id][:256] end
          ' "$RUNNER_TEMP/status.json")
          fingerprint=$(jq -c '[.tasks[] | [.id, .state, .step]] | sort' "$RUNNER_TEMP/status.json" | sha256sum | cut -c1-16)

          stop() { echo "$1" | tee -a "$GITHUB_STEP_SUMMARY"; work='[]'; }
          if [ "$work" = '[]' ]; then
            stop "Nothing is ready, so this is the last round."
          elif [ "$fingerprint" = "$BEFORE" ]; then
            stop "The previous round changed nothing, so this is the last."
          elif ! [ "$ROUND" -le "$MOST_ROUNDS" ]; then
            stop "Stopped after $MOST_ROUNDS rounds. Start the workflow again to go on."
          fi
          printf 'work=%s\nfingerprint=%s\n' "$work" "$fingerprint" >> "$GITHUB_OUTPUT"

  work:
    name: ${{ matrix.issue }}
    needs: plan
    # An empty matrix would fail the run.
    if: needs.plan.outputs.work != '[]'
    runs-on: ubuntu-24.04
    timeout-minutes: 355
    strategy:
      fail-fast: false
      max-parallel: 8
      matrix:
        issue: ${{ fromJSON(needs.plan.outputs.work) }}
    steps:
      #<prepare>

      - name: Install the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          # Ubuntu 24.04 denies ordinary users the namespaces that bubblewrap needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      # Add any other tools that setup, build and test need here.
      #<tools>

      - name: Run Ralph
        env:
          ISSUE: ${{ matrix.issue }}
          GH_TOKEN: ${{ secrets.RALPH_TOKEN }}
          RALPH_APP_ID: ${{ vars.RALPH_APP_ID }}
          RALPH_APP_PRIVATE_KEY: ${{ secrets.RALPH_APP_PRIVATE_KEY }}
          #<agent-secrets>
        run: |
          # With no --issue and every issue done, Ralph opens the feature pull request.
          flags=(--yes --timeout 330m ${LABEL:+"--label=$LABEL"})
          [ "$ISSUE" = feature ] || flags+=(--issue "$ISSUE")

          # Ralph prints other people's text, which the runner must not take for workflow commands.
          resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
          echo "::stop-commands::$resume"
          code=0
          ralph run "${flags[@]}" 2>&1 || code=$?
          echo "::$resume::"

          case $code in
            0) outcome="done" ;;
            2) outcome="stopped at a limit" code=0 ;;
            3) outcome="waits for a person" code=0 ;;
            *) outcome="failed" ;;
          esac
          echo "${ISSUE/#[0-9]*/#$ISSUE}: $outcome" >> "$GITHUB_STEP_SUMMARY"
          exit "$code"

  # Runs only if every job of the round ended without an error, since an error would recur.
  next:
    needs: [plan, work]
    if: needs.plan.outputs.work != '["feature"]'
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    permissions:
      actions: write
    steps:
      - name: Start the next round
        env:
          # A dispatch is one of the few events that GITHUB_TOKEN may start a workflow with.
          TOKEN: ${{ github.token }}
          ROUND: ${{ inputs.round }}
          FINGERPRINT: ${{ needs.plan.outputs.fingerprint }}
        run: |
          workflow=$(basename "${GITHUB_WORKFLOW_REF%%@*}")
          jq -n '{ref: env.GITHUB_REF_NAME, inputs: {label: (env.LABEL // ""), round: "\(env.ROUND | tonumber + 1)", before: env.FINGERPRINT}}' |
            curl --silent --show-error --fail-with-body --header "Authorization: Bearer $TOKEN" --json @- \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/$workflow/dispatches"
