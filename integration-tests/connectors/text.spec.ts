import { webUrl } from "../../src/connectors/text"

it("makes a link of a web page's address and of nothing else", () => {
  expect(webUrl("HTTPS://erp.example.test/1")).toBe("HTTPS://erp.example.test/1")
  for (const url of [
    "javascript:alert(1)//https://",
    "http:x",
    "//erp.example.test",
    "",
    undefined,
  ])
    expect(webUrl(url)).toBeNull()
})
