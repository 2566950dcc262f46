module.exports = {
  preset: "@medusajs/test-utils",
  transform: {
    "^.+\\.[cm]?[jt]s$": [
      "@swc/jest",
      { jsc: { parser: { syntax: "typescript", decorators: true }, target: "es2022" } },
    ],
  },
  testMatch: ["<rootDir>/integration-tests/**/*.spec.ts"],
  modulePathIgnorePatterns: ["/dist/", "/\\.medusa/", "/\\.demo/", "/\\.tools/", "/bench/"].map(
    (folder) => `<rootDir>(/examples/[^/]+)?${folder}`,
  ),
  testSequencer: "<rootDir>/scripts/test-sequencer.js",
  testTimeout: 120_000,
  maxWorkers: 2,
  // Looking a global up is slow in jest's sandbox, and Medusa does so all the time.
  sandboxInjectedGlobals:
    "Object Array JSON Map Set WeakMap Reflect String Number Math Date Boolean Symbol".split(" "),
  // Each suite that boots Medusa leaves a few hundred megabytes behind in its worker.
  workerIdleMemoryLimit: "1500MB",
}
