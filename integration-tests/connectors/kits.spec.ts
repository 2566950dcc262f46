import { shipmentsInKits } from "../../src/connectors/kits"

const kit = {
  line_id: "set",
  product: { id: "set", sku: "SET", name: "Set" },
  recipe: new Map(Object.entries({ mug: 1, book: 1 })),
}

it.each([
  { parcels: "mug, book", numbers: ["1 2"] },
  { parcels: "mug, book+mug, book", numbers: ["1 2", "2 3"] },
  { parcels: "mug+mug, book, book", numbers: ["1 2", "1 3"] },
  { parcels: "mug, mug, book+book", numbers: ["1 2 3"] },
])("gives kits sent as $parcels the tracking numbers of their own parcels", (sent) => {
  const shipments = sent.parcels.split(", ").map((goods, index) => ({
    id: String(index),
    order_id: "1",
    location_id: null,
    lines: goods.split("+").map((product_id) => ({ line_id: "set", product_id, quantity: 1 })),
    tracking: [{ number: String(index + 1), url: null }],
  }))
  const numbers = shipmentsInKits(shipments, (_, key) => ({ kit, key }))
    .filter(({ lines }) => lines.length)
    .map(({ tracking }) =>
      tracking
        .map(({ number }) => number)
        .sort()
        .join(" "),
    )
  expect(numbers).toEqual(sent.numbers)
})
