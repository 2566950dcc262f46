import type { Knex } from "@medusajs/framework/mikro-orm/knex"

/** Which connection each stock location takes its figures from. */
export class StockOwners {
  constructor(private readonly knex: Knex) {}

  /**
   * Whether the location takes its stock from this connection: the first to ask gets it. The switch
   * is read here, since it may have been turned off after the asking job began.
   */
  async claim(connection_id: string, location_id: string): Promise<boolean> {
    await this.knex.raw(
      `insert into queue_hub_stock_owner (location_id, connection_id)
      select ?, id from queue_hub_connection
      where id = ? and switches -> 'inventory' is distinct from 'false' for share
      on conflict do nothing`,
      [location_id, connection_id],
    )
    return this.owns(connection_id, location_id)
  }

  async owns(connection_id: string, location_id: string): Promise<boolean> {
    return (await this.locationsOf(connection_id)).includes(location_id)
  }

  async locationsOf(connection_id: string): Promise<string[]> {
    return this.knex("queue_hub_stock_owner").where({ connection_id }).pluck("location_id")
  }

  /** Returns the ids of the locations that the connection had claimed. */
  async release(connection_id: string): Promise<string[]> {
    const claims = this.knex("queue_hub_stock_owner").where({ connection_id })
    return (await claims.delete().returning("location_id")).map(({ location_id }) => location_id)
  }

  /** Undoes a release. Unlike a claim it ignores the switch, which may be the next thing to be undone. */
  async restore(connection_id: string, location_ids: string[]): Promise<void> {
    await this.knex.raw(
      `insert into queue_hub_stock_owner (location_id, connection_id)
      select unnest(?::text[]), ? on conflict do nothing`,
      [location_ids, connection_id],
    )
  }
}
