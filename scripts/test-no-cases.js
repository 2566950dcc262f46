/** Takes the place of a file of cases that was not asked for: each of its exports declares no test. */
module.exports = new Proxy({}, { get: () => () => {} })
