export interface OrderSize {
  lines?: number
  shipments?: number
  refunds?: number
}

/** Copies the rows `t` of a table that match `where`, once for each `n` of `numbers`. */
function copy(table: string, numbers: string, where: string, changes: string): string {
  return `insert into ${table} select copy.* from ${table} t, generate_series(${numbers}) n,
    jsonb_populate_record(t, jsonb_build_object('id', t.id || '_' || n, ${changes})) copy where ${where};`
}

/**
 * A statement that enlarges a paid and shipped order of one line, with no event. Each refund is of a
 * cent and, as in Medusa's admin, comes with a credit line and a new version of the order.
 */
export function growOrder(
  id: string,
  { lines = 1, shipments = 1, refunds = 0 }: OrderSize,
): string {
  const moreLines = `1, ${lines - 1}`
  const eachRefund = `1, ${refunds}`
  const present = "t.order_id = o.id and t.version = o.version"
  const cent = `0.01, '{"value": "0.01", "precision": 20}'`
  const refundedAt = "now() + n * interval '2 ms'"
  const creditedAt = `${refundedAt} + interval '1 ms'`
  return `do $$ declare o "order"; line text; parcel text; paid text; begin
    select * into o from "order" where id = '${id}';
    select item_id into line from order_item where order_id = o.id;
    select fulfillment_id into parcel from order_fulfillment where order_id = o.id;
    select p.id into paid from payment p join order_payment_collection using (payment_collection_id)
      where order_id = o.id;

    ${copy("order_line_item", moreLines, "t.id = line", "'title', 'Line ' || n")}
    ${copy("order_line_item_tax_line", moreLines, "t.item_id = line", "'item_id', line || '_' || n")}
    ${copy("order_item", moreLines, present, "'item_id', line || '_' || n")}
    ${copy("fulfillment", `1, ${shipments - 1}`, "t.id = parcel", "'delivery_address_id', null")}
    ${copy(
      "order_change_action",
      moreLines,
      "t.order_id = o.id and t.reference_id = parcel",
      `'details', t.details || jsonb_build_object('reference_id', line || '_' || n),
      'reference_id', parcel || coalesce('_' || nullif(n % ${shipments}, 0), '')`,
    )}

    insert into refund (id, payment_id, status, amount, raw_amount, created_at)
      select 'ref_' || o.id || '_' || n, paid, 'succeeded', ${cent}, ${refundedAt}
      from generate_series(${eachRefund}) n;
    insert into order_change (id, order_id, version, status, confirmed_at)
      select o.id || '_' || n, o.id, o.version + n, 'confirmed', ${creditedAt}
      from generate_series(${eachRefund}) n;
    insert into order_change_action
      (id, order_change_id, order_id, version, action, applied, amount, raw_amount, created_at)
      select o.id || '_' || n, o.id || '_' || n, o.id, o.version + n, 'CREDIT_LINE_ADD', true, ${cent}, ${creditedAt}
      from generate_series(${eachRefund}) n;
    ${copy("order_item", eachRefund, present, "'id', t.id || '_v' || n, 'version', o.version + n")}
    ${copy("order_shipping", eachRefund, present, "'version', o.version + n")}
    update "order" set version = version + ${refunds}, updated_at = now() where id = o.id;
  end $$`
}
