version: 2
updates:
  - package-ecosystem: npm
    directory: /
    schedule: { interval: monthly }
    groups:
      minor: { update-types: [minor, patch] }
    # Their next majors drop Node 20.
    ignore:
      - { dependency-name: undici, update-types: ["version-update:semver-major"] }
      - { dependency-name: commander, update-types: ["version-update:semver-major"] }
      - { dependency-name: nock, update-types: ["version-update:semver-major"] }
      - { dependency-name: vitest, update-types: ["version-update:semver-major"] }
      - { dependency-name: fast-check, update-types: ["version-update:semver-major"] }
      - { dependency-name: "@types/node", update-types: ["version-update:semver-major"] }
  - package-ecosystem: github-actions
    directory: /
    schedule: { interval: monthly }
