- id: referee
  name: Referee
  description: Checks that what is ticked is done, and that nothing is broken. It builds Referee, which needs a C compiler.
  language: golang
  entry: referee check --claimed --quiet
  pass_filenames: false
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
- id: referee-system
  name: Referee
  description: The same, with the Referee that is on PATH.
  language: system
  entry: referee check --claimed --quiet
  pass_filenames: false
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"
