/** What Oracle's documentation leaves open, as it most likely is. A connector must suit both ways. */
export const LIKELY = {
  /** `expires_in` is "3600" rather than 3600. */
  expiry_is_text: true,
  /** Customers are not numbered automatically, so two of one name collide. */
  namesakes_collide: true,
  /** Otherwise a line's `amount` is ignored for its rate times its quantity. */
  amount_is_kept: true,
  /** Otherwise a discount line lowers the total whatever its sign. */
  discount_keeps_sign: true,
  shipping_cost_needs_method: true,
  /** Customers need a subsidiary, and a location must be in the order's. */
  subsidiary_is_enforced: true,
  /** Otherwise an order whose lines are all closed is Cancelled. */
  closing_gives_closed: true,
  closes_unapproved_orders: true,
  line_keys_have_gaps: true,
  /** Otherwise the codes are DUP_RCRD, DUP_ENTITY and RCRD_HAS_BEEN_CHANGED. */
  conflicts_are_user_errors: true,
  transform_keeps_external_id: true,
  /** Otherwise a transform keeps the lines that it is not told of, despite `replace`. */
  transform_replaces_lines: true,
  refuses_deposit_on_billed_order: true,
  /** An order's deposit pays no other invoice while the order is open. */
  deposit_is_reserved: true,
  /** A row of `apply` is found only with its `line`. */
  apply_needs_line: true,
  /** Otherwise there is no field for a carrier's label, an email or undeposited funds. */
  has_optional_fields: true,
  available_excludes_committed: true,
  tracking_moves_last_modified: true,
  /** Otherwise SuiteQL gives a status as "SalesOrd:B". */
  status_is_bare: true,
  column_names_are_lower_case: true,
  /** SuiteQL gives the total of a credit memo or deposit application as a negative number. */
  credits_are_negative: true,
  /** Otherwise a sales order's record does not say what each line has had fulfilled and billed. */
  order_lines_show_progress: true,
  /** Otherwise only the link table ties a deposit application to its deposit. */
  application_has_created_from: true,
  /** Otherwise only `createdfrom` ties a credit memo to its invoice. */
  credit_is_linked_to_invoice: true,
  credit_from_invoice_restocks: true,
  /** Otherwise a line gets a new key when a person changes its item. */
  changed_item_keeps_line: true,
  /** The survivor of a merge takes the duplicate's external id, if it has none. */
  merge_moves_external_id: true,
  /** Otherwise an inactive customer can still be named on a new transaction. */
  refuses_inactive_customer: true,
  omits_retry_after: true,
  /** Otherwise an outage's reply is empty. */
  outage_is_html: true,
}

export type Behaviours = typeof LIKELY

export const UNLIKELY = Object.fromEntries(
  Object.keys(LIKELY).map((name) => [name, false]),
) as Behaviours
