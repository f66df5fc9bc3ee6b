version: "2"
run:
  allow-parallel-runners: true
  build-tags: [migrated_fynedo]
linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocognit
    - misspell
    - nolintlint
    - revive
    - unconvert
  settings:
    misspell:
      ignore-rules: [extention] # Kettle's own spelling, in tags and keys
    gocognit:
      min-complexity: 30
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disable-stuttering-check, disable-checks-on-methods, disable-checks-on-constants]
        - name: indent-error-flow
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
    staticcheck:
      # ST1005: errors are shown to users and may start with a label, such as a step's name.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        headless:
          files: ["!**/ui/**", "!**/cmd/spoon/**"]
          deny:
            - {pkg: fyne.io, desc: only ui and cmd/spoon may link Fyne}
            - {pkg: spoon/ui, desc: imports point down}
        repository:
          files: ["**/repository/**", "!$test"]
          deny:
            - {pkg: spoon/delegates, desc: imports point down}
        engine:
          files: ["**/engine/**", "!$test"]
          deny:
            - {pkg: spoon/delegates, desc: imports point down}
            - {pkg: spoon/repository, desc: imports point down; use engine/host}
        steps:
          files: ["**/engine/steps/**", "**/engine/entries/**", "!$test"]
          deny:
            - {pkg: spoon/engine/trans, desc: steps and entries start runs through engine/host}
            - {pkg: spoon/engine/job, desc: steps and entries start runs through engine/host}
        graph:
          files: ["**/graph/**", "**/assets/**", "!$test"]
          deny:
            - {pkg: spoon/engine, desc: documents know no step type}
            - {pkg: spoon/repository, desc: imports point down}
            - {pkg: spoon/delegates, desc: imports point down}
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
