import type { Connection, Sql } from "./types"

/** How far a sweep or a poll has read. Both `at` and `position` are `null` before it has begun. */
export interface Cursor {
  name: string
  at: Date | null
  /** For a pass that goes by id: the last one that it has done. */
  position: string | null
  revision: number
}

type Row = Cursor & { scope_changed_at: Date | null }

export class Cursors {
  constructor(private readonly db: Sql) {}

  async read({ id }: Connection, name: string): Promise<Row> {
    const [row] = await this.db.query<Row>(
      "select * from queue_hub_cursor where connection_id = ? and name = ?",
      [id, name],
    )
    return row ?? { name, at: null, position: null, revision: 0, scope_changed_at: null }
  }

  /** For a pass that starts again from the beginning whenever the connection's scope changes. */
  async readSinceScopeChange(connection: Connection, name: string): Promise<Cursor> {
    const cursor = await this.read(connection, name)
    const isCurrent = cursor.scope_changed_at?.getTime() === connection.scope_changed_at.getTime()
    return isCurrent ? cursor : { ...cursor, at: null, position: null }
  }

  /**
   * Does nothing if the cursor was rewound after it was read, or if the connection's scope has
   * changed, since what was read under the earlier settings must then be read again.
   */
  async moveIfCurrent(
    { id, scope_changed_at }: Connection,
    { name, revision }: Cursor,
    at: Date | null,
    position: string | null = null,
  ): Promise<void> {
    await this.db.query(
      `insert into queue_hub_cursor as c (connection_id, name, at, position, scope_changed_at)
      select id, :name, :at, :position, scope_changed_at from queue_hub_connection
      where id = :id and scope_changed_at = :scope_changed_at for share
      on conflict (connection_id, name) do update
        set (at, position, scope_changed_at) = (excluded.at, excluded.position, excluded.scope_changed_at)
      where c.revision = :revision`,
      { id, scope_changed_at, name, revision, at, position },
    )
  }

  /** Makes a pass start again from the beginning, even while it is running. */
  async rewind(connection_id: string, name: string): Promise<void> {
    await this.db.query(
      `insert into queue_hub_cursor as c (connection_id, name, revision)
      select id, ?, 1 from queue_hub_connection where id = ?
      on conflict (connection_id, name) do update set at = null, position = null, revision = c.revision + 1`,
      [name, connection_id],
    )
  }
}
