# For https://pre-commit.com. It runs the pmm that is on the PATH.
- id: pmm-check
  name: pmm check
  description: Stops a commit that makes a note stale, adds a secret to one, or grows CLAUDE.md past its limit.
  entry: pmm check --staged
  language: system
  pass_filenames: false
  always_run: true
