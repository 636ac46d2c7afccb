name: Referee check
description: Says whether the work that a change claims is done, with a job summary, annotations and SARIF.
inputs:
  directory:
    description: The project's folder in the repository.
    default: .
  feature:
    description: The feature to judge. By default, those that the change touches, or else all.
    default: ""
  claimed:
    description: With true, judge only what is ticked and what is broken. With false, the whole feature must be done.
    default: "true"
  base:
    description: The commit, branch or tag to compare with. By default, the event says.
    default: ""
  label:
    description: The label by which a maintainer accepts a pull request's findings. If it is empty, nothing is accepted.
    default: referee-accept
  author-may-accept:
    description: With true, a maintainer may label their own pull request. An agent that has their token then can too.
    default: "false"
  upload-sarif:
    description: With true, send the findings to code scanning.
    default: "true"
  category:
    description: A name that tells two jobs on one folder apart in code scanning.
    default: ""
  binary:
    description: An installed Referee to run. By default, it is built from the action's own source, which needs Go and a C compiler.
    default: ""
  token:
    description: Fetches the base, and reads who gave the label. The step that runs the project's code does not get it.
    default: ${{ github.token }}
outputs:
  base:
    description: The commit that the work was compared with, or git's empty tree if every file was judged.
    value: ${{ steps.base.outputs.base }}
  exit-code:
    description: The exit code of the check.
    value: ${{ steps.check.outputs.exit-code }}
  sarif:
    description: The SARIF file, if there was a verdict.
    value: ${{ steps.check.outputs.sarif }}
runs:
  using: composite
  steps:
    - id: base
      name: Find the base
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/base.sh"
      env:
        DIRECTORY: ${{ inputs.directory }}
        BASE: ${{ inputs.base }}
        TOKEN: ${{ inputs.token }}
    - id: label
      name: Look for a maintainer's label
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/label.sh"
      env:
        DIRECTORY: ${{ inputs.directory }}
        LABEL: ${{ inputs.label }}
        AUTHOR_MAY_ACCEPT: ${{ inputs.author-may-accept }}
        TOKEN: ${{ inputs.token }}
    - id: check
      name: Check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/check.sh"
      env:
        CHECK_BINARY: ${{ inputs.binary }}
        CHECK_DIRECTORY: ${{ inputs.directory }}
        CHECK_FEATURE: ${{ inputs.feature }}
        CHECK_CLAIMED: ${{ inputs.claimed }}
        CHECK_CATEGORY: ${{ inputs.category }}
        CHECK_LABEL: ${{ inputs.label }}
        CHECK_BASE: ${{ steps.base.outputs.base }}
        CHECK_ACCEPTED_BY: ${{ steps.label.outputs.accepted-by }}
    - name: Upload the findings
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif != '' }}
      # Not every repository has code scanning, and the verdict does not hang on it.
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        token: ${{ inputs.token }}
